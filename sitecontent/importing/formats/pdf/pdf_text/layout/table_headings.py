"""Headings that do not stand over their values, as when they are centred and the cells are not."""

from itertools import groupby

from .gutters import Row, Strip, split_at

MOST_HEADING_LINES = 3


def between_cells(gutters: list[Strip], lines: list[Row], right_to_left: bool) -> list[Strip]:
    """The gutters, less those that only part a heading from its own values."""
    filled = list(zip(*([bool(cell) for cell in split_at(line, gutters)] for line in lines), strict=True))
    step = -1 if right_to_left else 1
    in_order = gutters[::step]
    heights = range(1, min(MOST_HEADING_LINES + 1, len(lines)))
    false = max((_false_gutters(filled[::step], height) for height in heights), key=len, default=[])
    return sorted(gutter for at, gutter in enumerate(in_order) if at not in false)


def _false_gutters(columns: list[tuple[bool, ...]], heading_lines: int) -> list[int]:
    """Each is given by the column before it. A column tells which of the lines have text in it."""
    headed = [any(column[:heading_lines]) for column in columns]
    is_half = [headed[at] != any(column[heading_lines:]) for at, column in enumerate(columns)]
    false: list[int] = []
    for are_halves, group in groupby(range(len(columns)), is_half.__getitem__):
        run = list(group)
        if len(run) % 2 and run[0] == 0 and not headed[0]:  # the corner is blank
            run = run[1:]
        pairs = list(zip(run[::2], run[1::2], strict=False))
        if are_halves and all(headed[first] != headed[second] for first, second in pairs):
            false += (first for first, _second in pairs)
    return false
