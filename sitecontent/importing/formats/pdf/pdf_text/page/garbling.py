"""Tells a page whose fonts give the wrong letters, or none."""

import re

from ..values import UNKNOWN, Glyph

GARBLED_SHARE = 0.2
# What the Hebrew letters of windows-1255 become when they are read as windows-1252 or as Mac Roman.
_MISREAD = "".join(bytes(range(0xE0, 0xFB)).decode(encoding) for encoding in ("cp1252", "mac_roman"))
_BY_GLYPH_NUMBER = "\u02a0-\u02ba"  # and when Arial's or Times' own numbers for them are taken for Unicode
_MISREAD_RUN = re.compile(f"[{_MISREAD}{_BY_GLYPH_NUMBER}]{{3,}}")  # French or Portuguese has two in a row at most
# A font that numbers its glyphs as they come fills ASCII from its start, where the signs are.
_SIGNS = re.compile(r"[!\"#$%&'()*+;<=>?@]")
FEWEST_KINDS_OF_SIGN = 8


def is_garbled(glyphs: list[Glyph]) -> bool:
    text = "".join(glyph.text for glyph in glyphs)
    unknown_in_words = sum(map(len, re.findall(f"{UNKNOWN}{{2,}}", text)))  # one alone is a bullet or an icon
    misread = sum(len(run) for run in _MISREAD_RUN.findall(text) if len(set(run)) > 1)  # not a row of dots
    length, signs = len(text.replace(" ", "")), _SIGNS.findall(text)
    is_mostly_signs = len(set(signs)) >= FEWEST_KINDS_OF_SIGN and len(signs) > 0.4 * length
    return is_mostly_signs or unknown_in_words + misread > GARBLED_SHARE * length


def with_misread_marked(text: str) -> str:
    """For a page that is garbled only in one font, such as its headings'."""
    return _MISREAD_RUN.sub(lambda run: UNKNOWN * len(run[0]) if len(set(run[0])) > 2 else run[0], text)
