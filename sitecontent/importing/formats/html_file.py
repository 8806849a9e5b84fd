"""A saved web page."""

from dataclasses import replace

from django.utils.translation import gettext as _

from sitecontent.importing.items import Draft, SourceError
from sitecontent.importing.pages.page import HtmlPage

from .common.documents import draft_from_document


def read_html(data: bytes, name: str) -> list[Draft]:
    try:
        page = HtmlPage(data)
        if page.is_not_found():
            raise SourceError(_("The page only says that it was not found."))
        article = page.article()
    except ValueError as error:
        raise SourceError(str(error)) from error
    row = {"title": article.title, "summary": article.summary, "url": article.url, "published": article.published}
    return [replace(draft_from_document(name, article.body, row), notes=article.notes)]
