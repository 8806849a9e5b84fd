"""One pass over a site: how it is to be read, and in what order."""

from collections.abc import Collection, Generator, Iterator
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from sitecontent.importing.items import Gone, Item, Skipped, SourceError, Unchanged
from sitecontent.importing.pages.page_urls import Scope, readable
from sitecontent.importing.web import limits
from sitecontent.importing.web.apis import wordpress, zendesk
from sitecontent.importing.web.discovery import Discovery
from sitecontent.importing.web.fetching import FetchError, status_reason
from sitecontent.importing.web.memory import CrawlMemory
from sitecontent.importing.web.polite_client import LimitReached, PoliteClient
from sitecontent.importing.web.sitemap_parser import ParsedSitemap, is_feed, looks_like_sitemap, parse_sitemap
from sitecontent.importing.web.source_record import SourceRecord
from sitecontent.models import WebSource

from .api_reading import ApiReading
from .documents import is_pdf
from .findings import Findings
from .frontier import Frontier, is_pdf_address
from .visitor import Visitor

_FEED_NAMES = ("feed", "feeds", "rss", "rss2", "atom")


class SitePass:
    def __init__(self, record: SourceRecord, client: PoliteClient) -> None:
        self._start, self._record, self._client = record.url, record, client
        self._memory = CrawlMemory(record)
        self._frontier = Frontier(Scope.under(self._start), record.options)
        self.findings = Findings(self._memory, record.options)
        self._visitor = Visitor(self._start, client, self._memory, self._frontier, self.findings)
        self.api = ApiReading(client, self._memory, self._frontier, self.findings, self._visitor)
        self.api_url = record.source.api_url if record.source else ""

    def items(self) -> Iterator[Item]:
        try:
            yield from self._plan()
            yield from self._visit_waiting()
            # A page is gone only when it says so itself: being unlisted or unlinked proves nothing.
            self._frontier.add(page.address for page in self._memory.pages.values())
            yield from self._visit_waiting()
        except LimitReached as limit:
            self.findings.problem = str(limit)
            yield Skipped(readable(self._start), self.findings.problem)
        yield from self.findings.settle()
        if self.findings.found:
            yield from self._contact_article()

    def shortfall(self) -> str:
        """Why a pass that ran to its end still left the site's pages unread."""
        read, textless = len(self.findings.found.keys() - self._memory.pdfs), self._visitor.textless_pages
        if self._record.options.selector and textless > read:
            warning = _("The selector found no text in %(count)d of %(total)d pages.")
            return warning % {"count": textless, "total": textless + read}
        if self.findings.found and not read and self._visitor.first_page_failure:
            return _("Only PDFs were read, and no page. %(why)s") % {"why": self._visitor.first_page_failure}
        return ""

    def _visit_waiting(self) -> Iterator[Item]:
        for url in self._frontier.drain():
            yield from self._visitor.visit(url)

    def _plan(self) -> Iterator[Item]:
        try:
            declared = self._client.robots.sitemaps(self._start)
            sitemap = self._given_sitemap()
        except (FetchError, ValueError) as error:
            raise SourceError(str(error)) from error
        if sitemap:
            self._frontier.scope = Scope.whole_site(self._start)
            found = Discovery(self._client, self._frontier.scope)
            yield from found.follow(self._start, sitemap)
            yield from found.strays()
            self._take_pages(found)
        elif self._is_one_pdf():
            yield from self._visitor.visit(self._start)
        elif not (yield from self._read_zendesk()):
            found = Discovery(self._client, self._frontier.scope)
            yield from found.search(self._start, declared)
            self._frontier.by_links = not found.mapped - {self._start}
            self._take_pages(found)
            yield from self._read_wordpress(found.mapped)
            yield from self._visitor.visit(self._start)

    def _take_pages(self, found: Discovery) -> None:
        self._frontier.add(found.pages)
        if not found.complete:
            self.findings.problem = _("A sitemap could not be read.")

    def _given_sitemap(self) -> ParsedSitemap | None:
        """The sitemap or feed at the given URL, if that is one."""
        named_so = looks_like_sitemap(self._start)
        last_name = urlsplit(self._start).path.rstrip("/").rpartition("/")[2].lower()
        if not named_so and "sitemap" not in self._start.lower() and last_name not in _FEED_NAMES:
            arrival = None if is_pdf_address(self._start) else self._visitor.first_answer()
            return parse_sitemap(arrival.response.body) if arrival and is_feed(arrival.response.body) else None
        site = Scope.whole_site(self._start)
        response = self._client.get(self._start, within=site, max_bytes=limits.SITEMAP_BYTES).response
        if named_so and response.status != 200:
            raise FetchError(status_reason(response.status))
        is_one = looks_like_sitemap(self._start, response.content_type) or is_feed(response.body)
        return parse_sitemap(response.body, response.content_type) if response.status == 200 and is_one else None

    def _is_one_pdf(self) -> bool:
        if is_pdf_address(self._start):
            self._frontier.scope = Scope.whole_site(self._start)  # for a redirect
            return True
        arrival = self._visitor.first_answer()
        return arrival is not None and is_pdf(arrival.response)

    def _read_zendesk(self) -> Generator[Item, None, bool]:
        """Returns whether the site is a help centre whose API answers. A selector asks for the pages themselves."""
        arrival = self._visitor.first_answer()
        reached = zendesk.place_of(arrival.response.url) if arrival else None
        place = zendesk.place_of(self._start) or (reached and zendesk.Place())
        if not place or self._record.options.selector:
            return False
        yield from self.api.read_zendesk(self._start, place, reached.locale if reached else "")
        if self.api.method != WebSource.Method.ZENDESK:
            return False
        self._visitor.look_around_start()
        return True

    def _read_wordpress(self, in_sitemap: Collection[str]) -> Iterator[Item]:
        arrival = self._visitor.first_answer()
        if arrival:  # only a whole page can show that the site no longer names an API
            named = wordpress.api_root(arrival.response)
            self.api_url = named if named or arrival.response.status == 200 else self.api_url
        if not self.api_url or self._record.options.selector or self._visitor.is_marked_noindex(self._start):
            return
        yield from self.api.read_wordpress(self.api_url, in_sitemap)
        # One bad night should not rewrite every article from its page. After two, that is better than stale text.
        if self.api.has_failed and not (self._record.source and self._record.source.problem):
            self.api.leave_listed_alone()
        self._visitor.skips_listings = self.api.method == WebSource.Method.WORDPRESS
        if arrival and self._memory.key_at(arrival.response.url) in self.findings.done:
            self._visitor.look_around_start()

    def _contact_article(self) -> Iterator[Item]:
        contacts = self._visitor.contacts
        had_one = bool(self._record.source and self._record.source.has_contact_article)
        if had_one and (self.findings.problem or self._visitor.has_start_failed()):
            yield Unchanged(contacts.key)  # half a crawl would leave it with half the details
            return
        draft = contacts.article()
        if draft:
            yield draft
        elif had_one:
            yield Gone(contacts.key)
        self._record.update(has_contact_article=draft is not None)
