"""A table in CSV or TSV."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

from django.utils.translation import gettext as _

from sitecontent.importing import files
from sitecontent.importing.items import Item

from .common.table_rows import TableRow
from .common.tables import find_header, no_header, read_rows

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_HEADER_CHARS = 200_000


def read_csv(data: bytes, name: str) -> Iterator[Item]:
    text = files.decode(data)
    csv.field_size_limit(max(csv.field_size_limit(), files.MAX_TABLE_BYTES))  # the default is less than an article
    # The separator is the one under which there is a header. Sniffing is misled by the commas in prose.
    separator = next((each for each in ",;\t|" if find_header(_csv_rows(text[:_HEADER_CHARS], each))), None)
    if separator is None:
        raise no_header()
    rows = _csv_rows(text, separator)
    header = find_header(rows)
    if header is None:
        raise no_header()
    files.check_rows(sum(1 for _row in islice(_csv_rows(text, separator), files.MAX_ROWS + 2)) - 1)
    yield from read_rows(header, (_within(header, row) for row in rows), name)


def _csv_rows(text: str, separator: str) -> Iterator[TableRow]:
    lines = (line[0] for line in _LINE.finditer(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    for number in count(1):
        first_line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            message = _(
                "A quotation mark is out of place or never closed, so lines %(first)d to %(last)d were not read."
            )
            yield TableRow(number, [], message % {"first": first_line, "last": reader.line_num})
        else:
            if any(map(str.strip, cells)):
                yield TableRow(number, cells)


def _within(header: TableRow, row: TableRow) -> TableRow:
    """A separator that was typed inside a cell would cut the cell short unseen."""
    if any(map(str.strip, row.cells[len(header.cells) :])):
        return replace(row, problem=_("It has more cells than the header. Put quotes around text with a separator."))
    return row
