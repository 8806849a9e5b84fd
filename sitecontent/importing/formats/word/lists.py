"""Arranges numbered and bulleted paragraphs as lists, wherever Markdown would show the same labels."""

import re
from dataclasses import dataclass

from lxml import etree, html

from .numbering import BULLET

LABEL_TAG = "data"
_MARKDOWN_NUMBER = re.compile(r"(0|[1-9]\d{0,8})\.")


@dataclass
class _OpenList:
    depth: int
    element: html.HtmlElement
    last_number: int | None  # None for bullets


def arrange_lists(body: html.HtmlElement) -> None:
    opened: list[_OpenList] = []
    for block in list(body):
        if block.tag == "p" and len(block) and block[0].tag == LABEL_TAG:
            _place(block, *_take_label(block[0]), opened)
        else:
            opened.clear()
    for label in list(body.iter(LABEL_TAG)):  # in headings, cells and footnotes
        block = label.getparent()
        _prefix(block, _take_label(label)[1])


def _place(block: html.HtmlElement, depth: int, label: str, opened: list[_OpenList]) -> None:
    if not block.text_content().strip():
        block.drop_tree()
        return
    while opened and opened[-1].depth > depth:
        opened.pop()
    sibling = opened.pop() if opened and opened[-1].depth == depth else None
    if opened:
        opened[-1].element[-1].append(block)
    number = int(label[:-1]) if _MARKDOWN_NUMBER.fullmatch(label) else None
    previous = sibling.last_number if sibling else None
    if label.startswith(BULLET):
        _prefix(block, label.removeprefix(BULLET))
    elif number is None or previous not in (None, number - 1):
        # Markdown has no "א." or "2.1", and would renumber a list that jumps. The backslash keeps "1)" as text.
        _prefix(block, re.sub(r"^(\d+)([.)])$", r"\1\\\2", label))
        return
    if sibling and (previous is None) == (number is None):
        element = sibling.element
    else:
        element = html.Element("ul") if number is None else html.Element("ol", start=str(number))
        block.addprevious(element)
    block.tag = "li"
    element.append(block)
    opened.append(_OpenList(depth, element, number))


def _take_label(element: html.HtmlElement) -> tuple[int, str]:
    depth, _space, label = element.text_content().partition(" ")
    etree.strip_elements(element.getparent(), LABEL_TAG, with_tail=False)
    return int(depth), label


def _prefix(block: html.HtmlElement, label: str) -> None:
    if label and block.text_content().strip():
        block.text = f"{label} {block.text or ''}"
