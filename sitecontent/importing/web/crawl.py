"""One pass over a site: which pages to ask for, and what each answer means for its article."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from sitecontent.importing.items import Draft, Gone, Item, Skipped, SourceError, Unchanged
from sitecontent.importing.pages.page import HtmlPage, robot_rules
from sitecontent.importing.pages.page_urls import Scope, key_of, readable

from . import limits
from .discovery import Discovery
from .fetching import FetchedResponse, FetchError, Unreachable
from .memory import CrawlMemory
from .polite_client import Arrival, LimitReached, PoliteClient, status_reason
from .sitemap_parser import looks_like_sitemap, parse_sitemap

_NOT_A_PAGE = re.compile(
    r"\.(jpe?g|png|gif|webp|avif|svg|ico|css|js|json|xml|rss|pdf|docx?|xlsx?|pptx?|zip|gz|mp[34]|mov|woff2?)$", re.I
)
# A site that has lost this many of its pages, and this share of them, is more likely broken than emptied.
_MANY_MISSING = 5
_MOST = 0.8


class Crawl:
    def __init__(self, start_url: str, client: PoliteClient, memory: CrawlMemory) -> None:
        self.problem = ""  # why the crawl was partial, or the site looked broken
        self._start, self._client, self._memory = start_url, client, memory
        self._scope = Scope.under(start_url)
        self._by_links = False
        self._waiting: deque[str] = deque()
        # These hold keys, so that two spellings of a URL are one page.
        self._queued: set[str] = set()
        self._done: set[str] = set()
        self._bodies: dict[str, int | None] = {}  # the articles found; a hash of the text unless it was a 304
        self._gone: dict[str, None] = {}
        self._missing = self._failures = 0

    def items(self) -> Iterator[Item]:
        try:
            yield from self._plan()
            yield from self._visit_waiting()
            # A page is gone only when it says so itself: being unlisted or unlinked proves nothing.
            self._enqueue(page.address for page in self._memory.pages.values())
            yield from self._visit_waiting()
        except LimitReached as limit:
            self.problem = str(limit)
            yield Skipped(readable(self._start), self.problem)
        yield from self._settle()

    def _plan(self) -> Iterator[Skipped]:
        try:
            declared = self._client.read_robots(self._start)
            first = self._first_response()
            sitemap = first and parse_sitemap(first.body, first.content_type)
        except (FetchError, ValueError) as error:
            raise SourceError(str(error)) from error
        if sitemap:
            self._scope = Scope.whole_site(self._start)
        found = Discovery(self._client, self._scope)
        if sitemap:
            yield from found.follow(self._start, sitemap)
            yield from found.strays()
        else:
            yield from found.search(self._start, declared)
            self._by_links = not found.pages.keys() - {self._start}
        self._enqueue(found.pages if sitemap else [*found.pages, self._start])
        if not found.complete:
            self.problem = _("A sitemap could not be read.")

    def _first_response(self) -> FetchedResponse | None:
        """The answer at the given URL, if that is a sitemap."""
        named_so = looks_like_sitemap(self._start)
        if not named_so and "sitemap" not in self._start.lower():
            return None
        site = Scope.whole_site(self._start)
        response = self._client.get(self._start, within=site, max_bytes=limits.SITEMAP_BYTES).response
        if named_so and response.status != 200:
            raise FetchError(status_reason(response.status))
        return response if response.status == 200 and looks_like_sitemap(self._start, response.content_type) else None

    def _enqueue(self, urls: Iterable[str]) -> None:
        for url in urls:
            if len(self._queued) <= limits.PAGES and (key := key_of(url)) not in self._queued:
                self._queued.add(key)
                self._waiting.append(url)

    def _visit_waiting(self) -> Iterator[Item]:
        while self._waiting:
            yield from self._visit(self._waiting.popleft())

    def _visit(self, url: str, *, is_canonical: bool = False) -> Iterator[Item]:
        if (key := key_of(url)) in self._done:
            return
        if len(self._done) >= limits.PAGES:
            raise LimitReached(_("The crawl reached its limit of %(limit)d pages.") % {"limit": limits.PAGES})
        if self._failures >= limits.FAILURES_IN_A_ROW:
            raise LimitReached(_("The site failed %(count)d times in a row.") % {"count": self._failures})
        self._done.add(key)
        try:
            arrival = self._ask(url)
            yield from self._arrive(key, arrival, is_canonical)
        except (FetchError, ValueError) as error:
            if key not in self._gone or key not in self._memory.pages:  # a removal is reported once, as Gone
                yield Skipped(readable(url), str(error))

    def _ask(self, url: str) -> Arrival:
        try:
            arrival = self._client.get(url, within=self._scope, conditions=self._conditions)
        except Unreachable:
            self._failures += 1
            raise
        status = arrival.response.status
        self._failures = self._failures + 1 if status >= 500 or status == 429 else 0
        return arrival

    def _conditions(self, url: str) -> dict[str, str]:
        return self._memory.conditions(url, need_links=self._by_links)

    def _arrive(self, asked_key: str, arrival: Arrival, is_canonical: bool) -> Iterator[Item]:
        response = arrival.response
        key = key_of(response.url)
        if response.status in (404, 410) and arrival.is_permanent:
            self._lose(asked_key)
        is_unchanged = response.status == 304 and bool(self._conditions(response.url))
        if response.status != 200 and not is_unchanged:
            raise FetchError(status_reason(response.status))
        if key != asked_key:
            if arrival.is_permanent:  # a temporary redirect, as to a login or a maintenance page, says nothing
                self._lose(asked_key)
            if key in self._done:
                return
            self._done.add(key)
        if is_unchanged:
            self._bodies[key] = None
            if self._by_links:
                self._enqueue(self._memory.links(key))
            yield Unchanged(key)
        else:
            yield from self._read(key, response, is_canonical)

    def _read(self, key: str, response: FetchedResponse, is_canonical: bool) -> Iterator[Item]:
        if response.content_type and "html" not in response.content_type:
            raise ValueError(_("It is not an HTML page."))
        page = HtmlPage(response.body, response.url, response.content_type)
        rules = page.rules | robot_rules(response.headers.getlist("X-Robots-Tag"))
        links = None
        if self._by_links:
            links = [] if "nofollow" in rules else [link for link in page.links() if self._may_follow(link)]
            self._enqueue(links)
        if "noindex" in rules:
            self._lose(key)
            raise ValueError(_("The page is marked noindex."))
        draft = replace(page.article(), key=key)
        other = key_of(draft.url)
        if other != key and draft.url in Scope.whole_site(response.url):
            if draft.url in self._scope and not is_canonical:
                yield from self._visit(draft.url, is_canonical=True)
            if self._is_copy(draft, other):
                self._gone[key] = None
                return
            draft = replace(draft, url=response.url)  # it names another page, but has a text of its own
        self._bodies[key] = hash(draft.body)
        self._memory.remember(draft, response, links)
        yield draft

    def _is_copy(self, draft: Draft, other: str) -> bool:
        if other not in self._bodies:
            return False
        read = self._bodies[other]
        return self._memory.holds(other, draft.body) if read is None else read == hash(draft.body)

    def _may_follow(self, link: str) -> bool:
        return link in self._scope and not _NOT_A_PAGE.search(urlsplit(link).path)

    def _lose(self, key: str) -> None:
        self._gone[key] = None
        if key in self._memory.published:
            self._missing += 1

    def _settle(self) -> Iterator[Item]:
        gone = [key for key in self._gone if key in self._memory.published and key not in self._bodies]
        if not gone:
            return
        if not self.problem and self._looks_broken():
            self.problem = _("Almost all of the site's pages vanished at once, which looks like a fault.")
        for key in gone:
            if self.problem:
                reason = _("It seems gone, but stays published until a complete crawl confirms it.")
                yield Skipped(readable(self._memory.pages[key].address), reason)
            else:
                yield Gone(key)

    def _looks_broken(self) -> bool:
        known = len(self._memory.published)
        # A site that moved its pages has new ones in their place. One alone may be a home page or a holding page.
        if len(self._bodies) > max(1, self._missing // 2):
            return False
        if self._missing == known:
            return known > 1 or not self._bodies
        return self._missing >= max(_MANY_MISSING, _MOST * known)
