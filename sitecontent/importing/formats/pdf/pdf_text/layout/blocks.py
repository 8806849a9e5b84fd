"""A document's paragraphs and tables, made whole again where a page or a column cut them."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..rows import rows_of
from ..values import Cell, Grid, Page
from .bidi import Styled, read_line, text_of
from .furniture import remove_furniture
from .habits import Habits, is_right_to_left
from .paragraphs import SENTENCE_END, Paragraph, append_line, direction_of, opens_an_item, paragraphs_of
from .regions import Column, regions_of


@dataclass
class Table:
    rows: list[tuple[int, list[Styled]]]  # each with its page
    width: float


Block = Paragraph | Table


def blocks_of(pages: list[Page], habits: Habits) -> Iterator[Block]:
    contacts = remove_furniture(pages, habits)
    mostly_right_to_left = 2 * sum(is_right_to_left(page.all_pieces) for page in pages) >= len(pages)
    last: Block | None = None
    for page in pages:
        has_words = sum(char.isalpha() for piece in page.all_pieces for char in piece.visual) > 20
        right_to_left = is_right_to_left(page.all_pieces) or (mostly_right_to_left and not has_words)
        for region in regions_of(page, right_to_left, habits.size):
            first, *rest = _blocks(region, page.number, right_to_left, habits)
            for block in rest if last and _joins(last, first) else (first, *rest):
                if last:
                    yield last
                last = block
    if last:
        yield last
    for piece in contacts:
        column = Column([[piece]], piece.left, piece.right)
        yield from paragraphs_of(column, pages[-1].number, mostly_right_to_left, habits)


def _blocks(region: Column | Grid, page: int, right_to_left: bool, habits: Habits) -> list[Block]:
    if isinstance(region, Column):
        return list(paragraphs_of(region, page, right_to_left, habits))
    rows = [row[::-1] if right_to_left else row for row in region.rows]
    caption: list[Block] = []
    if len(rows) > 1 and _is_one_cell(rows[0]):
        caption = _blocks(Column(rows_of(rows.pop(0)[0]), region.left, region.right), page, right_to_left, habits)
    rows = [[row[0], *([] for _cell in row[1:])] if _is_one_cell(row) else row for row in rows]
    cells = [(page, [_cell_text(cell, right_to_left, habits) for cell in row]) for row in rows]
    return [*caption, Table(cells, region.right - region.left)]


def _is_one_cell(row: list[Cell]) -> bool:
    return bool(row[0]) and all(cell is row[0] for cell in row)


def _cell_text(cell: Cell, right_to_left: bool, habits: Habits) -> Styled:
    text: Styled = []
    for row in rows_of(cell):
        append_line(text, read_line(row, direction_of(cell, right_to_left), habits))
    return text


def _joins(last: Block, block: Block) -> bool:
    """Adds the block to the last one, if it goes on from it."""
    if isinstance(last, Table) and isinstance(block, Table):
        (_page, header), (page, first) = last.rows[0], block.rows[0]
        is_alike = len(first) == len(header) and abs(last.width - block.width) < 0.15 * last.width
        if page != last.rows[-1][0] + 1 or not is_alike:
            return False
        last.rows += block.rows[1:] if first == header else block.rows
        return True
    if isinstance(last, Paragraph) and isinstance(block, Paragraph):
        ending = text_of(last.text[-200:])
        is_cut = last.runs_on and not SENTENCE_END.search(ending) and not opens_an_item(ending, text_of(block.text))
        is_next = block.page - (last.turns[-1][1] if last.turns else last.page) <= 1
        if not (is_cut and is_next and (last.size, last.bold) == (block.size, block.bold)):
            return False
        last.turns.append((len(last.text), block.page))
        append_line(last.text, block.text)
        last.runs_on = block.runs_on
        return True
    return False
