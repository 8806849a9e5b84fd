"""Rewrites the text, fields and cells that mammoth would drop or misread."""

import re

from lxml import etree

from sitecontent.importing.formats.common.office_package import Element
from sitecontent.importing.formats.common.symbol_fonts import as_shown

from .elements import W, child, is_set, make, number, set_property, value
from .styles import Styles

_ARGUMENT = re.compile(r'(\\[lot]\s+)?(?:"([^"]*)"|(?<!\S)([^\s\\]\S*))')
_MAX_SKIPPED_CELLS = 20


def spell_out_runs(root: Element, styles: Styles) -> None:
    etree.strip_elements(root, f"{W}rt")  # a pronunciation guide over a word
    etree.strip_tags(root, *(W + name for name in ("dir", "bdo", "ruby", "rubyBase")))
    for run in root.iter(f"{W}r"):
        paragraph = next(run.iterancestors(f"{W}p"), None)
        fonts, *strikes = styles.run_settings(run, paragraph, "rFonts", "strike", "dstrike")
        if any(map(is_set, strikes)):
            set_property(run, "rPr", make("strike"))
        for part in run:
            _spell_out(part, font_of(fonts))


def font_of(fonts: Element | None) -> str:
    return "" if fonts is None else str(fonts.get(f"{W}ascii") or fonts.get(f"{W}hAnsi", ""))


def _spell_out(part: Element, font: str) -> None:
    if part.tag == f"{W}t":
        part.text = as_shown(part.text or "", font)
    elif part.tag == f"{W}sym":
        code = part.get(f"{W}char", "")
        symbol = chr(int(code, 16)) if re.fullmatch("(?i)(?!00[01]|d[89a-f]|fff)[0-9a-f]{4}", code) else ""
        part.tag, part.text = f"{W}t", as_shown(symbol, part.get(f"{W}font", ""))
    elif part.tag == f"{W}cr" or (part.tag == f"{W}br" and part.get(f"{W}type") in ("page", "column")):
        part.tag = f"{W}br"
        part.attrib.clear()
    elif part.tag == f"{W}ptab":
        part.tag = f"{W}tab"
    elif part.tag == f"{W}noBreakHyphen":  # or a telephone number would not be found
        part.tag, part.text = f"{W}t", "-"
    elif part.tag == f"{W}softHyphen":
        part.tag = f"{W}t"


def spell_out_fields(root: Element) -> None:
    for field in list(root.iter(f"{W}fldSimple")):
        code = make("instrText", text=field.get(f"{W}instr", ""))
        field.insert(0, make("r", _field_mark("begin"), code, _field_mark("separate")))
        field.append(make("r", _field_mark("end")))
    etree.strip_tags(root, f"{W}fldSimple")
    codes: list[Element] = []
    for part in list(root.iter(f"{W}fldChar", f"{W}instrText")):
        if part.tag == f"{W}instrText":
            codes.append(part)
            continue
        _simplify_link(codes)
        codes = []
        if (choices := child(part, "ffData", "ddList")) is not None:
            entries = [value(entry) for entry in choices.iterchildren(f"{W}listEntry")]
            chosen = number(value(choices, "result") or value(choices, "default"), 0)
            part.addprevious(make("t", text="".join(entries[chosen : chosen + 1])))


def _field_mark(kind: str) -> Element:
    return make("fldChar", fldCharType=kind)


def _simplify_link(codes: list[Element]) -> None:
    """mammoth would take a link's tooltip as part of its address."""
    name, _space, rest = "".join(code.text or "" for code in codes).strip().partition(" ")
    if name.upper() != "HYPERLINK":
        return
    arguments = {switch.strip(): quoted or bare for switch, quoted, bare in _ARGUMENT.findall(rest)}
    address = "#".join(filter(None, [arguments.get(""), arguments.get("\\l")]))
    for code in codes:
        code.text = ""
    if arguments.get(""):
        codes[0].text = f'HYPERLINK "{address}"'


def fill_skipped_cells(root: Element) -> None:
    """A row may start in a later column, and its values would slip under the wrong headers."""
    for row in root.iter(f"{W}tr"):
        for _cell in range(min(number(value(row, "trPr", "gridBefore"), 0), _MAX_SKIPPED_CELLS)):
            row.insert(0, make("tc"))
