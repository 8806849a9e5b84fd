"""Ticks, crosses and other pictures that stand for a word, as text."""

import re
from itertools import islice

from lxml.html import HtmlElement

from sandy_text.html.elements import (
    HEADINGS,
    become_text,
    classes_of,
    dashed,
    is_small,
    names_of,
    with_descendants,
    words_of,
)

TICK, CROSS = "✓", "✗"
_CROSS_NAMES = re.compile(
    r"(?<![a-z])(times|xmark|cross|close|clear|cancel|remove|ban|minus|dash|unchecked|unavailable|excluded|false"
    r"|not-(included|available|supported|ok)|no(?!-(?!alt|icon|\d))|(?<![a-z]-)x|(icon|bi|lucide|ti|feather|octicon|circle)-x)"
    r"(?![a-z]|-twitter)"
)
_TICK_NAMES = re.compile(r"(?<![a-z])(check(mark|ed)?|tick|done|yes|ok|true|included|available|v(?![-\d]))(?![a-z])")
_ICON_CLASS = re.compile(r"icon|symbols|\b(fa[srlb]?|bi|ti|mdi|la[sr]?|pi|ri|bx)\b")
_ICON_WORD = re.compile(r"[a-z_]+")
_YES_OR_NO = re.compile(r"כן|לא|יש|אין|(לא )?(כלול|זמין|נתמך)|yes|no|(not )?(included|available|supported)", re.I)
_NAMING_ATTRIBUTES = ("data-icon", "data-lucide", "data-feather", "data-testid", "name", "icon", "href", "xlink:href")
_TOGGLE = re.compile(r"(accordion|faq|toggle)(-item)?-(title|header|icon|question)|close-(btn|button)")
_CELL_ROLES = ("cell", "gridcell")
_NEARBY_LEVELS = 4


def spell_out_icons(tree: HtmlElement, hidden: set[HtmlElement]) -> list[HtmlElement]:
    """Returns the table cells that hold only an icon whose meaning is not given."""
    cells = [each for each in tree.iter() if each.tag in ("td", "th") or each.get("role") in _CELL_ROLES]
    in_cell, clickable = with_descendants(cells), with_descendants(filter(_is_control, tree.iter()))
    empty_cells = [cell for cell in cells if not _has_own_words(cell)]
    alone = with_descendants(empty_cells)
    read: dict[HtmlElement, str] = {}
    elsewhere: dict[HtmlElement, str] = {}
    taken = set(hidden)
    for each in tree.iter():
        if each in taken or not _is_icon(each):
            continue
        label, mark = _label_of(each), _mark_of(each)
        if "emoji" in classes_of(each) and label:
            read[each] = label
        elif each in alone and (label or mark):
            read[each] = label or mark
        elif each in clickable or not (mark or _YES_OR_NO.fullmatch(label)):
            continue
        elif each in in_cell or _YES_OR_NO.fullmatch(label):
            read[each] = label if _YES_OR_NO.fullmatch(label) else mark
        else:
            elsewhere[each] = mark
        taken.update(each.iter())
    for icon, text in (read | _contrasted(elsewhere)).items():
        if icon.tag in ("td", "th"):
            icon.text = text
        else:
            become_text(icon, f" {text} ")
    drawn = [cell for cell in empty_cells if cell not in hidden and not words_of(cell)]
    return [cell for cell in drawn if any(each.tag in ("svg", "i") and each not in clickable for each in cell.iter())]


def _is_control(element: HtmlElement) -> bool:
    """Its icon says what a click does."""
    if element.tag in ("a", "button", "summary", "label") or element.get("role") in ("button", "tab"):
        return True
    return "aria-expanded" in element.attrib or bool(element.attrib and _TOGGLE.search(names_of(element)))


def _contrasted(marks: dict[HtmlElement, str]) -> dict[HtmlElement, str]:
    """Outside a table a tick is often a bullet, and a cross closes a box. Near each other, they say yes and no."""
    around = {icon: set(islice(icon.iterancestors(), _NEARBY_LEVELS)) for icon in marks}
    holders = {sign: {box for icon in marks if marks[icon] == sign for box in around[icon]} for sign in (TICK, CROSS)}
    both = holders[TICK] & holders[CROSS]
    return {icon: mark for icon, mark in marks.items() if around[icon] & both or (mark == CROSS and _is_bullet(icon))}


def _is_bullet(icon: HtmlElement) -> bool:
    item = next((box for box in islice(icon.iterancestors(), _NEARBY_LEVELS) if box.tag == "li"), None)
    if item is None or not is_small(item):
        return False
    return len(words_of(item)) < 150 and next(item.iter(*HEADINGS), None) is None


def _has_own_words(cell: HtmlElement) -> bool:
    """Whether it has text besides that inside its icons."""
    text = words_of(cell)
    return bool(text) and not any(_is_icon(each) and words_of(each) == text for each in islice(cell.iter(), 10))


def _is_icon(element: HtmlElement) -> bool:
    if element.tag in ("svg", "img") or (element.tag == "input" and element.get("type") == "checkbox"):
        return element.tag != "input" or "disabled" in element.attrib
    if not element.attrib or (element.tag not in ("i", "span", "em", "div", "td") and "icon" not in element.tag):
        return False
    if len(element):
        return element.get("role") == "img" and len(words_of(element)) < 3
    text = words_of(element)
    is_font_of_words = "material" in element.get("class", "") or element.tag == "mat-icon"
    return len(text) == 0 or bool(is_font_of_words and _ICON_WORD.fullmatch(text))


def _label_of(icon: HtmlElement) -> str:
    """What the author says that it means. A file's or a shape's name says no more than the mark does."""
    title = icon.find("title")
    given = [*map(icon.get, ("aria-label", "alt", "title")), None if title is None else title.text_content()]
    if icon.getprevious() is None and icon.getnext() is None and not words_of(parent := icon.getparent()):
        given += map(parent.get, ("aria-label", "title"))
    label = " ".join(next((each for each in given if each and each.strip()), "").split())
    is_shape = label.isascii() and not _YES_OR_NO.fullmatch(label) and len(label.split()) < 4 and _mark_in(label)
    return "" if is_shape else label


def _mark_of(icon: HtmlElement) -> str:
    if icon.tag == "input":
        return TICK if "checked" in icon.attrib else CROSS
    names = [each.get(name, "") for each in (icon, *icon[:2]) for name in _NAMING_ATTRIBUTES]
    names += [icon.get("src", "").rpartition("/")[2][:100].partition(".")[0]] if len(icon.get("src", "")) < 500 else []
    names += [label for label in (icon.get("alt", ""), icon.get("aria-label", "")) if len(label.split()) < 4]
    classes = classes_of(icon)
    if icon.tag in ("div", "td") and not _ICON_CLASS.search(" ".join(classes)):
        classes = [name for name in classes if name in ("yes", "no", "check", "tick", "cross")]
    return _mark_in(" ".join([*names, *classes, words_of(icon)]))


def _mark_in(names: str) -> str:
    names = dashed(names)
    return CROSS if _CROSS_NAMES.search(names) else TICK if _TICK_NAMES.search(names) else ""
