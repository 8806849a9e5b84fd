"""Cuts a page into columns of text and tables, in reading order."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import median

from ..rows import rows_of
from ..values import Grid, Item, Page, Piece
from .gutters import Row, Strip, gutters_in, longest_run, split_at, step_between
from .markers import with_markers_attached
from .open_tables import find_table

PROSE_CHARS = 20  # in a usual line of a column
PROSE_LINES = 3


@dataclass(frozen=True)
class Column:
    rows: list[list[Piece]]
    left: float
    right: float


def regions_of(page: Page, right_to_left: bool, size: float) -> Iterator[Column | Grid]:
    items: list[Item] = [*page.pieces, *page.grids]
    if not items:
        return
    rows = [with_markers_attached(row, right_to_left) for row in rows_of(items)]
    left, right = _extent(rows)
    margin = min(left, page.width - right)  # lines that are all short do not show where the page's text may end
    yield from _regions(rows, (margin, page.width - margin), right_to_left, size)


def _regions(rows: list[Row], extent: Strip, right_to_left: bool, size: float) -> Iterator[Column | Grid]:
    run = longest_run(rows, size)
    if not run:
        yield from _plain(rows, extent)
        return
    start, end = run
    inner: list[Column | Grid] = []
    if gutter := _between_columns(rows[start:end], size):
        end = start + _end_of_columns(rows[start:end], gutter, size) if end < len(rows) else end
        sides = zip(*(split_at(row, [gutter]) for row in rows[start:end]), strict=True)
        columns = [rows_of(item for row in side for item in row) for side in sides]
        for column in reversed(columns) if right_to_left else columns:
            inner += _regions(column, _extent(column), right_to_left, size)
    elif table := find_table(rows[start:end], right_to_left, size):
        grid, first, last = table
        inner, start, end = [grid], start + first, start + last
    else:
        inner = list(_plain(rows[start:end], extent))
    yield from _regions(rows[:start], extent, right_to_left, size)
    yield from inner
    yield from _regions(rows[end:], extent, right_to_left, size)


def _plain(rows: list[Row], extent: Strip) -> Iterator[Column | Grid]:
    for has_grid, group in groupby(rows, lambda row: any(isinstance(item, Grid) for item in row)):
        alike = list(group)
        if text := [pieces for row in alike if (pieces := [item for item in row if isinstance(item, Piece)])]:
            yield Column(text, *extent)
        if has_grid:
            yield from (item for row in alike for item in row if isinstance(item, Grid))


def _extent(rows: list[Row]) -> Strip:
    return min(row[0].left for row in rows), max(item.right for row in rows for item in row)


def _between_columns(rows: list[Row], size: float) -> Strip | None:
    gutters = gutters_in(rows, size)
    parts = [[row for row in part if row] for part in zip(*(split_at(row, gutters) for row in rows), strict=True)]
    # One narrow column among wide ones makes them all a table.
    return gutters[0] if gutters and all(_is_prose(part) for part in parts) else None


def _is_prose(rows: list[Row]) -> bool:
    if any(isinstance(item, Grid) for row in rows for item in row):
        return True
    left, right = _extent(rows)
    lengths = [sum(len(item.visual) for item in row if isinstance(item, Piece)) for row in rows]
    full = [row for row in rows if row[-1].right - row[0].left > 0.75 * (right - left)]
    return len(rows) >= PROSE_LINES and median(lengths) >= PROSE_CHARS and len(full) >= 0.4 * len(rows)


def _end_of_columns(rows: list[Row], gutter: Strip, size: float) -> int:
    """A short heading under the columns fits in one of them, but belongs to what follows."""
    sides = [split_at(row, [gutter]) for row in rows]
    shorter_end = min(max(at for at, row in enumerate(sides) if row[side]) for side in (0, 1)) + 1
    tail = range(max(shorter_end, len(rows) - 2), len(rows))
    return next((at for at in tail if step_between(rows[at - 1], rows[at]) > 1.9 * size), len(rows))
