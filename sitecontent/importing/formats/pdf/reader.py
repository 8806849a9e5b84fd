"""The draft of a PDF, from the text that the child process found."""

from dataclasses import replace

from sitecontent.importing import files
from sitecontent.importing.formats.common.documents import draft_from_document
from sitecontent.importing.items import Draft

from .child_process import extract
from .wording import notes_on


def read_pdf(data: bytes, name: str, url: str = "") -> list[Draft]:
    """`url` is where the file is published. Raises SourceError if none of it can be read."""
    files.check_size(len(data), files.MAX_PDF_BYTES)
    text = extract(data)
    draft = draft_from_document(name, text.body, {"title": text.title, "url": url})
    return [replace(draft, notes=notes_on(text.losses))]
