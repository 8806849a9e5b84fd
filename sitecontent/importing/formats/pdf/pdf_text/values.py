"""What is on a page. Lengths are in points, from its top left corner."""

from dataclasses import dataclass, field
from typing import NamedTuple

from .outcome import Loss

UNKNOWN = "\ufffd"


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Style(NamedTuple):
    link: str = ""
    struck: bool = False


PLAIN = Style()


class Ink(NamedTuple):
    """How a glyph is painted."""

    bold: bool
    lightness: float | None  # from 0 to 255, where the colour is a plain one
    painted: bool  # an OCR layer is not
    font_is_embedded: bool


@dataclass(slots=True)
class Glyph:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    ink: Ink
    order: int  # in which it was drawn
    text_object: int
    style: Style = PLAIN

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, self.baseline - 0.3 * self.size


@dataclass(slots=True)
class Piece:
    """Words on one baseline with no wide gap among them."""

    visual: str  # as seen, from left to right
    styles: tuple[Style, ...]  # one for each character, or none if all are plain
    left: float
    right: float
    baseline: float
    size: float
    bold: bool


Cell = list[Piece]


@dataclass(slots=True)
class Grid:
    """A table. It is placed among pieces as if it were one."""

    rows: list[list[Cell]]  # each from left to right
    left: float
    right: float
    baseline: float  # its top
    bottom: float
    size: float = 1


Item = Piece | Grid


@dataclass
class Page:
    number: int
    width: float = 0
    height: float = 0
    pieces: list[Piece] = field(default_factory=list)  # outside the grids
    grids: list[Grid] = field(default_factory=list)
    dividers: list[Box] = field(default_factory=list)
    losses: set[Loss] = field(default_factory=set)

    @property
    def all_pieces(self) -> list[Piece]:
        return [*self.pieces, *(piece for grid in self.grids for row in grid.rows for cell in row for piece in cell)]
