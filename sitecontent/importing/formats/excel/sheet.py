"""One sheet's rows as its reader sees them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace

from django.utils.translation import gettext as _
from openpyxl.formula.translate import Translator
from openpyxl.utils import column_index_from_string, coordinate_to_tuple, range_boundaries

from sitecontent.importing import files
from sitecontent.importing.formats.common.office_package import (
    Element,
    OfficePackage,
    is_on,
    local_name,
    relationship_id,
)
from sitecontent.importing.formats.common.table_rows import RichCell, TableRow
from sitecontent.importing.items import SourceError

from .cells import CellReader
from .filters import Filter, read_filter
from .link_formulas import address_and_label, has_link

MAX_COLUMNS = 200
_MAX_COVERED_CELLS = 2_000_000  # by merges and links, whose ranges may overlap
_MAX_FILTERS = 100


class Sheet:
    def __init__(self, package: OfficePackage, part: str, cells: CellReader, rows_before: int) -> None:
        """`rows_before` is how many the earlier sheets hold, which count towards the limit."""
        self.hidden_columns: set[int] = set()
        self.notes: list[str] = []
        self._cells, self._rows_before = cells, rows_before
        self._related = package.relationships(part)
        self._rows: dict[int, TableRow] = {}
        self._last_number = self._covered = 0
        self._link_formulas: dict[tuple[int, int], str] = {}
        self._shared_formulas: dict[str, Translator] = {}
        self._is_too_wide = False
        self._read(package, part)

    @property
    def rows(self) -> list[TableRow]:
        return list(self._rows.values())

    def _read(self, package: OfficePackage, part: str) -> None:
        merges, links, filters = [], [], []
        for element in package.stream(part, "row", "col", "mergeCell", "hyperlink", "autoFilter"):
            match local_name(element):
                case "row" if local_name(element.getparent()) == "sheetData":
                    self._add_row(element)
                case "col" if _is_hidden(element, "width"):
                    columns = range(int(element.get("min")) - 1, int(element.get("max")))
                    self.hidden_columns.update(columns[:MAX_COLUMNS])
                case "mergeCell":
                    merges.append(element.get("ref"))
                case "hyperlink" if link := self._related.get(relationship_id(element)):
                    links.append((element.get("ref"), "#".join(filter(None, [link.target, element.get("location")]))))
                case "autoFilter" if element.getparent().getparent() is None:  # not a saved view's
                    filters.append(read_filter(element))
        tables = [each.target for each in self._related.values() if each.kind == "table"][:_MAX_FILTERS]
        filters += (read_filter(each) for table in tables for each in package.tree(table).iterfind("{*}autoFilter"))
        self._numbers = sorted(self._rows)
        self._follow_link_formulas()
        for area, address in links:
            for row, column in self._cells_in(area):
                row.put(column, replace(row.cell(column), link=address))
        for area in merges:
            self._merge(area)
        self._show_filtered(filters[:_MAX_FILTERS])
        if any(each.kind == "drawing" and len(package.tree(each.target)) for each in self._related.values()):
            self.notes.append(_("The sheet's pictures, charts and text boxes were left out."))
        if self._is_too_wide:
            self.notes.append(_("Columns past the first %(limit)d were not read.") % {"limit": MAX_COLUMNS})

    def _add_row(self, element: Element) -> None:
        self._last_number = int(float(element.get("r", self._last_number + 1)))
        row = TableRow(self._last_number, [], is_hidden=_is_hidden(element, "ht"))
        column = -1
        for cell in element.iterchildren("{*}c"):
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) - 1 if letters else column + 1
            if not len(cell):
                continue
            if column >= MAX_COLUMNS:
                self._is_too_wide = True
                continue
            if shown := self._cells.read(cell):
                row.put(column, shown)
            if (formula := cell.find("{*}f")) is not None:
                self._keep_if_link(formula, row.number, column, cell.get("r", ""))
        if row.rich or any(map(str.strip, row.cells)):
            self._rows[row.number] = row
            files.check_rows(self._rows_before + len(self._rows) - 1)

    def _keep_if_link(self, formula: Element, number: int, column: int, place: str) -> None:
        """A formula that was dragged down is saved in its first cell only."""
        if has_link(text := formula.text or ""):
            self._link_formulas[number, column] = text
            if formula.get("t") == "shared" and place:
                self._shared_formulas[formula.get("si")] = Translator(f"={text}", place)
        elif not text and place and (shared := self._shared_formulas.get(formula.get("si"))):
            self._link_formulas[number, column] = shared.translate_formula(place)[1:]

    def _follow_link_formulas(self) -> None:
        for (number, column), formula in self._link_formulas.items():
            if (row := self._rows.get(number)) is None:
                continue
            cell = row.cell(column)
            address, label = address_and_label(formula, self._text_at)
            if not address:
                row.notes += (_("A link that a formula works out was left out."),)
            elif cell.fault:
                row.put(column, RichCell(text=label or address, link=address))
            elif not address.startswith("#"):  # a place in the workbook
                row.put(column, replace(cell, link=address))

    def _text_at(self, place: str) -> str:
        number, column = coordinate_to_tuple(place)
        return self._rows[number].text(column - 1) if number in self._rows else ""

    def _merge(self, area: str) -> None:
        """The value stands in each row, in the first column. Repeated sideways, a heading would answer itself."""
        left, top, _right, _bottom = range_boundaries(area)
        if left is None or top is None:
            return
        first = self._rows[top].cell(left - 1) if top in self._rows else RichCell()
        for row, column in self._cells_in(area):
            if column != left - 1:
                row.put(column, "")  # some programs keep what the merge covered
            elif row.number != top:
                row.put(column, replace(first, is_from_above=True))

    def _cells_in(self, area: str) -> Iterator[tuple[TableRow, int]]:
        left, top, right, bottom = range_boundaries(area)
        columns = range((left or 1) - 1, min(right or MAX_COLUMNS, MAX_COLUMNS))
        for at in range(bisect_left(self._numbers, top or 1), bisect_right(self._numbers, bottom or 2**20)):
            self._covered += len(columns) or 1
            if self._covered > _MAX_COVERED_CELLS:
                raise SourceError(_("It has too many merged or linked cells. Split it."))
            yield from ((self._rows[self._numbers[at]], column) for column in columns)

    def _show_filtered(self, filters: list[Filter]) -> None:
        """A filter is how the sheet was last looked at. It says nothing of what may be published."""
        for row in self._rows.values():
            if row.is_hidden and any(each.may_hide(row) for each in filters):
                row.is_hidden = False
                row.notes += (_("A filter hides this row in the sheet. It was imported all the same."),)


def _is_hidden(line: Element, size: str) -> bool:
    return is_on(line.get("hidden")) or float(line.get(size) or 1) == 0
