"""Reads one sitemap: XML, an index of sitemaps, a feed, or a plain list of URLs; gzipped or not."""

import gzip
import io
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.utils.translation import gettext as _
from lxml import etree

from sitecontent.importing.pages.decoding import text_of

from . import limits
from .fetching import too_large

_FEED_ROOTS = ("rss", "feed", "RDF")
_ROOTS = ("urlset", "sitemapindex", *_FEED_ROOTS)
_FIRST_TAG = re.compile(rb"<(?:\w+:)?(\w+)")


@dataclass(frozen=True)
class ParsedSitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    is_feed: bool = False


def is_feed(data: bytes) -> bool:
    """By the content, since servers send feeds under many types."""
    first = _FIRST_TAG.search(data, 0, 2000)
    return first is not None and first[1].decode() in _FEED_ROOTS and not data.startswith(b"%PDF-")


def looks_like_sitemap(url: str, content_type: str = "") -> bool:
    by_type = "xhtml" not in content_type and any(name in content_type for name in ("xml", "gzip", "text/plain"))
    return by_type or urlsplit(url).path.lower().endswith((".xml", ".gz", ".txt", ".rss", ".atom"))


def parse_sitemap(data: bytes, content_type: str = "") -> ParsedSitemap:
    """Raises ValueError with the reason."""
    text = text_of(_unpacked(data), content_type).strip()
    if text.lower().startswith(("http://", "https://")):
        return ParsedSitemap(pages=[line.strip() for line in text.splitlines() if line.strip()])
    listed = _Locations()
    parser = etree.XMLParser(target=listed, encoding="utf-8", resolve_entities=False, no_network=True)
    try:
        etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        if listed.root in _ROOTS:
            raise ValueError(_("The sitemap's XML is broken at line %(line)d.") % {"line": error.lineno}) from error
    if listed.root not in _ROOTS:
        raise ValueError(_("This is not a sitemap."))
    if listed.root == "sitemapindex":
        return ParsedSitemap(sitemaps=listed.found)
    return ParsedSitemap(pages=listed.found, is_feed=listed.root in _FEED_ROOTS)


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.SITEMAP_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(_("The compressed file is damaged.")) from error
    if len(unpacked) > limits.SITEMAP_BYTES:
        raise ValueError(too_large(limits.SITEMAP_BYTES))
    return unpacked


class _Locations:
    """A parser target, so that no tree is built. It takes an entry's own address, and not those of its images."""

    def __init__(self) -> None:
        self.root = ""
        self.found: list[str] = []
        self._path: list[str] = []
        self._text: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._path.append(tag.rpartition("}")[2])
        self.root = self._path[0]
        self._text.clear()
        is_atom_link = self._path == ["feed", "entry", "link"] and attributes.get("rel", "alternate") == "alternate"
        if is_atom_link and attributes.get("href"):
            self.found.append(attributes["href"])

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        is_address = self._path[2:] == ["loc"] or self._path[-2:] == ["item", "link"]
        if is_address and (url := "".join(self._text).strip()):
            self.found.append(url)
        self._path.pop()

    def close(self) -> None:
        pass
