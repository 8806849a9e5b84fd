"""One page, as a reader sees it."""

import pypdfium2
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage

from ..outcome import Loss
from ..values import UNKNOWN, Glyph, Page
from .annotations import annotations_of
from .drawing import Drawing
from .drawn_bullets import drawn_bullets
from .garbling import is_garbled
from .interpreter import drawing_of
from .pieces import pieces_of
from .ruled_tables import dividers_among, take_tables
from .styles import apply_styles
from .visibility import Picture

STAMP_GLYPHS = 60  # what a scanner or a fax adds to a page
SCAN_SHARE = 0.6  # of the page, under pictures


def read_page(number: int, parsed: PDFPage, rendered: pypdfium2.PdfPage, fonts: PDFResourceManager) -> Page:
    parsed.mediabox = rendered.get_bbox()  # what is shown of the sheet
    drawing = drawing_of(parsed, fonts)
    if turn := drawing.turn_to_upright():
        parsed.rotate = (parsed.rotate + turn) % 360
        drawing = drawing_of(parsed, fonts)
    page = Page(number, *drawing.page_size)
    picture = Picture(rendered, turn)
    glyphs = picture.seen(drawing)
    if is_garbled(glyphs):
        page.losses.add(Loss.GARBLED)
        return page
    annotations = annotations_of(parsed, drawing.to_page)
    apply_styles(glyphs, annotations, drawing.rules)
    page.grids, loose = take_tables(glyphs + drawn_bullets(drawing.dots, glyphs), drawing.rules)
    page.pieces = pieces_of(loose)
    page.dividers = dividers_among(drawing.rules)
    is_picture = _picture_share(drawing) > SCAN_SHARE if glyphs else not (picture.is_blank() or drawing.slanted)
    found = {
        Loss.SCAN: is_picture and len(glyphs) < STAMP_GLYPHS and all(glyph.ink.painted for glyph in glyphs),
        Loss.HIDDEN: drawing.has_clipped_text or _letters(glyphs) < _letters(drawing.glyphs),
        Loss.LETTERS: any(UNKNOWN in piece.visual for piece in page.all_pieces),
        Loss.SLANTED: bool(drawing.slanted),
        Loss.FILLED_IN: annotations.hold_text,
    }
    page.losses = {loss for loss, happened in found.items() if happened}
    return page


def _letters(glyphs: list[Glyph]) -> int:
    return sum(glyph.text.isalnum() for glyph in glyphs)


def _picture_share(drawing: Drawing) -> float:
    width, height = drawing.page_size
    return sum((box.right - box.left) * (box.bottom - box.top) for box in drawing.images) / (width * height)
