"""Reads one sitemap: XML, an index of sitemaps, or a plain list of URLs; gzipped or not."""

import gzip
import io
import zlib
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.utils.translation import gettext as _
from lxml import etree

from sitecontent.importing.pages.decoding import text_of

from . import limits
from .fetching import too_large


@dataclass(frozen=True)
class ParsedSitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


def looks_like_sitemap(url: str, content_type: str = "") -> bool:
    by_type = "xhtml" not in content_type and any(name in content_type for name in ("xml", "gzip", "text/plain"))
    return by_type or urlsplit(url).path.lower().endswith((".xml", ".gz", ".txt"))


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
        if listed.root in ("urlset", "sitemapindex"):
            raise ValueError(_("The sitemap's XML is broken at line %(line)d.") % {"line": error.lineno}) from error
    if listed.root not in ("urlset", "sitemapindex"):
        raise ValueError(_("This is not a sitemap."))
    return ParsedSitemap(pages=listed.found) if listed.root == "urlset" else ParsedSitemap(sitemaps=listed.found)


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
    """A parser target, so that no tree is built. It takes an entry's own <loc>, and not those of its images."""

    def __init__(self) -> None:
        self.root = ""
        self.found: list[str] = []
        self._depth = 0
        self._text: list[str] = []

    def start(self, tag: str, attributes: object) -> None:
        self.root = self.root or tag.rpartition("}")[2]
        self._depth += 1
        self._text.clear()

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        if self._depth == 3 and tag.rpartition("}")[2] == "loc" and (url := "".join(self._text).strip()):
            self.found.append(url)
        self._depth -= 1

    def close(self) -> None:
        pass
