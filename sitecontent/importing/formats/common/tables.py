"""The rows of a table, of articles or of questions and answers, as drafts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from django.utils.translation import gettext as _

from sitecontent.importing.html_content import markdown_from_html
from sitecontent.importing.items import Draft, Item, Skipped, SourceError
from sitecontent.importing.rows import RowError, draft_from_row, is_draft, made_key
from sitecontent.models.articles import MAX_BODY_CHARS

HEADER_WITHIN_ROWS = 30
# Where a table has two names of one field, the earlier one here is taken.
HEADERS = {
    "title": ("question", "questions", "שאלה", "השאלה", "שאלות", "title", "כותרת", "שם המאמר", "q", "subject", "נושא"),
    "body": ("answer", "answers", "תשובה", "התשובה", "תשובות", "body", "content", "text", "תוכן", "גוף", "טקסט", "a"),
    "summary": ("summary", "description", "תקציר", "תיאור", "תאור"),
    "url": ("url", "link", "קישור", "כתובת", "כתובת מקורית"),
    "key": ("key", "מפתח", "מזהה"),
    "kind": ("kind", "סוג"),
    "published": ("published", "מפורסם", "פורסם", "status", "סטטוס"),
    "draft": ("draft", "טיוטה"),
}
_HTML = re.compile(r"</(?:p|div|ul|ol|table|h[1-6]|a|b|strong|span|script)>|<br ?/?>", re.IGNORECASE)


@dataclass(frozen=True)
class TableRow:
    number: int
    cells: list[str]
    problem: str = ""


def find_header(rows: Iterator[TableRow]) -> TableRow | None:
    """Reads up to the header, past any title above it."""
    return next((row for row in islice(rows, HEADER_WITHIN_ROWS) if {"title", "body"} <= set(_columns(row))), None)


def no_header() -> SourceError:
    return SourceError(_('No header row was found. Name two columns "title" and "body", or "question" and "answer".'))


def read_rows(header: TableRow, rows: Iterable[TableRow], name: str) -> Iterator[Item]:
    columns = _columns(header)
    first_rows: dict[str, int] = {}
    for row in rows:
        if row.cells == header.cells:  # tables that were pasted together
            continue
        try:
            draft = _draft(row, columns)
            if (first := first_rows.setdefault(draft.key, row.number)) != row.number:
                raise RowError(_("It has the same key or title as row %(row)d.") % {"row": first})
        except SourceError as error:
            yield Skipped(_("%(name)s, row %(row)d") % {"name": name, "row": row.number}, str(error))
        else:
            yield replace(draft, part=name)


def _columns(header: TableRow) -> dict[str, int]:
    names = [" ".join(re.findall(r"[^\W_]+", cell[:100].partition("(")[0].lower())) for cell in header.cells]
    places = {field: [names.index(each) for each in known if each in names] for field, known in HEADERS.items()}
    return {field: found[0] for field, found in places.items() if found}


def _draft(row: TableRow, columns: dict[str, int]) -> Draft:
    if row.problem:
        raise RowError(row.problem)
    values = {field: row.cells[at].strip() if at < len(row.cells) else "" for field, at in columns.items()}
    values["title"] = " ".join(values["title"].split())
    values["key"] = values.get("key") or made_key("row", values["title"].casefold().rstrip("? ").replace(" ", "-"))
    if is_draft(values.get("draft", "")):
        values["published"] = "false"
    body = values["body"]
    # Help desks export their articles as HTML. Markdown that only quotes some, as code, is left alone.
    if len(body) <= MAX_BODY_CHARS and _HTML.search(body) and (body.startswith("<") or "`" not in body):
        values["body"] = markdown_from_html(body)
    return draft_from_row(values)
