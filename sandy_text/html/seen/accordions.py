"""Accordions: each question becomes a heading, so that no answer falls under the question before its own."""

import re

from lxml.html import HtmlElement

from sandy_text.html.elements import (
    BLOCKS,
    HEADINGS,
    is_all_of_parent,
    names_of,
    with_ancestors,
    with_descendants,
    words_of,
)
from sandy_text.html.pruning import drop_trees

from .labels import LABEL, QUESTION, READ_MORE, heads_an_item, is_question, leads_away

_FOLDING = re.compile("accordion|collaps|faq|question")
_TITLE = re.compile(
    r"(accordion|faq|toggle|collaps\w+|spoiler)(-item)?"
    r"-(title|header|heading|head|button|trigger|question|q|label)( |$)"
)
_HEADER = re.compile(r"\b(header|title|question|toggle|q)( |$)")
_OPENS_NO_TEXT = re.compile(r"menu|\bnav|burger|dropdown|search|share|modal|popup|tooltip")
_SIGN = re.compile("[-+−–›‹»«▼▲▾▸►◄⌄×]|expand_(more|less)|add|remove|keyboard_arrow_[a-z]+|chevron_[a-z]+")


def head_questions(tree: HtmlElement) -> None:
    headings = list(tree.iter(*HEADINGS))
    in_heading, around_heading = with_descendants(headings), with_ancestors(headings)
    taken = with_descendants(filter(leads_away, tree.iter("a")))
    signs = []
    for each in list(filter(_is_label, tree.iter("summary", "button", "a", "div", "span", "label", "header"))):
        if each in taken:
            continue
        taken.update(each.iter())
        signs += [part for part in each.iterdescendants() if _SIGN.fullmatch(words_of(part))]
        for button in each.iter("button", "label"):
            button.tag = "span"
        if each in in_heading or each in around_heading:
            each.tag = "div" if each.tag in BLOCKS else "span"
            each.attrib.pop("class", None)
            for heading in (*each.iter(*HEADINGS), *each.iterancestors(*HEADINGS)):
                heading.set(QUESTION, "")
        else:
            each.attrib.clear()
            each.tag = "h3"
            each.attrib.update({LABEL: "", QUESTION: ""})
    drop_trees(signs)


def _is_label(element: HtmlElement) -> bool:
    if element.tag == "summary":
        return True
    if element.tag != "button" and not element.attrib:
        return False
    names, parent = names_of(element), element.getparent()
    toggles = "aria-expanded" in element.attrib or "collapse" in (
        element.get("data-toggle"),
        element.get("data-bs-toggle"),
    )
    if not (element.tag in ("button", "label") or toggles or _TITLE.search(names) or _HEADER.search(names)):
        return False
    text = words_of(element)
    if not any(map(str.isalnum, text)) or len(text) > 300 or READ_MORE.fullmatch(text):
        return False
    if element.tag == "button" and parent.tag in HEADINGS:
        return is_all_of_parent(element) or toggles
    if element.tag == "label":
        return _opens_by_checkbox(element) and (is_question(element) or bool(_FOLDING.search(names)))
    if is_question(element):
        return True
    if element.get("aria-haspopup", "false") != "false" or _OPENS_NO_TEXT.search(names):
        return False
    if element.tag == "button":
        is_named = _FOLDING.search(f"{names} {names_of(parent)}")
        return bool(toggles or is_named or _precedes_panel(element) or heads_an_item(element))
    return bool(_TITLE.search(names) or (toggles and element.getnext() is not None and len(element) < 3))


def _opens_by_checkbox(label: HtmlElement) -> bool:
    before, after = label.getprevious(), label.getnext()
    return before is not None and before.get("type") in ("checkbox", "radio") and after is not None


def _precedes_panel(button: HtmlElement) -> bool:
    after = button.getnext()
    is_first = button.getprevious() is None or button.getprevious().tag != "button"
    return is_first and after is not None and bool(re.search("panel|content|answer|body", names_of(after)))
