"""What a font says of its glyphs: their letters, size and weight."""

import re
import unicodedata
from functools import lru_cache
from typing import Any

from pdfminer.pdfcolor import PDFColorSpace
from pdfminer.pdffont import PDFFont, PDFType3Font, PDFUnicodeNotDefined
from pdfminer.utils import decode_text

from ..scripts import RTL_LETTER, backwards
from ..values import UNKNOWN, Ink

_BOLD = re.compile("bold|black|heavy|demi|cmbx", re.IGNORECASE)
_DINGBATS = re.compile("wingdings|webdings", re.IGNORECASE)
_WINGDINGS = {0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑", 0x20: " ", 0xDF: "←", 0xE0: "→", 0xE7: "←", 0xE8: "→"}
_SYMBOL_BULLET = "\uf0b7"
_PRESENTATION_FORM = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")
_OUTLINED = 2  # the mode in which a font with no bold is thickened
_UNPAINTED = (3, 7)


@lru_cache(maxsize=10_000)
def text_of(font: PDFFont, cid: int) -> str:
    """In visual order, where a glyph stands for several letters."""
    text = _named(font, cid)
    if text < " ":
        text = _misnamed_digit(font, cid) or (UNKNOWN if text == "\t" and font.char_width(cid) > 0.45 else text)
    if len(text) == 1 and _DINGBATS.search(str(font.fontname)) and (text < "\u0100" or "\uf000" <= text <= "\uf0ff"):
        return _WINGDINGS.get(ord(text) & 0xFF, "•")
    return "•" if text == _SYMBOL_BULLET else _cleaned(text)


def actual_text(properties: Any) -> str:
    text = properties.get("ActualText") if isinstance(properties, dict) else None
    return _cleaned(decode_text(text)) if isinstance(text, bytes) else ""


def em_of(font: PDFFont) -> float:
    """A Type 3 font may be drawn to any scale, so its size is told from how wide its glyphs are."""
    if not isinstance(font, PDFType3Font):
        return 1
    widths = sorted(abs(width * font.hscale) for width in font.widths.values() if width)
    usual = widths[len(widths) // 2] if widths else 0.5
    return 1 if 0.2 < usual < 1.5 else 2 * usual


def ink_of(font: PDFFont, mode: int, space: PDFColorSpace, colour: Any) -> Ink:
    embedded = isinstance(font, PDFType3Font) or any(key.startswith("FontFile") for key in font.descriptor)
    bold = mode == _OUTLINED or bool(_BOLD.search(str(font.fontname)))
    return Ink(bold, None if mode else _lightness(space, colour), mode not in _UNPAINTED, embedded)


def _named(font: PDFFont, cid: int) -> str:
    try:
        return font.to_unichr(cid)
    except PDFUnicodeNotDefined:
        return UNKNOWN


def _misnamed_digit(font: PDFFont, cid: int) -> str:
    """InDesign names some digits as tabs. A font keeps its digits in order, so the others show which one it is."""
    for digit in range(10):
        others = [_named(font, cid - digit + other) == str(other) for other in range(10) if cid - digit + other >= 0]
        if sum(others) >= 2:
            return str(digit)
    return ""


def _lightness(space: PDFColorSpace, colour: Any) -> float | None:
    parts = colour if isinstance(colour, tuple) else (colour,)
    if not space.name.startswith(("DeviceGray", "DeviceRGB", "DeviceCMYK", "Cal", "ICC")):
        return None
    match parts:
        case [int() | float() as grey]:
            return 255 * grey
        case [red, green, blue]:
            return float(255 * (0.3 * red + 0.59 * green + 0.11 * blue))
        case [cyan, magenta, yellow, black]:
            return float(255 * (1 - min(1, 0.3 * cyan + 0.59 * magenta + 0.11 * yellow + black)))
    return None


def _cleaned(text: str) -> str:
    text = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    text = "".join(map(_character, text))
    return backwards(text) if RTL_LETTER.search(text) else text


def _character(char: str) -> str:
    if char.isspace():
        return " "
    if char == "\xad":  # a soft hyphen that was drawn
        return "-"
    category = unicodedata.category(char)
    return "" if category == "Cf" else UNKNOWN if category in ("Cc", "Co", "Cs") else char
