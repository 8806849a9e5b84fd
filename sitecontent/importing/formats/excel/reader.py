"""From an XLSX file to the drafts of all its sheets."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

from sitecontent.importing import files
from sitecontent.importing.formats.common.office_package import OfficePackage, is_on, relationship_id
from sitecontent.importing.formats.common.tables import find_header, no_header, read_rows
from sitecontent.importing.items import Item, Skipped, SourceError, Withheld

if TYPE_CHECKING:
    from .sheet import Sheet


def read_xlsx(data: bytes, name: str) -> Iterator[Item]:
    with files.parsing("XLSX"):
        files.check_office_file(data, files.MAX_UNPACKED_TABLE_BYTES)
        sheets = _sheets(OfficePackage(data))
    if not sheets:
        raise SourceError(_("It holds no text."))
    for title, sheet in sheets.items():
        place = f"{name}, {title}" if len(sheets) > 1 else name
        if sheet is None:
            yield Withheld(f"{name}, {title}", _("The sheet is hidden."))
            continue
        remaining = iter(sheet.rows)
        if header := find_header(remaining):
            header.notes = tuple(sheet.notes)
            yield from read_rows(header, remaining, place, hidden_columns=sheet.hidden_columns)
        elif len(sheets) == 1:
            raise no_header()
        else:
            yield Skipped(place, str(no_header()))


def _sheets(package: OfficePackage) -> "dict[str, Sheet | None]":
    """The sheets that hold anything. A hidden one is None."""
    # These load openpyxl, which is slow, and most processes never read a workbook.
    from .cells import CellReader
    from .sheet import Sheet

    part = package.related("", "officeDocument", "xl/workbook.xml")
    workbook, related = package.tree(part), package.relationships(part)
    listed = workbook.find("{*}sheets")
    if listed is None:
        raise ValueError("Not a workbook")
    counts_from_1904 = any(is_on(each.get("date1904")) for each in workbook.iterchildren("{*}workbookPr"))
    cells = CellReader(package, part, counts_from_1904=counts_from_1904)
    sheets: dict[str, Sheet | None] = {}
    total = 0
    for entry in listed:
        source = related.get(relationship_id(entry))
        if source is None or source.kind != "worksheet":
            continue
        if entry.get("state", "visible") != "visible":
            sheets[entry.get("name")] = None
        elif (sheet := Sheet(package, source.target, cells, total)).rows:
            total += len(sheet.rows) - 1
            sheets[entry.get("name")] = sheet
    return sheets
