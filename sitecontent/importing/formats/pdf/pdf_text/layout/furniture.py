"""Takes running headers, footers and page numbers off the pages."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from ..rows import rows_of
from ..values import Page, Piece
from .habits import Habits

MARGIN = 0.13  # of the page's height
APART = 1.15  # times the body's leading: nearer than that, a line belongs to the text beside it
_DIGITS = re.compile(r"\d{1,9}")
# As seen, so the Hebrew is backwards: "עמוד 2 מתוך 7".
_PAGE_NUMBER = re.compile(
    r"[-–—\s]*(?:(?:page )?(\d{1,4})(?: ?(?:/|of) ?\d{1,4})?|(?:\d{1,4} ךותמ )?(\d{1,4})(?: דומע| 'מע)?)[-–—\s]*", re.I
)
_CONTACT = re.compile(r"\w@\w|(?<![\d-])(?:0\d{1,2}-?\d{3}-?\d{4}|1-?[78]00-?\d{2,3}-?\d{2,3})(?!\d)|\*\d{4}|\d{4}\*")

Key = tuple[object, ...]


def remove_furniture(pages: list[Page], habits: Habits) -> list[Piece]:
    """Returns one copy of each removed line that has a phone number or an e-mail, which may be nowhere else."""
    margins = [(page, rows) for page in pages for rows in _margins(page)]
    seen = Counter(
        key for page, rows in margins for key in {k for row, _gap in rows for p in row for k in _keys(p, page)}
    )
    enough = 2 if len(pages) <= 5 else 3
    contacts: dict[str, Piece] = {}
    for page, rows in margins:
        removed: list[Piece] = []
        repeated: list[Piece] = []
        for row, gap in rows:
            found = [
                piece
                for piece in row
                if _is_own_number(piece, page) or any(seen[key] >= enough for key in _keys(piece, page, habits))
            ]
            if len(found) < len(row):
                is_small = all(piece.size < 1.1 * habits.size for piece in row)
                if is_small and gap > APART * habits.leading * habits.size:  # a header that also names its chapter
                    removed += repeated + (found if len(row) <= 2 or repeated else [])
                break
            repeated += found
            if gap > APART * habits.leading * row[0].size or all(_PAGE_NUMBER.fullmatch(p.visual) for p in row):
                removed, repeated = removed + repeated, []
        page.pieces = [piece for piece in page.pieces if not any(piece is each for each in removed)]
        contacts |= {_DIGITS.sub("", piece.visual): piece for piece in removed if _CONTACT.search(piece.visual)}
    return list(contacts.values())


def _margins(page: Page) -> Iterator[list[tuple[list[Piece], float]]]:
    """The rows at the top and those at the bottom, from the edge inwards, each with its distance to the next."""
    rows = rows_of(page.pieces)
    for inwards, edge in ((rows, 0), (rows[::-1], page.height)):
        yield [
            (row, abs(after[0].baseline - row[0].baseline) if after else page.height)
            for row, after in zip_longest(inwards, inwards[1:])
            if abs(row[0].baseline - edge) < MARGIN * page.height
        ]


def _keys(piece: Piece, page: Page, habits: Habits | None = None) -> list[Key]:
    """Equal for two pieces at one height that differ, if at all, in one number that counts the pages."""
    place = (round(min(piece.baseline, page.height - piece.baseline) / 6), piece.size)
    keys: list[Key] = [(*place, piece.visual)]
    is_heading = habits and (piece.size > 1.1 * habits.size or piece.bold) and not _PAGE_NUMBER.fullmatch(piece.visual)
    if not is_heading:
        for number in _DIGITS.finditer(piece.visual):
            around = piece.visual[: number.start()], piece.visual[number.end() :]
            keys.append((*place, *around, int(number[0]) - page.number))
    return keys


def _is_own_number(piece: Piece, page: Page) -> bool:
    found = _PAGE_NUMBER.fullmatch(piece.visual)
    return bool(found and int(found[1] or found[2]) == page.number)
