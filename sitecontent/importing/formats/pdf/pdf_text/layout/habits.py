"""What is true of a whole document, by a vote of its lines."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from ..rows import rows_of
from ..scripts import LTR_LETTER, RTL_LETTER, RTL_LETTERS
from ..values import Page, Piece

_LETTER = f"[{RTL_LETTERS}]"
_BRACKETS_AS_SEEN = re.compile(rf"(?<!\w)[(\[]{_LETTER}|{_LETTER}[)\]](?!\w)")
_BRACKETS_AS_TYPED = re.compile(rf"(?<!\w)[)\]]{_LETTER}{{2}}|{_LETTER}{{2}}[(\[](?!\w)")
_FINAL_AT_LEFT = re.compile(f"(?<!{_LETTER})[ךםןףץ]{_LETTER}")
_FINAL_AT_RIGHT = re.compile(f"{_LETTER}[ךםןףץ](?!{_LETTER})")


@dataclass(frozen=True, kw_only=True)
class Habits:
    size: float  # of the body's text
    bold: bool
    leading: float  # from one line of a paragraph to the next, in ems
    mirrors_brackets: bool  # a bracket is named by its shape, and not by what was typed
    spells_forwards: bool  # Hebrew words are stored from their first letter, as some OCR layers are


def habits_of(pages: list[Page]) -> Habits:
    pieces = [piece for page in pages for piece in page.all_pieces]
    types: Counter[tuple[float, bool]] = Counter()
    for piece in pieces:
        types[piece.size, piece.bold] += len(piece.visual)
    size, bold = types.most_common(1)[0][0]
    return Habits(
        size=size,
        bold=bold,
        leading=_leading(pages, size),
        mirrors_brackets=_count(_BRACKETS_AS_SEEN, pieces) >= _count(_BRACKETS_AS_TYPED, pieces),
        spells_forwards=_count(_FINAL_AT_RIGHT, pieces) > 2 * _count(_FINAL_AT_LEFT, pieces) + 1,
    )


def is_right_to_left(pieces: Iterable[Piece]) -> bool:
    """Hebrew text holds many English words, and English text few Hebrew ones."""
    text = "".join(piece.visual for piece in pieces)
    return 3 * len(RTL_LETTER.findall(text)) > len(LTR_LETTER.findall(text))


def _count(pattern: re.Pattern[str], pieces: list[Piece]) -> int:
    return sum(len(pattern.findall(piece.visual)) for piece in pieces)


def _leading(pages: list[Page], size: float) -> float:
    steps = []
    for page in pages:
        rows = rows_of(piece for piece in page.pieces if piece.size == size)
        steps += [(below[0].baseline - above[0].baseline) / size for above, below in pairwise(rows)]
    usual = sorted(step for step in steps if 0.95 < step < 2.6)
    return usual[len(usual) // 4] if usual else 1.2
