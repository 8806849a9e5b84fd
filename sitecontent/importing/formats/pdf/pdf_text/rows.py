"""Groups what stands on one baseline."""

from collections.abc import Iterable
from typing import TypeVar

from .values import Glyph, Item

Placed = TypeVar("Placed", bound=Glyph | Item)


def rows_of(things: Iterable[Placed]) -> list[list[Placed]]:
    """From top to bottom, and each from left to right. A raised or lowered letter stays in its row."""
    rows: list[list[Placed]] = []
    anchor = None  # the largest in the row
    for thing in sorted(things, key=lambda each: each.baseline):
        if anchor is None or thing.baseline - anchor.baseline > _tolerance(anchor.size, thing.size):
            rows.append([])
            anchor = thing
        elif thing.size > anchor.size:
            anchor = thing
        rows[-1].append(thing)
    return [sorted(row, key=lambda each: each.left) for row in rows]


def _tolerance(size: float, other: float) -> float:
    return min(0.45 * max(size, other), 0.75 * min(size, other))
