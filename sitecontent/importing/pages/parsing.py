"""A page's text as the tree that a browser would hold once it had loaded."""

import re

from django.utils.translation import gettext as _
from lxml import etree, html
from lxml.html import HtmlElement

from sandy_text.html.conversion import NestedTooDeeply, parse_html
from sandy_text.html.pruning import drop_tags, drop_trees

from . import limits

_STRAYS = "head/*[not(contains(' title meta link base script style noscript template ', concat(' ', name(), ' ')))]"
_SEGMENT_ID = re.compile(r"(.*)S:([0-9a-f]+)")
_HAS_SEGMENTS = re.compile(r"""id=["']?[\w-]{0,40}S:[0-9a-f]""")
_BOUNDARY = re.compile(r"<!--(/?)\$[?!~]?-->")
_EDGE = "data-sandy-edge"


def parse_page(markup: str) -> HtmlElement:
    """Raises ValueError with a reason for people."""
    if not _HAS_SEGMENTS.search(markup):
        return _parse(markup)
    # The parser drops comments, and React marks with them what is shown until a part arrives.
    tree = _parse(_BOUNDARY.sub(rf'<template {_EDGE}="\1"></template>', markup))
    _place_segments(tree)
    return _parse(html.tostring(tree, encoding="unicode"))  # which checks the new depth


def _parse(markup: str) -> HtmlElement:
    too_complex = _("The page has too many elements, or they are nested too deeply.")
    try:
        tree = parse_html(markup)
    except etree.LxmlError as error:
        raise ValueError(_("The page has no main text.")) from error
    except NestedTooDeeply as error:
        raise ValueError(too_complex) from error
    if tree.xpath("count(//*)") > limits.PAGE_ELEMENTS:
        raise ValueError(too_complex)
    _open_body(tree)
    return tree


def _open_body(tree: HtmlElement) -> None:
    """Minifiers leave <body> out, and libxml2 then keeps in the head the elements that it does not know."""
    body = tree.find("body") if tree.find("body") is not None else etree.SubElement(tree, "body")
    for stray in reversed(tree.xpath(_STRAYS)):
        body.insert(0, stray)


def _place_segments(tree: HtmlElement) -> None:
    """React streams a slow part hidden, as S:1, at the page's end. A script moves it to the template B:1 or P:1."""
    places = {each.get("id"): each for each in tree.iter("template")}
    moves = {}
    for segment in tree.xpath("//*[contains(@id, 'S:')]"):
        if found := _SEGMENT_ID.fullmatch(segment.get("id")):
            place = places.get(f"{found[1]}B:{found[2]}", places.get(f"{found[1]}P:{found[2]}"))
            if place is not None:
                moves[place] = segment
    _drop_placeholders({place for place in moves if "B:" in place.get("id")})
    moved = []
    for place, segment in moves.items():
        if place.getparent() is not None and segment not in place.iterancestors():
            segment.tail = None
            place.addprevious(segment)
            moved.append(segment)
    drop_tags(moved)


def _drop_placeholders(places: set[HtmlElement]) -> None:
    placeholders = []
    for parent in {place.getparent() for place in places}:
        depth = 0
        for child in parent:
            if depth:
                depth += {"": 1, "/": -1}.get(child.get(_EDGE), 0)
                placeholders.append(child)
            elif child in places:
                depth = 1
            if depth:
                child.tail = None
    drop_trees(placeholders)
