"""Cuts a page into columns of text and tables, in reading order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from ..rows import rows_of
from ..values import Box, Grid, Item, Page, Piece
from .gutters import Row, Strip, gutters_in, is_divided, longest_run, split_at, step_between
from .markers import with_markers_attached
from .open_tables import find_table

PROSE_CHARS = 20  # in a usual line of a column
PROSE_LINES = 3
MOST_LINES_IN_A_CELL = 6


@dataclass(frozen=True)
class Column:
    rows: list[list[Piece]]
    left: float
    right: float


@dataclass(frozen=True)
class _Setting:
    right_to_left: bool
    size: float
    dividers: list[Box]


def regions_of(page: Page, right_to_left: bool, size: float) -> Iterator[Column | Grid]:
    items: list[Item] = [*page.pieces, *page.grids]
    if not items:
        return
    rows = [with_markers_attached(row, right_to_left) for row in rows_of(items)]
    left, right = _extent(rows)
    margin = min(left, page.width - right)  # lines that are all short do not show where the page's text may end
    found = _regions(rows, (margin, page.width - margin), _Setting(right_to_left, size, page.dividers))
    for extent, group in groupby(found, lambda each: isinstance(each, Column) and (each.left, each.right)):
        if extent:  # a gutter that led nowhere must not part a paragraph
            yield Column([row for each in group if isinstance(each, Column) for row in each.rows], *extent)
        else:
            yield from group


def _regions(rows: list[Row], extent: Strip, setting: _Setting) -> Iterator[Column | Grid]:
    while run := longest_run(rows, setting.size):
        start, end = run
        end = start + _end_of_section(rows[start:end], setting.size)
        inner, first, last = _divided(rows[start:end], end < len(rows), extent, setting)
        yield from _regions(rows[: start + first], extent, setting)
        yield from inner
        rows = rows[start + last :]
    yield from _plain(rows, extent)


def _divided(rows: list[Row], has_more: bool, extent: Strip, setting: _Setting) -> tuple[list[Column | Grid], int, int]:
    """What rows that share a gutter turn out to be, and which of them that takes."""
    if gutter := _between_columns(rows, setting):
        end = _end_of_columns(rows, gutter, setting.size) if has_more else len(rows)
        sides = zip(*(split_at(row, [gutter]) for row in rows[:end]), strict=True)
        columns = [rows_of(item for row in side for item in row) for side in sides]
        in_order = reversed(columns) if setting.right_to_left else columns
        return [region for column in in_order for region in _regions(column, _extent(column), setting)], 0, end
    if table := find_table(rows, setting.right_to_left, setting.size, setting.dividers):
        grid, start, end = table
        return [grid], start, end
    end = next((at + 1 for at, row in enumerate(rows) if len(row) > 1), len(rows))
    return list(_plain(rows[:end], extent)), 0, end


def _end_of_section(rows: list[Row], size: float) -> int:
    """A heading that stands alone between two divided parts ends the first, though a gutter passes it by."""
    divided = [at for at, row in enumerate(rows) if len(row) > 1]
    for at in range(divided[0] + 1, divided[-1]) if divided else ():
        white = min(step_between(rows[at - 1], rows[at]), step_between(rows[at], rows[at + 1]))
        if len(rows[at]) == 1 and rows[at][0].size > 1.1 * size and white > 1.8 * size:
            return at
    return len(rows)


def _plain(rows: list[Row], extent: Strip) -> Iterator[Column | Grid]:
    for has_grid, group in groupby(rows, lambda row: any(isinstance(item, Grid) for item in row)):
        alike = list(group)
        if text := [pieces for row in alike if (pieces := [item for item in row if isinstance(item, Piece)])]:
            yield Column(text, *extent)
        if has_grid:
            yield from (item for row in alike for item in row if isinstance(item, Grid))


def _extent(rows: list[Row]) -> Strip:
    return min(row[0].left for row in rows), max(item.right for row in rows for item in row)


def _between_columns(rows: list[Row], setting: _Setting) -> Strip | None:
    gutters = gutters_in(rows, setting.size)
    ruled = sum(len(below) > 1 and is_divided(above, below, setting.dividers) for above, below in pairwise(rows))
    if not gutters or ruled >= max(2, len(rows) / MOST_LINES_IN_A_CELL):
        return None
    parts = [[row for row in part if row] for part in zip(*(split_at(row, gutters) for row in rows), strict=True)]
    if max(part[0][0].baseline for part in parts) > min(part[-1][0].baseline for part in parts):
        return None  # one is under the other
    *others, last = parts[::-1] if setting.right_to_left else parts
    # One narrow column among wide ones makes them all a table. Only the last may be nearly empty.
    is_remainder = len(last) < PROSE_LINES and _length(last[0]) >= PROSE_CHARS
    return gutters[0] if all(map(_is_prose, others)) and (is_remainder or _is_prose(last)) else None


def _length(row: Row) -> int:
    return sum(len(item.visual) for item in row if isinstance(item, Piece))


def _is_prose(rows: list[Row]) -> bool:
    if any(isinstance(item, Grid) for row in rows for item in row):
        return True
    left, right = _extent(rows)
    full = [row for row in rows if row[-1].right - row[0].left > 0.75 * (right - left)]
    return len(rows) >= PROSE_LINES and median(map(_length, rows)) >= PROSE_CHARS and len(full) >= 0.4 * len(rows)


def _end_of_columns(rows: list[Row], gutter: Strip, size: float) -> int:
    """A short heading under the columns fits in one of them, but belongs to what follows."""
    sides = [split_at(row, [gutter]) for row in rows]
    shorter_end = min(max(at for at, row in enumerate(sides) if row[side]) for side in (0, 1)) + 1
    tail = range(max(shorter_end, len(rows) - 2), len(rows))
    return next((at for at in tail if step_between(rows[at - 1], rows[at]) > 1.9 * size), len(rows))
