"""Text with a line through it, however the line was drawn, as <del>."""

import re

from lxml.html import HtmlElement

from sandy_text.html.elements import BLOCKS, dashed, new_element, with_ancestors, words_of

from .styles import Styles

_STRUCK_CLASS = re.compile(r"(^| )(text-(decoration-)?|is-|u-)?(line-?through|strike(d|-?through|-?out)?|struck)( |$)")
# The line is drawn by a theme's style sheet, which is not in the page.
_OLD_PRICE_CLASS = re.compile(
    r"\b((old|was|compare|compare-at|crossed|strike|previous)-?price"
    r"|price(-item)?-(old|was|compare|compare-at|crossed|strike|before))( |$)"
)
_NUMBER = re.compile(r"\d[\d.,]*")


def mark_struck(tree: HtmlElement, styles: Styles) -> None:
    struck = [each for each in tree.iter() if _is_struck(each, styles)]
    if not struck:
        return
    breaking = with_ancestors(tree.iter("br", *BLOCKS))
    done: set[HtmlElement] = set()
    for each in struck:
        if each.tag in ("del", "s", "strike"):
            each.tag = "span"
    for each in struck:
        if each not in done:
            done.update(each.iter())
            _strike(each, breaking)


def _is_struck(element: HtmlElement, styles: Styles) -> bool:
    if element.tag in ("del", "s", "strike"):
        return True
    if not element.attrib:
        return False
    if decoration := styles.of(element).get("text-decoration"):
        return "line-through" in decoration
    classes = dashed(element.get("class", ""))
    if _OLD_PRICE_CLASS.search(classes):
        return len(_NUMBER.findall(words_of(element))) == 1  # with more, it is the box around both prices
    return bool(_STRUCK_CLASS.search(classes))


def _strike(element: HtmlElement, breaking: set[HtmlElement]) -> None:
    """Markdown strikes within a line, so each line in the element gets a <del> of its own."""
    children = list(element)
    lines = [new_element("del", element.text)]
    element.text = None
    for child in children:
        if child in breaking:
            _strike(child, breaking)
            lines += [child, new_element("del", child.tail)]
            child.tail = None
        else:
            lines[-1].append(child)
    element[:] = [each for each in lines if each.tag != "del" or len(each) or (each.text or "").strip()]
