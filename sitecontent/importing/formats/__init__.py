"""The kinds of file that hold articles. To add one, write its reader in this package and list it in FORMATS."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from sitecontent.importing import files
from sitecontent.importing.items import Item, SourceError

from .csv_file import read_csv
from .excel import read_xlsx
from .html_file import read_html
from .jsonl_file import read_jsonl
from .markdown_file import read_markdown
from .pdf import read_pdf
from .word import read_docx
from .wordpress_export import read_wordpress_export


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    read: Callable[[bytes, str], Iterable[Item]]  # takes the file's content and its name
    max_bytes: int


FORMATS = (
    Format((".md", ".markdown"), read_markdown, files.MAX_PAGE_BYTES),
    Format((".html", ".htm"), read_html, files.MAX_PAGE_BYTES),
    Format((".docx",), read_docx, files.MAX_WORD_BYTES),
    Format((".pdf",), read_pdf, files.MAX_PDF_BYTES),
    Format((".csv", ".tsv"), read_csv, files.MAX_TABLE_BYTES),
    Format((".xlsx",), read_xlsx, files.MAX_TABLE_BYTES),
    Format((".xml",), read_wordpress_export, files.MAX_TABLE_BYTES),
    Format((".jsonl", ".ndjson"), lambda data, name: read_jsonl(data), files.MAX_FILE_BYTES),
)
SUFFIXES = (*(suffix for file_format in FORMATS for suffix in file_format.suffixes), ".zip")


def format_of(name: str) -> Format:
    for file_format in FORMATS:
        if name.lower().endswith(file_format.suffixes):
            return file_format
    raise SourceError(_("This kind of file is unsupported. Save it as Markdown, HTML, DOCX, PDF, CSV or XLSX."))
