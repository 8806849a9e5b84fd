"""Works out the number or bullet that Word shows before each paragraph. The file holds only the rules."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from sitecontent.importing.formats.common.office_package import Element
from sitecontent.importing.formats.common.symbol_fonts import as_shown

from .elements import W, child, is_set, make, number, set_property, value
from .numerals import numeral
from .runs import font_of
from .styles import Styles

LABEL_STYLE = "SandyLabel"  # of a run that holds "<depth> <label>"
BULLET = "•"
_DEPTHS = 9
_MAX_PATTERN_CHARS = 100
_TELLING_BULLETS = frozenset("✓✔✗✘☑☒☐")  # these say whether a thing is included


@dataclass(frozen=True)
class _Level:
    start: int
    system: str
    pattern: str  # such as "%1.%2"
    style: str
    restarts_after: int  # a paragraph at a depth less than this
    is_all_digits: bool


@dataclass(frozen=True)
class _List:
    counter: str  # lists of one definition count together
    levels: dict[int, _Level]
    restarts: dict[int, int]  # by depth: where to count from, the first time that the list is used there


class Numbering:
    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {each.get(f"{W}abstractNumId"): each for each in root.iterchildren(f"{W}abstractNum")}
        self._instances = {each.get(f"{W}numId"): each for each in root.iterchildren(f"{W}num")}
        self._levels = {
            name: dict(map(_level, each.iterchildren(f"{W}lvl"))) for name, each in self._definitions.items()
        }
        self._lists = {name: self._list(each) for name, each in self._instances.items() if name != "0"}
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)

    def write_labels(self, root: Element) -> None:
        for paragraph in list(root.iter(f"{W}p")):
            listed = self._lists.get(value(self._styles.paragraph_setting(paragraph, "numPr", "numId")))
            if listed is None or (depth := self._depth(paragraph, listed)) not in listed.levels:
                continue
            if label := self._next_label(listed, depth):
                run = make("r", make("t", text=f"{depth} {label}"))
                set_property(run, "rPr", make("rStyle", val=LABEL_STYLE))
                paragraph.insert(0, run)

    def _list(self, instance: Element) -> _List:
        name = value(instance, "abstractNumId")
        if list_style := value(self._definitions.get(name), "numStyleLink"):
            linked = self._instances.get(value(self._styles.setting(list_style, "pPr", "numPr", "numId")))
            name = value(linked, "abstractNumId") or name
        levels, restarts = dict(self._levels.get(name, {})), {}
        for override in instance.iterchildren(f"{W}lvlOverride"):
            depth = _depth_of(override)
            if (level := child(override, "lvl")) is not None:
                levels[depth] = _level(level)[1]
            if start := value(override, "startOverride"):
                restarts[depth] = number(start, 1)
                if depth in levels:
                    levels[depth] = replace(levels[depth], start=restarts[depth])
        return _List(name, levels, restarts)

    def _depth(self, paragraph: Element, listed: _List) -> int:
        style = self._styles.of_paragraph(paragraph)
        by_style = next((depth for depth, level in listed.levels.items() if style and level.style == style), None)
        if by_style is not None and child(paragraph, "pPr", "numPr", "ilvl") is None:
            return by_style
        return number(value(self._styles.paragraph_setting(paragraph, "numPr", "ilvl")), 0)

    def _next_label(self, listed: _List, depth: int) -> str:
        counts, level = self._counts[listed.counter], listed.levels[depth]
        if depth in listed.restarts:
            counts[depth] = listed.restarts.pop(depth)
        else:
            counts[depth] = counts.get(depth, level.start - 1) + 1
        for other, each in listed.levels.items():
            if other < depth:  # a list that opens at 1.1 has used up 1
                counts.setdefault(other, each.start)
            elif other > depth and depth < each.restarts_after:
                counts.pop(other, None)
        if level.system == "bullet":
            return f"{BULLET}{level.pattern}" if level.pattern in _TELLING_BULLETS else BULLET

        def shown(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            if at not in listed.levels:
                return ""
            system = "decimal" if level.is_all_digits else listed.levels[at].system
            return numeral(counts.get(at, listed.levels[at].start), system)

        return re.sub("%([1-9])", shown, level.pattern).strip()


def _depth_of(element: Element) -> int:
    return min(number(element.get(f"{W}ilvl"), 0), _DEPTHS - 1)


def _level(element: Element) -> tuple[int, _Level]:
    depth = _depth_of(element)
    pattern = f"%{depth + 1}." if child(element, "lvlText") is None else value(element, "lvlText")[:_MAX_PATTERN_CHARS]
    system = value(element, "numFmt")
    return depth, _Level(
        start=number(value(element, "start"), 0),
        system=system,
        pattern=as_shown(pattern, font_of(child(element, "rPr", "rFonts"))) if system == "bullet" else pattern,
        style=value(element, "pStyle"),
        restarts_after=number(value(element, "lvlRestart"), depth),
        is_all_digits=is_set(child(element, "isLgl")),
    )
