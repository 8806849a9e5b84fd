"""A table's row, as the readers of CSV and XLSX give it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class RichCell:
    """A cell that is more than its text."""

    text: str = ""
    marked: str = ""  # the text with ~~ around what is struck out, if any is
    link: str = ""
    fault: str = ""  # what it holds instead of a value, such as #REF!
    is_hidden: bool = False
    is_from_above: bool = False  # merged with the cell above


@dataclass(slots=True)
class TableRow:
    number: int
    cells: list[str]
    problem: str = ""
    is_hidden: bool = False
    notes: tuple[str, ...] = ()
    rich: dict[int, RichCell] = field(default_factory=dict)  # by column

    def text(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def cell(self, column: int) -> RichCell:
        return self.rich.get(column) or RichCell(self.text(column))

    def put(self, column: int, cell: str | RichCell) -> None:
        self.cells += [""] * (column + 1 - len(self.cells))
        if isinstance(cell, str):
            self.cells[column] = cell
            self.rich.pop(column, None)
        else:
            self.cells[column], self.rich[column] = cell.text, cell
