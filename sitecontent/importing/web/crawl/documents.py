"""The PDFs that a crawl meets."""

from dataclasses import replace
from urllib.parse import unquote, urlsplit

from sitecontent.importing import files
from sitecontent.importing.formats.pdf import read_pdf
from sitecontent.importing.items import Draft
from sitecontent.importing.web import limits
from sitecontent.importing.web.fetching import FetchedResponse

from .frontier import is_pdf_address


def max_bytes(url: str) -> int:
    return files.MAX_PDF_BYTES if is_pdf_address(url) else limits.PAGE_BYTES


def is_pdf(response: FetchedResponse) -> bool:
    return response.body.startswith(b"%PDF-") or "application/pdf" in response.content_type


def draft_of_pdf(response: FetchedResponse, key: str) -> Draft:
    """Raises SourceError."""
    name = unquote(urlsplit(response.url).path.rstrip("/").rpartition("/")[2])
    [draft] = read_pdf(response.body, name, response.url)
    return replace(draft, key=key)
