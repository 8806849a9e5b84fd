"""A whole file: opens it, reads each page, and lays out what was found."""

from collections.abc import Callable, Iterator
from io import BytesIO

import pypdfium2
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser

from .layout.blocks import blocks_of
from .layout.habits import habits_of
from .layout.markdown import title_and_body
from .outcome import Extracted, Limits, Loss, Refusal, Refused
from .page.reading import read_page
from .values import Page

_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
_UNREAD = {Loss.GARBLED: Refusal.GARBLED, Loss.SCAN: Refusal.SCAN, Loss.DAMAGED: Refusal.DAMAGED}


def extract(data: bytes, limits: Limits, on_progress: Callable[[], None]) -> Extracted:
    pages, chars = [], 0
    for page in _pages(data, limits):
        on_progress()
        pages.append(page)
        chars += sum(len(piece.visual) for piece in page.all_pieces)
        if chars > limits.chars:
            raise Refused(Refusal.TOO_LONG)
    losses = {loss: [page.number for page in pages if loss in page.losses] for loss in Loss}
    has_text = any(page.all_pieces and Loss.SCAN not in page.losses for page in pages)
    title, body = _laid_out(pages) if has_text else ("", "")
    if not body:
        commonest = max(_UNREAD, key=lambda loss: len(losses[loss]))
        raise Refused(_UNREAD[commonest] if losses[commonest] else Refusal.EMPTY)
    if len(body) > limits.chars:
        raise Refused(Refusal.TOO_LONG)
    return Extracted(title, body, {loss: numbers for loss, numbers in losses.items() if numbers})


def _laid_out(pages: list[Page]) -> tuple[str, str]:
    habits = habits_of(pages)
    return title_and_body(blocks_of(pages, habits), habits)


def _pages(data: bytes, limits: Limits) -> Iterator[Page]:
    """pdfminer says where each glyph is, and PDFium what the page looks like."""
    try:
        rendered = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise Refused(Refusal.PASSWORD if error.err_code in _LOCKED else Refusal.DAMAGED) from error
    if len(rendered) > limits.pages:
        raise Refused(Refusal.TOO_MANY_PAGES)
    parsed, fonts = PDFPage.create_pages(PDFDocument(PDFParser(BytesIO(data)))), PDFResourceManager()
    for index in range(len(rendered)):
        try:
            yield read_page(index + 1, next(parsed), rendered[index], fonts)
        except MemoryError:
            raise
        except Exception:  # the parsers meet a damaged page with errors of every type
            yield Page(index + 1, losses={Loss.DAMAGED})
