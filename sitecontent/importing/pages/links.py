"""Where a page's links lead."""

import re
from dataclasses import dataclass
from urllib.parse import quote, urljoin

from lxml.html import HtmlElement

from sandy_text.html.elements import with_ancestors
from sandy_text.html.pruning import drop_tags

from .page_urls import MAX_URL_CHARS, crawlable_or_none

_BREAKS_A_LINK = str.maketrans({" ": "%20", "(": "%28", ")": "%29", "<": "%3C", ">": "%3E"})
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_RELATIVE = re.compile(r"(?!//)[^:/?#]*+(?!:).*")


@dataclass(frozen=True)
class LinkResolver:
    base: str  # empty for a file that does not say where it came from
    encoding: str = "utf-8"

    def page_url(self, href: str) -> str | None:
        """A browser sends a query in the page's own encoding, and an old server reads no other."""
        path, mark, query = href.partition("#")[0].partition("?")
        if not self.encoding.startswith("utf"):
            query = _NOT_ASCII.sub(lambda found: quote(found[0], encoding=self.encoding, errors="replace"), query)
        return crawlable_or_none(path + mark + query, self.base)

    def resolve_all(self, tree: HtmlElement) -> None:
        """A link that leads nowhere, or only within the page, becomes its text."""
        cards = with_ancestors(tree.iter("h2", "h3", "h4", "p"))  # Markdown has no link around blocks
        not_links = []
        for anchor in tree.iter("a"):
            if anchor not in cards and (target := self._target(anchor.get("href", "").strip())):
                anchor.set("href", target.translate(_BREAKS_A_LINK))
            else:
                not_links.append(anchor)
        drop_tags(not_links)

    def _target(self, href: str) -> str | None:
        if href.lower().startswith(("mailto:", "tel:")):
            return href
        if not href or href.startswith("#"):
            return None
        if url := self.page_url(href):
            return urljoin(url, "#" + href.partition("#")[2]) if "#" in href else url
        # The import points it at the article of the file that it names.
        return href if not self.base and len(href) <= MAX_URL_CHARS and _RELATIVE.fullmatch(href) else None
