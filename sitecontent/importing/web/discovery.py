"""Finds a site's pages through its sitemaps."""

from collections import deque
from collections.abc import Iterable, Iterator
from urllib.parse import urljoin

from django.utils.translation import gettext as _

from sitecontent.importing.items import Skipped
from sitecontent.importing.pages.page_urls import Scope, crawlable, crawlable_or_none, readable

from . import limits
from .fetching import FetchError, status_reason
from .polite_client import LimitReached, PoliteClient
from .sitemap_parser import ParsedSitemap, parse_sitemap


class Discovery:
    """Its methods yield warnings, and leave what they found in `pages`."""

    def __init__(self, client: PoliteClient, scope: Scope) -> None:
        self.pages: dict[str, None] = {}
        self.mapped: set[str] = set()  # without those that only a feed lists: a feed holds just the latest
        self.complete = True
        self._client, self._scope, self._site = client, scope, Scope(scope.site)
        self._seen: set[str] = set()
        self._first_stray = ""
        self._stray_count = 0  # listed URLs that are on another site

    def search(self, start: str, declared: Iterable[str]) -> Iterator[Skipped]:
        """Tries the sitemaps that robots.txt declares, then the usual places."""
        for listed in declared:
            yield from self._walk(listed, start, optional=True)
        for guess in (f"{self._scope.path}/sitemap.xml", "/sitemap.xml"):
            if not self.mapped and (url := urljoin(start, guess)) not in self._seen:
                try:
                    sitemap = self._read(url)
                except (FetchError, ValueError):
                    continue
                yield from self.follow(url, sitemap)
        yield from self.strays()

    def follow(self, url: str, sitemap: ParsedSitemap) -> Iterator[Skipped]:
        self._seen.add(url)
        yield from self._take(url, sitemap)
        for child in sitemap.sitemaps:
            yield from self._walk(child, url)

    def strays(self) -> Iterator[Skipped]:
        if self._stray_count:
            reason = _("The sitemap lists addresses on another site (%(count)d), which were not read.")
            yield Skipped(readable(self._first_stray), reason % {"count": self._stray_count})

    def _walk(self, first: str, base: str, optional: bool = False) -> Iterator[Skipped]:
        waiting = deque([(first, base)])
        while waiting:
            listed, base = waiting.popleft()
            if crawlable_or_none(listed, base) in self._seen:
                continue
            if len(self._seen) >= limits.SITEMAPS:
                raise LimitReached(_("The site has more than %(limit)d sitemaps.") % {"limit": limits.SITEMAPS})
            try:
                url = crawlable(listed, base)
                sitemap = self._read(url)
            except (FetchError, ValueError) as error:
                # A stale line in robots.txt would otherwise make every crawl of the site a partial one.
                stale = optional and listed == first and isinstance(error, _NoSuchSitemap)
                self.complete = self.complete and stale
                self._seen.add(listed)
                yield Skipped(readable(listed), str(error))
            else:
                yield from self._take(url, sitemap)
                waiting.extend((child, url) for child in sitemap.sitemaps[: limits.SITEMAPS + 1])

    def _read(self, url: str) -> ParsedSitemap:
        self._seen.add(url)
        if url not in self._site:
            raise _NoSuchSitemap(_("This sitemap is on another site."))
        response = self._client.get(url, within=self._site, max_bytes=limits.SITEMAP_BYTES).response
        if response.status in (404, 410):
            raise _NoSuchSitemap(status_reason(response.status))
        if response.status != 200:
            raise FetchError(status_reason(response.status))
        return parse_sitemap(response.body, response.content_type)

    def _take(self, url: str, sitemap: ParsedSitemap) -> Iterator[Skipped]:
        for listed in sitemap.pages[: limits.SITEMAP_ENTRIES]:
            try:
                page = crawlable(listed, url)
            except ValueError as error:
                yield Skipped(readable(listed[:200]), str(error))
                continue
            if page not in self._site:
                self._first_stray = self._first_stray or page
                self._stray_count += 1
            elif page in self._scope and len(self.pages) <= limits.PAGES:
                self.pages[page] = None
                if not sitemap.is_feed:
                    self.mapped.add(page)
        if len(sitemap.pages) > limits.SITEMAP_ENTRIES:
            self.complete = False
            reason = _("Only its first %(limit)d addresses were read.") % {"limit": limits.SITEMAP_ENTRIES}
            yield Skipped(readable(url), reason)


class _NoSuchSitemap(FetchError):
    pass
