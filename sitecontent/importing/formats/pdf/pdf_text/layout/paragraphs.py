"""Joins the wrapped lines of a column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..scripts import LTR_LETTER, RTL_LETTER, RTL_MARK
from ..values import PLAIN, Piece
from .bidi import Styled, read_line, text_of
from .habits import Habits, is_right_to_left
from .markers import BULLET, BULLETS, NUMBER
from .regions import Column

SENTENCE_END = re.compile(r"[.!?:;][\"'”)]?$")
_BROKEN_WORD = re.compile(r"[a-z]{2}-$")
_OPEN_ENDED = re.compile(r"\S[-־–]$|(?:https?:/|www\.)\S*[/_=?&]$")
_STOP_AT_LEFT = re.compile(r"[.,:;!?](?!NET\b).*[^.,:;!?]")
_STOP_AT_RIGHT = re.compile(r"[a-z)][.!?]$")
FEWEST_WRAPPED_CHARS = 16


@dataclass
class Paragraph:
    text: Styled
    page: int
    size: float
    bold: bool
    indent: float  # of its first line, from where the column's lines start
    runs_on: bool  # its last line is full
    turns: list[tuple[int, int]] = field(default_factory=list)  # where in the text each later page starts


def paragraphs_of(column: Column, page: int, right_to_left: bool, habits: Habits) -> Iterator[Paragraph]:
    for group in _evenly_spaced(column.rows, habits):
        direction = direction_of([piece for row in group for piece in row], right_to_left)
        left, right = _edges(group, column)
        paragraph, room = None, 0.0
        for row in group:
            line, lead = read_line(row, direction, habits), _lead(row)
            if paragraph and _wrapped(text_of(paragraph.text[-200:]), room, text_of(line), row):
                append_line(paragraph.text, line)
                paragraph.bold &= lead.bold
            else:
                if paragraph:
                    paragraph.runs_on = False
                    yield paragraph
                indent = column.right - row[-1].right if direction else row[0].left - column.left
                paragraph = Paragraph(line, page, lead.size, all(piece.bold for piece in row), indent, runs_on=False)
            room = row[0].left - left if direction else right - row[-1].right
            room = room if len(line) >= FEWEST_WRAPPED_CHARS or lead.size > 1.5 * habits.size else float("inf")
            paragraph.runs_on = room < 5 * lead.size
        if paragraph:
            yield paragraph


def direction_of(pieces: list[Piece], page_is_right_to_left: bool) -> bool:
    visual = " ".join(piece.visual for piece in pieces)
    if not page_is_right_to_left:
        return is_right_to_left(pieces)
    if not is_right_to_left(pieces) and _STOP_AT_RIGHT.search(visual):
        return False
    if RTL_LETTER.search(visual) or not LTR_LETTER.search(visual):
        return True
    # English in a Hebrew paragraph has its full stop at the left, and its bullet at the right.
    return bool(_STOP_AT_LEFT.fullmatch(pieces[-1].visual)) or RTL_MARK in visual or visual[-1] in BULLETS


def append_line(text: Styled, line: Styled) -> None:
    ending = text_of(text[-200:])
    if _BROKEN_WORD.search(ending) and line[0][0].islower() and not re.search(r"[/@.-]\S*-$", ending):
        text.pop()
    elif text and not _OPEN_ENDED.search(ending):
        text.append((" ", line[0][1] if line[0][1] == text[-1][1] else PLAIN))
    text += line


def opens_an_item(before: str, line: str) -> bool:
    """A wrapped line may begin with a price or a dash, so a doubtful marker counts only after a full stop."""
    marker = BULLET.match(line) or NUMBER.match(line)
    if not marker:
        return False
    is_doubtful = marker[0][0] in "-–" or marker[0].strip()[-1].isdecimal()
    return not is_doubtful or bool(SENTENCE_END.search(before))


def _lead(row: list[Piece]) -> Piece:
    return max(row, key=lambda piece: len(piece.visual))


def _evenly_spaced(rows: list[list[Piece]], habits: Habits) -> Iterator[list[list[Piece]]]:
    """Runs of lines in one size of type, with no more than the usual space between them."""
    group = rows[:1]
    for row in rows[1:]:
        above, below = _lead(group[-1]), _lead(row)
        is_near = below.baseline - above.baseline < max(1.2 * habits.leading, 1.45) * below.size
        ends_bold = above.bold and not below.bold and len(group) == 1 and len(above.visual) < len(below.visual) / 1.3
        if is_near and abs(above.size - below.size) < 0.1 * below.size and not ends_bold:
            group.append(row)
        else:
            yield group
            group = [row]
    yield group


def _edges(group: list[list[Piece]], column: Column) -> tuple[float, float]:
    """Lines that fill most of the column show their own margin, which may be narrower than the column's."""
    left, right = min(row[0].left for row in group), max(row[-1].right for row in group)
    full = sum(row[-1].right - row[0].left > 0.9 * (right - left) for row in group)
    share = (right - left) / max(1, column.right - column.left)
    shows_margin = (len(group) > 1 and share > 0.75) or (full >= 3 and full > 0.6 * len(group) and share > 0.35)
    return (left, right) if shows_margin else (column.left, column.right)


def _wrapped(before: str, room: float, line: str, row: list[Piece]) -> bool:
    """Whether the line's first word went down for want of room."""
    if opens_an_item(before, line) or "....." in before:  # the leader of a table of contents
        return False
    letter_width = sum(piece.right - piece.left for piece in row) / max(1, len(line))
    slack = 2 if SENTENCE_END.search(before) else 8
    return room < (len(line.partition(" ")[0]) + slack) * letter_width
