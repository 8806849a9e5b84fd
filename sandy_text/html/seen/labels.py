"""The labels that a reader clicks to open a part of the text. Each becomes the heading of its part."""

import re
from itertools import islice

from lxml.html import HtmlElement

from sandy_text.html.elements import HEADINGS, words_of

LABEL = "data-sandy-label"  # the attribute of a heading that was such a label
PANEL = "data-sandy-panel"  # and that of a tab's panel
QUESTION = "data-sandy-question"  # and that of any heading of an accordion
READ_MORE = re.compile(
    r"\W*((read|show|see|view) (more|less|all)|more|less"
    r"|(קרא|קראו|קראי|הצג|הציגו|ראה|ראו) (עוד|פחות|הכל|הכול)|(להמשך|המשך) (ה?קריאה|לקרוא)|עוד|לפרטים נוספים)\W*",
    re.IGNORECASE,
)
_POINTERS = ("aria-controls", "data-target", "data-bs-target", "data-tab", "data-tab-target", "data-tabs-target")
_QUOTED_NAME = re.compile(r"""['"]#?([\w-]+)['"]""")
_QUESTION_END = re.compile(r"\?\W{0,4}$")


def targets_of(element: HtmlElement) -> list[str]:
    """The ids of what a click on it may open."""
    attributes = element.attrib
    names = [name.lstrip("#") for pointer in _POINTERS for name in attributes.get(pointer, "").split()]
    link = attributes.get("href", "")
    if link.startswith("#"):
        names.append(link[1:])
    if script := attributes.get("onclick") or (link if link.startswith("javascript:") else ""):
        names += _QUOTED_NAME.findall(script)
    return [name for name in names if name]


def leads_away(link: HtmlElement) -> bool:
    return not (link.get("href") or "#").startswith(("#", "javascript:"))


def is_question(element: HtmlElement) -> bool:
    text = words_of(element)
    return len(text) <= 200 and bool(_QUESTION_END.search(text))


def heads_an_item(label: HtmlElement) -> bool:
    """Whether it is a button over a box of text, next to another such pair with other words on its button."""
    item = label.getparent()
    if _button_of(item) is not label:
        return False
    others = (_button_of(each) for each in (item.getprevious(), item.getnext()) if each is not None)
    return any(other is not None and words_of(other) != words_of(label) for other in others)


def _button_of(item: HtmlElement) -> HtmlElement | None:
    parts = list(islice(item, 3))
    is_pair = len(parts) == 2 and parts[0].tag == "button" and parts[1].tag in ("div", "p", "section", "ul")
    return parts[0] if is_pair else None


def level_labels(tree: HtmlElement) -> None:
    """Puts each label under the heading before it, and the headings of a panel under its label."""
    _level(tree, floor=0, last=2)


def _level(box: HtmlElement, floor: int, last: int) -> int:
    """No heading in the box may be above `floor`. Takes and returns the level of the last heading."""
    for child in box:
        if child.tag in HEADINGS:
            if LABEL not in child.attrib:
                last = max(int(child.tag[1]), floor)
                child.tag = child.tag if child.tag == "h1" else f"h{min(last, 6)}"
            elif PANEL not in box.attrib or child.getprevious() is not None:
                child.tag = f"h{min(max(last + 1, floor, 3), 6)}"
        elif PANEL in child.attrib:
            level = max(last + 1, floor, 3)
            if len(child) and LABEL in child[0].attrib:
                child[0].tag = f"h{min(level, 6)}"
            _level(child, floor=level + 1, last=level)
        elif child.tag == "details":
            _level(child, floor, last)
        else:
            last = _level(child, floor, last)
    return last
