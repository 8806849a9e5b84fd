"""Small questions about an element, and small changes to one."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from lxml import html
from lxml.html import HtmlElement

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# Blocks that Markdown has no form for.
BOXES = ("address", "aside", "center", "details", "fieldset", "figcaption", "figure", "footer", "form", "header",
         "hgroup", "legend", "main", "nav")  # fmt: skip
BLOCKS = frozenset({*HEADINGS, *BOXES, "article", "blockquote", "body", "caption", "dd", "div", "dl", "dt", "hr", "li",
                    "ol", "p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
})  # fmt: skip
_SMALL_ELEMENTS = 30
_WORD_JOINT = re.compile(r"_+|-{2,}|(?<=[a-z])(?=[A-Z])")


def classes_of(element: HtmlElement) -> list[str]:
    written: str = element.get("class", "")
    return written.split()


def names_of(element: HtmlElement) -> str:
    """Its classes and id in one spelling, in which `tabPane` and `tab__pane` are `tab-pane`."""
    return dashed(f"{element.get('class', '')} {element.get('id', '')}")


def dashed(names: str) -> str:
    return _WORD_JOINT.sub("-", names[:1000]).lower().strip()


def words_of(element: HtmlElement, limit: int = 300) -> str:
    """Its text on one line. Reading stops once past the limit, so a large box costs no more than a small one."""
    text = ""
    for piece in element.itertext():
        text += " " if piece.isspace() else piece
        if len(text) > limit and len(text := re.sub(r"\s+", " ", text)) > limit + 2:
            break
    return " ".join(text.split())


def is_small(element: HtmlElement) -> bool:
    """Asked before each child of a box looks at the whole box, which would be quadratic in a large one."""
    return next(islice(element.iter(), _SMALL_ELEMENTS, None), None) is None


def is_all_of_parent(element: HtmlElement) -> bool:
    """Whether its parent has no other text."""
    parent = element.getparent()
    return is_small(parent) and words_of(parent) == words_of(element)


def letters_of(text: str) -> str:
    """The form in which two texts that differ only in spacing, case and punctuation are equal."""
    return "".join(filter(str.isalnum, text)).lower()


def text_lengths(root: HtmlElement) -> tuple[Counter[HtmlElement], Counter[HtmlElement]]:
    """For each element, the characters that it holds, and those of them that are in links. Spaces do not count."""
    lengths: Counter[HtmlElement] = Counter()
    linked: Counter[HtmlElement] = Counter()
    for each in reversed(list(root.iter())):
        lengths[each] += len("".join((each.text or "").split()))
        if each.tag == "a" and "href" in each.attrib:
            linked[each] = lengths[each]
        if (parent := each.getparent()) is not None:
            lengths[parent] += lengths[each] + len("".join((each.tail or "").split()))
            linked[parent] += linked[each]
    return lengths, linked


def with_ancestors(elements: Iterable[HtmlElement]) -> set[HtmlElement]:
    found = set()
    for each in elements:
        while each is not None and each not in found:
            found.add(each)
            each = each.getparent()
    return found


def with_descendants(elements: Iterable[HtmlElement]) -> set[HtmlElement]:
    found: set[HtmlElement] = set()
    for each in elements:
        if each not in found:
            found.update(each.iter())
    return found


def new_element(tag: str, text: str = "") -> HtmlElement:
    element = html.Element(tag)
    element.text = text
    return element


def prepend(parent: HtmlElement, child: HtmlElement) -> None:
    """Puts the child before the parent's opening text too."""
    child.tail, parent.text = parent.text, None
    parent.insert(0, child)


def become_text(element: HtmlElement, text: str) -> None:
    element.clear(keep_tail=True)
    element.tag, element.text = "span", text
