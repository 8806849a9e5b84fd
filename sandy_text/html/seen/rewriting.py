"""The steps from a page as it was written to the page as it is seen, in their order."""

import re
from dataclasses import dataclass

from lxml.html import HtmlElement

from sandy_text.html.elements import HEADINGS, classes_of, is_all_of_parent, with_descendants, words_of
from sandy_text.html.pruning import drop_trees

from .accordions import head_questions
from .counters import finish_counting
from .emails import reveal_emails
from .hidden import hidden_elements
from .icons import spell_out_icons
from .labels import level_labels
from .struck import mark_struck
from .styles import Styles
from .tabs import label_panels, tabs_in

_NEVER_TEXT = ("script", "style", "noscript", "template", "iframe", "select", "textarea", "datalist", "title", "svg")
_ANCHOR_SIGN = re.compile("[¶#§🔗⚓\u200b\ufe0f\ue000-\uf8ff ]+")
_ANCHOR_CLASSES = {"headerlink", "hash-link", "anchorjs-link", "mw-editsection", "sl-anchor-link"}


@dataclass(frozen=True)
class Losses:
    """What the rewritten tree lacks. Each is given with the element that held it."""

    hidden_texts: list[tuple[HtmlElement, str]]
    empty_tabs: list[tuple[HtmlElement, str]]
    unread_icons: list[HtmlElement]


def rewrite_as_seen(tree: HtmlElement) -> Losses:
    styles = Styles(tree)
    drop_trees(tree.iter("script", "style", "noscript", "template"))
    reveal_emails(tree)
    finish_counting(tree)
    tabs = tabs_in(tree)
    hidden = hidden_elements(tree, styles, panels={tab.panel for tab in tabs})
    hidden_texts = [(each.getparent(), " ".join(each.text_content().split())) for each in hidden]
    unread_icons = spell_out_icons(tree, with_descendants(hidden))
    drop_trees([*tree.iter(*_NEVER_TEXT), *filter(_is_heading_anchor, tree.iter("a", "span"))])
    empty_tabs = label_panels(tabs, with_descendants(hidden))
    drop_trees(hidden)
    head_questions(tree)
    level_labels(tree)
    mark_struck(tree, styles)
    for ordered in tree.iter("ol"):
        ordered.set("style", f"list-style: {styles.of(ordered).get('list-style', '')}")
    _part_neighbours(tree)
    return Losses(hidden_texts, empty_tabs, unread_icons)


def _is_heading_anchor(element: HtmlElement) -> bool:
    if _ANCHOR_CLASSES.intersection(classes_of(element)):
        # Some themes link the whole heading.
        return element.getparent().tag not in HEADINGS or not is_all_of_parent(element)
    return "#" in element.get("href", "") and bool(_ANCHOR_SIGN.fullmatch(words_of(element)))


def _part_neighbours(tree: HtmlElement) -> None:
    """A style sheet sets a dish apart from its price. Without it, they would run into one word."""
    code = with_descendants(tree.iter("pre", "code"))
    for each in tree.iter("a", "span", "button", "label", "b", "strong"):
        following = each.getnext()
        if each.tail or following is None or each in code or not _are_apart(each, following):
            continue
        before, after = words_of(each), words_of(following)
        if len(before) > 1 and len(after) > 1 and before[-1] not in ".,-" and after[0] not in ".,-":
            each.tail = " "


def _are_apart(one: HtmlElement, other: HtmlElement) -> bool:
    """An editor splits a word into runs that differ in style, or in nothing. A template gives its parts names."""
    if one.tag in ("b", "strong"):
        return other.tag == "a" or (other.tag == "span" and "style" not in other.attrib and one.getprevious() is None)
    if one.tag == "span":
        names = {one.get("class"), other.get("class")}
        return other.tag == "span" and len(names) == 2 and None not in names
    return bool(one.tag == other.tag and (one.tag != "a" or one.get("href") != other.get("href")))
