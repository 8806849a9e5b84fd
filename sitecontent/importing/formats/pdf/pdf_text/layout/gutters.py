"""The upright strips of white that several rows share."""

from collections.abc import Iterable
from itertools import pairwise

from ..values import Box, Grid, Item

Row = list[Item]
Strip = tuple[float, float]

NARROWEST = 0.7  # ems
SECTION_GAP = 4  # ems of white across the whole width, after which any columns start anew


def gutters_in(rows: Iterable[Row], size: float) -> list[Strip]:
    items = sorted((item for row in rows for item in row), key=lambda item: item.left)
    gutters, reach = [], items[0].right
    for item in items[1:]:
        if item.left - reach >= NARROWEST * size:
            gutters.append((reach, item.left))
        reach = max(reach, item.right)
    return gutters


def longest_run(rows: list[Row], size: float) -> tuple[int, int] | None:
    """The start and end of the longest run of rows that one gutter passes through, with text on both its sides."""
    best: tuple[int, int] | None = None
    for at, row in enumerate(rows):
        if best and best[0] <= at < best[1] - 1 and at > best[0] + 2:
            continue
        # The columns of a page need not share their baselines.
        for strip in gutters_in(rows[at : at + 2], size) or gutters_in([row], size):
            start, strip = _reach(rows, at, -1, strip, size)
            last, _strip = _reach(rows, at, 1, strip, size)
            if last > start and (not best or last + 1 - start > best[1] - best[0]):
                best = (start, last + 1)
    return best


def split_at(row: Row, gutters: list[Strip]) -> list[Row]:
    edges = [float("-inf"), *((left + right) / 2 for left, right in gutters), float("inf")]
    return [[item for item in row if low <= (item.left + item.right) / 2 < high] for low, high in pairwise(edges)]


def step_between(above: Row, below: Row) -> float:
    return below[0].baseline - max(item.bottom if isinstance(item, Grid) else item.baseline for item in above)


def is_divided(above: Row, below: Row, dividers: list[Box]) -> bool:
    """Whether a line is drawn between the rows, under all of both."""
    left, right = min(above[0].left, below[0].left), max(above[-1].right, below[-1].right)
    return any(
        above[0].baseline < line.top < below[0].baseline and line.left < left + 1 and line.right > right - 1
        for line in dividers
    )


def _reach(rows: list[Row], at: int, direction: int, strip: Strip, size: float) -> tuple[int, Strip]:
    while 0 <= (beyond := at + direction) < len(rows):
        narrowed = _narrowed(strip, rows[beyond])
        step = step_between(rows[min(at, beyond)], rows[max(at, beyond)])
        if narrowed[1] - narrowed[0] < NARROWEST * size or step > (SECTION_GAP + 1) * size:
            break
        at, strip = beyond, narrowed
    return at, strip


def _narrowed(strip: Strip, row: Row) -> Strip:
    left, right = strip
    for item in row:
        if item.left < right and item.right > left:
            left, right = (left, item.left) if item.left - left > right - item.right else (item.right, right)
    return left, right
