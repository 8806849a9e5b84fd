"""Sets glyphs side by side, into pieces of a line."""

import re
from collections import Counter
from functools import partial
from itertools import pairwise
from statistics import median

from ..rows import rows_of
from ..scripts import LTR_LETTER, POINTS, RTL_LETTER, RTL_LETTERS, RTL_MARK
from ..values import PLAIN, UNKNOWN, Glyph, Piece, Style
from .garbling import with_misread_marked

# In ems.
SPACE = 0.17
DRAWN_SPACE = 0.06  # some writers put a space glyph under a letter, where it parts nothing
WIDE_GAP = 0.9
BULLET_GAP = 4
_POINTS = re.compile(f"[{POINTS}]+")
_NUN_AS_ETH = re.compile(f"(?<=[{RTL_LETTERS}])ð|ð(?=[{RTL_LETTERS}])")  # a fault of fonts that Word embeds


def pieces_of(glyphs: list[Glyph]) -> list[Piece]:
    pieces = []
    for row in rows_of([glyph for glyph in glyphs if not _POINTS.fullmatch(glyph.text)]):
        letters = _without_copies([glyph for glyph in row if glyph.text != " "])
        _name_bullet(letters)
        spaces = [glyph for glyph in row if glyph.text == " "]
        starts = [at for at, (a, b) in enumerate(pairwise(letters), 1) if _gap(a, b) > WIDE_GAP]
        pieces += [(letters[start:end], spaces) for start, end in pairwise([0, *starts, len(letters)]) if letters]
    _add_points(glyphs)
    return [_piece(letters, spaces) for letters, spaces in pieces]


def _gap(left: Glyph, right: Glyph) -> float:
    return (right.left - left.right) / max(left.size, right.size)


def _name_bullet(row: list[Glyph]) -> None:
    """A nameless glyph before a line is its bullet. Elsewhere it may be a digit or a tick, so it stays unknown."""
    if len(row) > 3:
        opening, pair = (row[-1], row[-2:]) if any(RTL_LETTER.match(glyph.text) for glyph in row) else (row[0], row[:2])
        if opening.text == UNKNOWN and SPACE < _gap(*pair) < BULLET_GAP:
            opening.text = "•"


def _without_copies(row: list[Glyph]) -> list[Glyph]:
    """Bold type and shadows are sometimes made by drawing the text twice."""
    kept = row[:1]
    for glyph in row[1:]:
        if glyph.text != kept[-1].text or glyph.left - kept[-1].left > 0.4 * (glyph.right - glyph.left):
            kept.append(glyph)
    return kept


def _add_points(glyphs: list[Glyph]) -> None:
    """A vowel point is drawn just before or after its letter."""
    for at, point in enumerate(glyphs):
        if _POINTS.fullmatch(point.text):
            near = [glyph for glyph in glyphs[max(0, at - 4) : at + 5] if glyph.text[0].isalpha()]
            if near:
                min(near, key=partial(_distance, point)).text += point.text


def _distance(point: Glyph, letter: Glyph) -> float:
    """A Hebrew point with no width of its own is placed by the left edge of its letter."""
    is_by_edge = point.right == point.left and point.text > "\u0590"
    across = abs(letter.left - point.left) if is_by_edge else abs(letter.middle[0] - point.middle[0])
    return across + abs(letter.baseline - point.baseline)


def _piece(letters: list[Glyph], spaces: list[Glyph]) -> Piece:
    size = Counter(round(glyph.size, 1) for glyph in letters).most_common(1)[0][0]
    baseline = median(glyph.baseline for glyph in letters)
    gaps = [_gap(a, b) for a, b in pairwise(letters)]
    tracking = max(0, sorted(gaps)[len(gaps) // 4]) if len(gaps) > 3 else 0  # of a heading with spaced-out letters
    parts: list[tuple[str, Style]] = [("^", PLAIN)] if _is_raised_digit(letters[0], size, baseline) else []
    parts.append((letters[0].text, letters[0].style))
    for (before, glyph), gap in zip(pairwise(letters), gaps, strict=True):
        between = [each for each in spaces if before.left < each.middle[0] < glyph.right] if gap > DRAWN_SPACE else []
        if between or gap > tracking + SPACE:
            mark = RTL_MARK if _is_number_first(before, between, glyph, letters) else ""
            parts.append((f" {mark}", glyph.style if glyph.style == before.style else PLAIN))
        if _is_raised_digit(glyph, size, baseline) and not _is_raised_digit(before, size, baseline):
            parts.append(("^", glyph.style))
        parts.append((glyph.text, glyph.style))
    visual = with_misread_marked(_NUN_AS_ETH.sub("נ", "".join(text for text, _style in parts)))
    is_plain = all(style == PLAIN for _text, style in parts)
    styles = () if is_plain else tuple(style for text, style in parts for _char in text)
    bold = all(glyph.ink.bold for glyph in letters if glyph.text.isalpha()) and any(g.ink.bold for g in letters)
    return Piece(visual, styles, letters[0].left, max(each.right for each in letters), baseline, size, bold)


def _is_raised_digit(glyph: Glyph, size: float, baseline: float) -> bool:
    return glyph.text.isdecimal() and glyph.size < 0.85 * size and baseline - glyph.baseline > 0.2 * size


def _is_number_first(word_end: Glyph, spaces: list[Glyph], digit: Glyph, line: list[Glyph]) -> bool:
    """Among Hebrew words, "2 iPhone" and "iPhone 2" look the same. Only the way they were drawn tells them apart."""
    if not (digit.text.isdecimal() and (LTR_LETTER.match(word_end.text) or word_end.text.isdecimal())):
        return False
    hebrew = [glyph for glyph in line if RTL_LETTER.match(glyph.text)]
    if not hebrew:
        return False
    if digit.order < word_end.order:
        return True
    # A writer that draws from left to right starts a text object at each change of direction, and nowhere else.
    after = [glyph for glyph in hebrew if glyph.left > digit.left]
    is_by_direction = all(glyph.order > digit.order for glyph in after) and not any(
        a.text_object != b.text_object and RTL_LETTER.match(a.text) and RTL_LETTER.match(b.text)
        for a, b in pairwise(line)
    )
    is_apart = bool(spaces) and word_end.text_object != spaces[0].text_object != digit.text_object
    return is_by_direction and is_apart
