"""What a cell shows, given the strings and styles that the sheets share."""

import re
from dataclasses import dataclass
from itertools import groupby

from django.utils.translation import gettext as _
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_ISO8601
from openpyxl.utils.escape import unescape

from sitecontent.importing.formats.common.office_package import Element, OfficePackage, is_on
from sitecontent.importing.formats.common.symbol_fonts import as_shown
from sitecontent.importing.formats.common.table_rows import RichCell

from .values import shown_number, shown_time

_MAX_PATTERN_CHARS = 100
_FILLED_LINE = re.compile(r"\S(?:.*\S)?")


@dataclass(frozen=True, slots=True)
class _Font:
    name: str = ""
    is_struck: bool = False


@dataclass(frozen=True)
class _Style:
    pattern: str = "General"
    font: _Font = _Font()


# Text, or stretches of text. One with no font of its own has the cell's.
_Text = str | list[tuple[str, _Font | None]]


class CellReader:
    def __init__(self, package: OfficePackage, workbook: str, *, counts_from_1904: bool) -> None:
        self._epoch = MAC_EPOCH if counts_from_1904 else WINDOWS_EPOCH
        strings = package.related(workbook, "sharedStrings", "xl/sharedStrings.xml")
        self._strings = [_text(each) for each in package.stream(strings, "si")] if package.has(strings) else []
        self._styles = _styles(package.tree(package.related(workbook, "styles", "xl/styles.xml")))

    def read(self, cell: Element) -> str | RichCell:
        kind, stored = cell.get("t", "n"), cell.findtext("{*}v")
        style = self._styles.get(cell.get("s", "0"), _Style())
        text: _Text
        if kind == "inlineStr" and (inline := cell.find("{*}is")) is not None:
            text = _text(inline)
        elif not stored:
            is_unsaved = cell.find("{*}f") is not None and (stored is None or kind != "str")
            return RichCell(fault=_("a formula with no saved result")) if is_unsaved else ""
        elif kind == "e":
            return RichCell(fault=stored[:20])
        elif kind == "s":
            text = self._strings[int(stored)]
        else:
            try:
                text = self._value(kind, stored, style.pattern)
            except (ValueError, ArithmeticError):
                return RichCell(fault="####")
        if style.pattern == ";;;":  # the format that shows nothing
            return RichCell(is_hidden=True)
        return _in_font(text, style.font)

    def _value(self, kind: str, stored: str, pattern: str) -> str:
        match kind:
            case "n":
                return shown_number(stored, pattern, self._epoch)
            case "d":
                return shown_time(from_ISO8601(stored))
            case "b":
                return str(is_on(stored))
        return _unescaped(stored)


def _in_font(text: _Text, font: _Font) -> str | RichCell:
    stretches = [(text, None)] if isinstance(text, str) else text
    shown = [(as_shown(words, (own or font).name), (own or font).is_struck) for words, own in stretches]
    plain = "".join(words for words, _is_struck in shown)
    if not any(is_struck for _words, is_struck in shown):
        return plain
    marked = ""
    for is_struck, alike in groupby(shown, key=lambda stretch: stretch[1]):
        words = "".join(stretch[0] for stretch in alike)
        marked += _FILLED_LINE.sub(r"~~\g<0>~~", words) if is_struck else words
    return RichCell(text=plain, marked=marked)


def _text(item: Element) -> _Text:
    runs = [(_unescaped(run.findtext("{*}t", "")), run.find("{*}rPr")) for run in item.iterchildren("{*}r")]
    opening = _unescaped(item.findtext("{*}t", ""))
    if not runs:
        return opening
    return [(opening, None), *((words, None if font is None else _font(font)) for words, font in runs)]


def _unescaped(text: str) -> str:
    return str(unescape(text.replace("_x000D_", ""))) if "_x" in text else text  # that one is a carriage return


def _font(font: Element) -> _Font:
    name = next((each.get("val", "") for each in font.iterchildren("{*}name", "{*}rFont")), "")
    return _Font(name, any(is_on(each.get("val", "1")) for each in font.iterchildren("{*}strike")))


def _styles(root: Element) -> dict[str, _Style]:
    patterns = {str(number): pattern for number, pattern in BUILTIN_FORMATS.items()}
    # These show the currency of the reader's computer, and the library's list has dollars.
    patterns |= {"5": "0", "6": "0", "7": "0.00", "8": "0.00", "42": "0", "44": "0.00"}
    patterns |= {each.get("numFmtId"): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/{*}numFmt")}
    fonts = {str(number): _font(each) for number, each in enumerate(root.iterfind("{*}fonts/*"))}
    return {
        str(number): _Style(
            patterns.get(each.get("numFmtId"), "General")[:_MAX_PATTERN_CHARS], fonts.get(each.get("fontId"), _Font())
        )
        for number, each in enumerate(root.iterfind("{*}cellXfs/*"))
    }
