"""The draft of a file that holds one article."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from sitecontent.importing.items import Draft, SourceError
from sitecontent.importing.rows import draft_from_row, made_key
from sitecontent.importing.summaries import link_definitions, plain_text
from sitecontent.importing.titles import plain_title


def draft_from_document(name: str, body: str, row: dict[str, object], notes: Sequence[str] = ()) -> Draft:
    """An opening heading is the title, unless another was given. Failing both, the file's name is."""
    name = unicodedata.normalize("NFC", name)  # macOS takes letters apart in file names
    heading, rest = _split_heading(body)
    title = row.get("title") or heading or PurePosixPath(name).stem.replace("_", " ")
    body = rest if heading and heading in (title, plain_title(str(title)[:500])) else body
    if not body.strip():
        raise SourceError(" ".join([_("It holds no text."), *notes]))
    key = row.get("key") or made_key("file", name)
    draft = draft_from_row(row | {"key": key, "title": title, "body": body.strip("\n").rstrip()}, notes)
    return replace(draft, part=name)


def _split_heading(body: str) -> tuple[str, str]:
    first, _newline, rest = body.lstrip().partition("\n")
    second, _newline, after = rest.partition("\n")
    if len(first) <= 500 and first.startswith("# "):
        return plain_text(first[2:], link_definitions(rest)), rest
    if len(first) <= 500 and set(second.strip()) == {"="}:
        return plain_text(first, link_definitions(after)), after
    return "", body
