"""A cell's text as an article's Markdown."""

import re
from urllib.parse import quote

from sitecontent.importing.html_content import markdown_from_html
from sitecontent.models.articles import MAX_BODY_CHARS

from .hidden_markup import without_hidden
from .table_rows import RichCell
from .unshown_markdown import with_boxes_and_pictures_as_text

_HTML = re.compile(r"</(?:p|div|ul|ol|table|h[1-6]|a|b|strong|span|script)>|<br ?/?>", re.IGNORECASE)
_LINKABLE = re.compile(r"(?:https?|mailto|tel):|[^:#\\]+(?:#.*)?$", re.IGNORECASE)  # or a path to another file


def markdown_of(cell: RichCell) -> tuple[str, list[str]]:
    """With notes on what was left out."""
    body = (cell.marked or cell.text).strip()
    if len(body) > MAX_BODY_CHARS:  # it will be refused
        return body, []
    body, notes = without_hidden(body)
    # Help desks export their articles as HTML. Markdown that only quotes some, as code, is left alone.
    if _HTML.search(body) and (body.startswith("<") or "`" not in body):
        body = markdown_from_html(body)
    body, about_pictures = with_boxes_and_pictures_as_text(body)
    notes += about_pictures
    if not body or not is_linked(cell) or cell.link.removeprefix("mailto:").rstrip("/") in body:
        return body, notes
    if "\n" in body or "](" in body:  # a link's label is one line
        return f"{body}\n\n{link(cell.link, cell.link)}", notes
    return link(body, cell.link), notes


def is_linked(cell: RichCell) -> bool:
    return bool(_LINKABLE.match(cell.link))


def link(label: str, address: str) -> str:
    label = re.sub(r"[\[\]]", r"\\\g<0>", label)
    address = re.sub(r"[\s()<>]", lambda found: quote(found[0]), address.strip())
    return f"[{label}]({address})"
