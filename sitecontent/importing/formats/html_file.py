"""A saved web page."""

import re
from dataclasses import replace

from django.utils.translation import gettext as _

from sitecontent.importing import files
from sitecontent.importing.draft_marks import is_mark
from sitecontent.importing.items import Draft, SourceError
from sitecontent.importing.pages.page import HtmlPage

from .common.documents import draft_from_document
from .markdown_file import split_front_matter

_FRONT_MATTER = re.compile(rb"(\xef\xbb\xbf)?(---|\+\+\+)[ \t]*\r?\n")


def read_html(data: bytes, name: str) -> list[Draft]:
    given: dict[str, object] = {}
    if _FRONT_MATTER.match(data):  # a site generator's source
        given, markup = split_front_matter(files.decode(data).replace("\r\n", "\n"))
        data = markup.encode("utf-8-sig")
    try:
        page = HtmlPage(data)
        if page.is_not_found():
            raise SourceError(_("The page only says that it was not found."))
        article = page.article()
    except ValueError as error:
        raise SourceError(str(error)) from error
    marks = {field: value for field, value in given.items() if is_mark(field)}
    row = {"title": given.get("title") or article.title, "summary": article.summary, "url": article.url}
    draft = draft_from_document(name, article.body, marks | row, article.notes)
    return [replace(draft, published=draft.published and article.published)]
