"""Reads a PDF in this process, which spares each test the start of a child."""

from pathlib import Path

from sandy_text.page_marks import without_page_marks
from sitecontent.importing.formats.pdf.pdf_text.document import extract
from sitecontent.importing.formats.pdf.pdf_text.outcome import Limits

SAMPLES = Path(__file__).parent / "samples"
LIMITS = Limits(pages=100, chars=100_000, seconds=0, page_seconds=0, memory_bytes=0)


def extracted(data):
    return extract(data, LIMITS, lambda: None)


def text_of(data):
    return without_page_marks(extracted(data).body)
