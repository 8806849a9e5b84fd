"""Finds the tables that lines enclose."""

from collections import defaultdict
from typing import Any

from pdfplumber.table import cells_to_tables, edges_to_intersections, intersections_to_cells, merge_edges

from ..values import Box, Cell, Glyph, Grid
from .pieces import pieces_of

SNAP = 3
MAX_EDGES = 400  # more is a map or a chart, and the search for cells is cubic
MAX_CELL_GLYPHS = 1500  # more is a frame around the page's text

Edge = dict[str, Any]


def take_tables(glyphs: list[Glyph], rules: list[Box]) -> tuple[list[Grid], list[Glyph]]:
    """The tables, and the glyphs that are in none."""
    edges = merge_edges([_edge(rule) for rule in rules], SNAP, SNAP, SNAP, SNAP)
    if len(edges) > MAX_EDGES:
        return [], glyphs
    edges = merge_edges([*edges, *_missing_sides(edges)], SNAP, SNAP, SNAP, SNAP)
    grids = []
    tables = cells_to_tables(intersections_to_cells(edges_to_intersections(edges, SNAP, SNAP)))
    for cells in reversed(tables):  # from the bottom, so that a table in a cell takes its own text
        held, rest = _share_out(glyphs, [Box(*cell) for cell in cells])
        if grid := _grid(held):
            grids.append(grid)
            glyphs = rest
    return grids, glyphs


def dividers_among(rules: list[Box]) -> list[Box]:
    """The level lines, each whole though it was drawn cell by cell."""
    edges = merge_edges([edge for edge in map(_edge, rules) if edge["orientation"] == "h"], SNAP, SNAP, SNAP, SNAP)
    return [Box(edge["x0"], edge["top"], edge["x1"], edge["top"]) for edge in edges[:MAX_EDGES]]


def _edge(rule: Box) -> Edge:
    left, top, right, bottom = rule
    if is_level := right - left > bottom - top:
        top = bottom = (top + bottom) / 2
    else:
        left = right = (left + right) / 2
    sides = {"x0": left, "x1": right, "top": top, "bottom": bottom, "doctop": top}
    return sides | {"width": right - left, "height": bottom - top, "orientation": "h" if is_level else "v"}


def _missing_sides(edges: list[Edge]) -> list[Edge]:
    """The outer border of a table that has lines only between its cells."""
    sides = []
    level = [edge for edge in edges if edge["orientation"] == "h"]
    for upright in (edge for edge in edges if edge["orientation"] == "v"):
        x, top, bottom = upright["x0"], upright["top"], upright["bottom"]
        met = [e for e in level if e["x0"] + SNAP < x < e["x1"] - SNAP and top - SNAP <= e["top"] <= bottom + SNAP]
        if len(met) > 1:
            left, right = min(edge["x0"] for edge in met), max(edge["x1"] for edge in met)
            sides += [Box(left, top, left, bottom), Box(right, top, right, bottom)]
            sides += [Box(left, y, right, y) for y in (top, bottom) if all(abs(e["top"] - y) > SNAP for e in met)]
    return [_edge(side) for side in sides]


def _share_out(glyphs: list[Glyph], cells: list[Box]) -> tuple[dict[Box, list[Glyph]], list[Glyph]]:
    held: dict[Box, list[Glyph]] = {cell: [] for cell in cells}
    by_height = defaultdict(list)
    for cell in cells:
        for height in range(int(cell.top), int(cell.bottom) + 1):
            by_height[height].append(cell)
    rest: list[Glyph] = []
    for glyph in glyphs:
        x, y = glyph.middle
        next((held[cell] for cell in by_height.get(int(y), ()) if cell.holds(x, y)), rest).append(glyph)
    return held, rest


def _grid(held: dict[Box, list[Glyph]]) -> Grid | None:
    if any(len(glyphs) > MAX_CELL_GLYPHS for glyphs in held.values()):
        return None
    filled = {cell: pieces for cell, glyphs in held.items() if (pieces := pieces_of(glyphs))}
    lefts, tops = sorted({cell.left for cell in filled}), sorted({cell.top for cell in filled})
    if len(lefts) < 2:
        return None
    rows: list[list[Cell]] = [[[] for _left in lefts] for _top in tops]
    for cell, pieces in filled.items():  # a merged cell is repeated wherever it spans
        for row, top in zip(rows, tops, strict=True):
            if cell.top <= top < cell.bottom:
                for column, left in enumerate(lefts):
                    if cell.left <= left < cell.right:
                        row[column] = pieces
    left, right = min(cell.left for cell in held), max(cell.right for cell in held)
    return Grid(rows, left, right, min(cell.top for cell in held), max(cell.bottom for cell in held))
