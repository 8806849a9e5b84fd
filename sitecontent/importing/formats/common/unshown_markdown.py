"""Rewrites the Markdown that an article's page could not show as its author saw it."""

import re
from bisect import bisect_right

from django.utils.translation import gettext as _
from markdown_it.common.utils import normalizeReference

from sitecontent.importing.summaries import link_definitions

from .hidden_markup import code_blocks

_HINT = re.compile(r"!\[|\[[ xX]\]")
_PARTS = re.compile(
    r"""
      \\. | (?<!`)(?P<ticks>`{1,5})(?!`)[^\n]{1,1000}?(?<!`)(?P=ticks)(?!`)
    | ^(?P<bullet>[ \t>]{0,40}(?:[-*+]|\d{1,9}[.)])[ \t]{1,4})\[(?P<box>[ xX])\](?=[ \t])
    | !\[\[(?P<embedded>[^\[\]|\n]{1,500})(?:\|[^\[\]\n]{0,500})?\]\]
    | !\[(?P<alt>(?:\\.|[^\[\]\\]){0,500})\]
      (?: \(\ ?<?(?P<address>(?:[^()\n]|\([^()\n]{0,100}\)){0,1000})\) | \[(?P<label>[^\[\]\n]{0,200})\] )?
    """,
    re.VERBOSE | re.MULTILINE,
)
_REACHABLE = re.compile(r"https?:|data:|/", re.IGNORECASE)  # a path from the root may be the host site's
_MAX_NAMED = 5


def with_boxes_and_pictures_as_text(text: str) -> tuple[str, list[str]]:
    """A task gets a check box. A picture that is a file beside the text leaves its description, and a note."""
    if not _HINT.search(text):
        return text, []
    code, definitions = code_blocks(text), link_definitions(text)
    lost: dict[str, None] = {}

    def rewritten(found: re.Match[str]) -> str:
        if bisect_right(code, found.start()) % 2:
            return found[0]
        if found["box"]:
            return found["bullet"] + ("☐" if found["box"] == " " else "☑")
        address = found["embedded"] or found["address"]
        if address is None and found["alt"] is not None:
            address = definitions.get(normalizeReference(found["label"] or found["alt"]), {}).get("href")
        if address is None or _REACHABLE.match(address):
            return found[0]
        lost[(found["alt"] or address)[:50]] = None
        return found["alt"] or ""

    text = _PARTS.sub(rewritten, text)
    note = _("Pictures or embedded files were left out, and only their descriptions kept: %(names)s.")
    return text, [note % {"names": ", ".join(list(lost)[:_MAX_NAMED])}] if lost else []
