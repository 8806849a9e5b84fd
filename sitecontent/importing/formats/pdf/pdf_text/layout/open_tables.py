"""Tables that only white space divides."""

from itertools import pairwise
from statistics import median

from ..values import Box, Cell, Grid, Piece
from .gutters import Row, Strip, gutters_in, is_divided, split_at, step_between
from .table_headings import between_cells

# In ems, from one baseline to the next.
HALF_LINE = 0.95  # a short cell is centred beside a wrapped one
WIDEST_LEADING = 1.75


def find_table(rows: list[Row], right_to_left: bool, size: float, dividers: list[Box]) -> tuple[Grid, int, int] | None:
    """The table among rows that share a gutter, and where it starts and ends in them."""
    divided = [at for at, row in enumerate(rows) if len(row) > 1]
    if len(divided) < 2:
        return None
    start, end = divided[0], divided[-1] + 1
    end = next((at for at in range(start, end) if _interrupts(rows, at, divided, size)), end)
    divided = [at for at in divided if at < end]
    if len(divided) < 2:
        return None
    end = divided[-1] + 1
    gutters = gutters_in(rows[start:end], size)
    is_justified_text = len(divided) < 3 and all(right - left < 2 * size for left, right in gutters)
    if not gutters or is_justified_text:
        return None
    while start and _wraps(rows[start - 1], rows[start], gutters) and _step(rows, start) < HALF_LINE:
        start -= 1
    row_step = median(_step(rows, at) for at in divided[1:])
    widest_wrap = WIDEST_LEADING if len(divided) < end - start else min(WIDEST_LEADING, 0.9 * row_step)
    while end < len(rows) and _wraps(rows[end], rows[end - 1], gutters) and _step(rows, end) < widest_wrap:
        if is_divided(rows[end - 1], rows[end], dividers):
            break
        end += 1
    lines = rows[start:end]
    left, right = min(row[0].left for row in lines), max(row[-1].right for row in lines)
    cells = _cells(lines, between_cells(gutters, lines, right_to_left), right_to_left, dividers)
    return Grid(cells, left, right, lines[0][0].baseline, lines[-1][0].baseline), start, end


def _step(rows: list[Row], at: int) -> float:
    return step_between(rows[at - 1], rows[at]) / rows[at][0].size


def _interrupts(rows: list[Row], at: int, divided: list[int], size: float) -> bool:
    """A ruled table, a heading, or a line that runs across a gutter of the rows above it."""
    row = rows[at]
    if any(isinstance(item, Grid) for item in row):
        return True
    if len(row) > 1:
        return False
    above = [rows[each] for each in divided if each < at]
    crosses = any(row[0].left < left and row[0].right > right for left, right in gutters_in(above, size))
    return crosses or row[0].size > 1.1 * above[-1][0].size


def _wraps(row: Row, beside: Row, gutters: list[Strip]) -> bool:
    crosses = any(item.left < left and item.right > right for item in row for left, right in gutters)
    return not crosses and all(isinstance(item, Piece) and abs(item.size - beside[0].size) < 0.5 for item in row)


def _cells(lines: list[Row], gutters: list[Strip], right_to_left: bool, dividers: list[Box]) -> list[list[Cell]]:
    split = [[[p for p in cell if isinstance(p, Piece)] for cell in split_at(line, gutters)] for line in lines]
    starts = [is_divided(above, below, dividers) for above, below in pairwise(lines)]
    if sum(starts) < 2:  # one line only sets off the header or the total
        may_open = [bool(line[-1 if right_to_left else 0]) and sum(map(bool, line)) > 1 for line in split[1:]]
        starts = [ruled or spaced for ruled, spaced in zip(starts, _spaced_starts(lines, may_open), strict=True)]
    table = split[:1]
    for line, starts_a_row in zip(split[1:], starts, strict=True):
        if starts_a_row:
            table.append(line)
        else:
            table[-1] = [cell + more for cell, more in zip(table[-1], line, strict=True)]
    return table


def _spaced_starts(lines: list[Row], may_open: list[bool]) -> list[bool]:
    """Rows stand further apart than a cell's lines. Where they do not, a row starts with its first cell."""
    steps = [_step(lines, at) for at in range(1, len(lines))]
    leading = min((step for step in steps if step > HALF_LINE), default=WIDEST_LEADING)
    row_step = median([step for step, opens in zip(steps, may_open, strict=True) if opens] or steps)
    return [
        step > min(WIDEST_LEADING, 1.25 * leading) or (opens and step > max(HALF_LINE, 0.85 * row_step))
        for step, opens in zip(steps, may_open, strict=True)
    ]
