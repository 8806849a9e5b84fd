"""The addresses that a pass may read, and those that are waiting."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from sitecontent.importing.pages.page_urls import Scope, key_of
from sitecontent.importing.web import limits
from sitecontent.importing.web.memory import Surroundings
from sitecontent.importing.web.options import CrawlOptions

_NOT_A_PAGE = re.compile(
    r"\.(jpe?g|png|gif|webp|avif|svg|ico|css|js|json|xml|rss|atom|pdf|docx?|xlsx?|pptx?|zip|gz|mp[34]|mov|woff2?)$"
    r"|/wp-(json/|admin/|login\.php)",
    re.IGNORECASE,
)


def is_pdf_address(url: str) -> bool:
    return urlsplit(url).path.lower().endswith(".pdf")


def is_upload(url: str) -> bool:
    """WordPress keeps every file there, whichever part of the site it belongs to."""
    return is_pdf_address(url) and "/wp-content/uploads/" in urlsplit(url).path


class Frontier:
    def __init__(self, scope: Scope, options: CrawlOptions) -> None:
        self.scope, self.options = scope, options
        self.by_links = False
        self._waiting: deque[str] = deque()
        self._queued: set[str] = set()

    def scope_for(self, url: str) -> Scope:
        return Scope(self.scope.site) if is_upload(url) else self.scope

    def surroundings(self, links: list[str], contacts: list[str], *, keep_links: bool) -> Surroundings:
        """The patterns play no part here, so that what is stored holds when they change."""
        near = [link for link in links if link in self.scope_for(link)]
        pages = [link for link in near if not _NOT_A_PAGE.search(urlsplit(link).path)]
        return Surroundings(pages if keep_links else None, [link for link in near if is_pdf_address(link)], contacts)

    def follow(self, around: Surroundings) -> None:
        if self.by_links:  # the way to an included page may lead through one that is not
            self._enqueue(link for link in around.links or [] if not self.options.excludes(link))
        self.add(around.pdfs)

    def add(self, urls: Iterable[str]) -> None:
        self._enqueue(filter(self.options.allows, urls))

    def drain(self) -> Iterator[str]:
        while self._waiting:
            yield self._waiting.popleft()

    def _enqueue(self, urls: Iterable[str]) -> None:
        for url in urls:
            if len(self._queued) <= limits.PAGES and (key := key_of(url)) not in self._queued:
                self._queued.add(key)
                self._waiting.append(url)
