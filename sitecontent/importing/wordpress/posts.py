"""A post or a page as a draft, with the key that a crawl gives its address."""

import re
from collections.abc import Mapping
from html import unescape

from django.utils.translation import gettext as _

from sitecontent.importing.items import Draft
from sitecontent.importing.pages.page import markdown_from_fragment
from sitecontent.importing.pages.page_urls import key_of
from sitecontent.importing.summaries import summary_of

from .blocks import without_block_comments
from .paragraphs import with_paragraphs
from .shortcodes import without_shortcodes

_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)
_STRUCK = re.compile(r"<(del|s|strike)(?:\s[^<>]*)?>.{0,1000}?</\1>", re.IGNORECASE | re.DOTALL)


def draft_of_post(
    url: str,
    title: str,
    content: str,
    *,
    summary: str = "",
    is_rendered: bool,
    patterns: Mapping[str, str] | None = None,
) -> Draft:
    """All three texts are HTML. The body is empty if the post has no text. Raises SourceError."""
    blocks = without_block_comments(content, patterns or {})
    stripped = without_shortcodes(blocks.markup, is_rendered=is_rendered)
    markup = stripped.markup if is_rendered else with_paragraphs(stripped.markup)
    body = markdown_from_fragment(markup, url) if markup.strip() else ""
    notes = []
    if names := ", ".join(dict.fromkeys(blocks.dropped + stripped.dropped)):
        notes.append(
            _("What these blocks or shortcodes show on the site was left out: %(names)s.") % {"names": names[:200]}
        )
    if blocks.had_hidden_text or stripped.had_hidden_text:
        notes.append(_("Text that is hidden, or for members only, was left out."))
    return Draft(
        key=key_of(url),
        title=(_plain(title) or summary_of(body, "")[:100])[:500],
        body=body,
        summary=_plain(without_shortcodes(summary, is_rendered=is_rendered).markup)[:1000],
        url=url,
        notes=tuple(notes),
    )


def _plain(markup: str) -> str:
    markup = _STRUCK.sub("", markup)  # plain text cannot strike
    return " ".join(unescape(_TAG.sub("", markup.replace("<br", " <br"))).split())
