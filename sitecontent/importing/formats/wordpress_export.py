"""The XML file that WordPress writes under Tools > Export."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from django.utils.translation import gettext as _

from sitecontent.importing import files
from sitecontent.importing.items import Gone, Item, Skipped, SourceError
from sitecontent.importing.pages.page_urls import crawlable_or_none, key_of, readable
from sitecontent.importing.wordpress.blocks import without_block_comments
from sitecontent.importing.wordpress.posts import draft_of_post
from sitecontent.text import slug_of

Fields = dict[str, str]

_WORDPRESS = re.compile(r"\{https?://wordpress\.org/export/")
# WordPress copies these from a post into the file, though XML forbids them.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_SPACES_FOR_CONTROLS = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_MACHINERY = re.compile(r"attachment|nav_menu_item|revision|custom_css|customize_changeset|oembed_cache|(wp|acf)[_-].*")


def read_wordpress_export(data: bytes, name: str) -> Iterator[Item]:
    if not data or data.isspace():
        raise SourceError(_("The file is empty."))
    # The first pass also refuses a damaged file before any of it is written.
    patterns = {
        post.get("post_id", ""): without_block_comments(post.get("encoded", ""), {}).markup
        for post in _posts(data)
        if post.get("post_type") == "wp_block" and _is_public(post)
    }
    hidden, published = [], set()
    other_types: Counter[str] = Counter()
    for post in _posts(data):
        kind = post.get("post_type", "")
        if kind not in ("post", "page"):
            other_types[kind] += _is_public(post) and not _MACHINERY.fullmatch(kind)
        elif _is_public(post):
            published.add(crawlable_or_none(post.get("link", "")))
            yield _article(post, patterns)
        else:
            hidden.append(crawlable_or_none(post.get("link", "")))
    yield from (Gone(key_of(url)) for url in hidden if url and url not in published)
    if hidden:
        reason = _("Drafts, and private or password-protected posts, were left out: %(count)d.")
        yield Skipped(name, reason % {"count": len(hidden)})
    if kinds := ", ".join(f"{kind} ({count})" for kind, count in other_types.items() if count):
        reason = _("Only posts and pages are read from an export. Import the site's address to get these: %(kinds)s.")
        yield Skipped(name, reason % {"kinds": kinds})


def _is_public(post: Fields) -> bool:
    return post.get("status") == "publish" and not post.get("post_password")


def _article(post: Fields, patterns: dict[str, str]) -> Item:
    title, link = post.get("title", ""), post.get("link", "")
    content, summary = post.get("encoded", ""), post.get("excerpt", "")
    url = crawlable_or_none(link) or ""
    try:
        draft = draft_of_post(url, title, content, summary=summary, is_rendered=False, patterns=patterns)
    except SourceError as error:
        return Skipped(title or readable(link), str(error))
    if not draft.body:
        reason = _("The export holds no text for it. If a page builder draws it, import the site's address.")
        return Skipped(draft.title or readable(link), reason)
    if not url:  # tools that write this format for another platform may give no link
        return replace(draft, key=f"post:{slug_of(post.get('post_id', '') + ' ' + draft.title)}")
    return draft


def _posts(data: bytes) -> Iterator[Fields]:
    """Each item's own fields, one item in memory at a time. Comments lie deeper, and are never read."""
    not_an_export = _("This XML file is not a WordPress export. For a sitemap or a feed, enter its address.")
    opened: list[Element] = []
    is_export, count = False, 0
    try:
        for event, element in iterparse(_Cleaned(data), events=("start", "end")):
            if event == "start":
                opened.append(element)
                is_export = is_export or bool(_WORDPRESS.match(element.tag))
                if opened[0].tag != "rss":
                    raise SourceError(not_an_export)
                continue
            opened.pop()
            if len(opened) == 2:
                opened[1].remove(element)
                if element.tag == "item":
                    files.check_rows(count := count + 1)
                    yield _fields(element)
    except DefusedXmlException as error:
        raise SourceError(not_an_export) from error
    except (ParseError, ValueError, LookupError) as error:  # the last two are for an unknown encoding
        if not opened or not isinstance(error, ParseError):
            raise SourceError(not_an_export) from error
        reason = _("The XML is damaged or cut short at line %(line)d. Export it again.")
        raise SourceError(reason % {"line": error.position[0]}) from error
    if not is_export:
        raise SourceError(not_an_export)


def _fields(item: Element) -> Fields:
    """By their names without a namespace, which changes with the format's version."""
    fields = {}
    for child in item:
        namespace, _brace, name = child.tag.rpartition("}")
        if not namespace or _WORDPRESS.match(namespace) or name == "encoded":
            fields["excerpt" if "/excerpt" in namespace else name] = (child.text or "").strip()
    return fields


class _Cleaned(BytesIO):
    """Without the control characters, and the empty lines that a plugin may print before the XML."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if not self._is_wide:
            self.seek(max(data.find(b"<", 0, 1000), 0))

    def read(self, size: int | None = -1) -> bytes:
        piece = super().read(size)
        return piece if self._is_wide else piece.translate(_SPACES_FOR_CONTROLS)
