"""A saved web page."""

from sitecontent.importing.items import Draft, SourceError
from sitecontent.importing.pages.page import article_from_html

from .common.documents import draft_from_document


def read_html(data: bytes, name: str) -> list[Draft]:
    try:
        page = article_from_html(data)
    except ValueError as error:
        raise SourceError(str(error)) from error
    return [draft_from_document(name, page.body, {"title": page.title, "summary": page.summary, "url": page.url})]
