"""Asks for one page, and says what the answer means for its article."""

from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from sitecontent.importing.items import Draft, Item, Skipped, SourceError, Unchanged
from sitecontent.importing.pages.page import HtmlPage, robot_rules
from sitecontent.importing.pages.page_urls import Scope, key_of, readable
from sitecontent.importing.web import limits
from sitecontent.importing.web.apis import wordpress
from sitecontent.importing.web.fetching import FetchedResponse, FetchError, Unreachable, status_reason
from sitecontent.importing.web.memory import CrawlMemory, Surroundings
from sitecontent.importing.web.polite_client import Arrival, LeftScope, LimitReached, PoliteClient, Trail
from sitecontent.importing.web.sitemap_parser import is_feed

from . import documents
from .contacts import Contacts, contact_lines
from .findings import Findings
from .frontier import Frontier, is_pdf_address


class Visitor:
    def __init__(
        self, start: str, client: PoliteClient, memory: CrawlMemory, frontier: Frontier, findings: Findings
    ) -> None:
        self.contacts = Contacts(frontier.scope.site)
        self.skips_listings = False  # the posts that they repeat came through the API
        self.is_list_complete = False  # so a post that is asked for here has left the API's list
        self.textless_pages = 0
        self.first_page_failure = ""
        self._start, self._client, self._memory = start, client, memory
        self._frontier, self._findings = frontier, findings
        self._start_key = memory.key_at(start)
        self._first: Arrival | FetchError | None = None
        self._failures = 0

    def first_answer(self) -> Arrival | None:
        """The start page is asked for once, since it also says how the site is to be read."""
        if self._first is None:
            try:
                self._first = self._request(self._start)
            except FetchError as error:
                self._first = error
            else:
                self._start_key = self._memory.key_at(self._first.response.url)
        return self._first if isinstance(self._first, Arrival) else None

    def has_start_failed(self) -> bool:
        first = self._first
        return isinstance(first, Unreachable) or (isinstance(first, Arrival) and first.response.is_failure)

    def visit(self, url: str, *, is_canonical: bool = False) -> Iterator[Item]:
        if (key := self._memory.key_at(url)) in self._findings.done:
            return
        if self._failures >= limits.FAILURES_IN_A_ROW:
            raise LimitReached(_("The site failed %(count)d times in a row.") % {"count": self._failures})
        self._findings.begin(key)
        try:
            yield from self._arrive(url, self._ask(url), is_canonical)
        except (FetchError, SourceError, ValueError) as error:
            if isinstance(error, LeftScope) and error.trail.hops[-1] in Scope.whole_site(url):
                self._note_redirect(url, error.trail)
            # A removal is reported once, as Gone.
            if self._frontier.options.allows(url) and not self._findings.will_report(key):
                if not self.first_page_failure and not is_pdf_address(url):
                    self.first_page_failure = str(error)
                yield Skipped(readable(url), str(error))

    def look_around_start(self) -> None:
        """For when the start page's text comes from an API, which has neither its menus nor its footer."""
        arrival = self.first_answer()
        if arrival and arrival.response.status == 304:
            self._take_in(arrival.response, self._memory.surroundings(self._start_key))
        elif arrival and (page := _page_or_none(arrival.response)):
            self._take_in(arrival.response, self._surroundings(page, arrival.response))

    def is_marked_noindex(self, url: str) -> bool:
        try:
            response = self._ask(url).response
        except FetchError:
            return False
        page = _page_or_none(response)
        return page is not None and "noindex" in _rules(page, response)

    def _ask(self, url: str) -> Arrival:
        if self._first is None or key_of(url) != key_of(self._start):
            return self._request(url)
        if isinstance(self._first, FetchError):
            raise self._first
        return self._first

    def _request(self, url: str) -> Arrival:
        def conditions(asked: str) -> dict[str, str]:
            return self._memory.conditions(asked, need_links=self._frontier.by_links or url == self._start)

        try:
            within = self._frontier.scope_for(url)
            arrival = self._client.get(url, within=within, max_bytes=documents.max_bytes(url), headers=conditions)
        except Unreachable:
            self._failures += 1
            raise
        self._failures = self._failures + 1 if arrival.response.is_failure else 0
        if arrival.response.status == 304 and not conditions(arrival.response.url):
            raise FetchError(status_reason(304))
        return arrival

    def _arrive(self, url: str, arrival: Arrival, is_canonical: bool) -> Iterator[Item]:
        response = arrival.response
        if (response.status in (404, 410) and arrival.trail.is_permanent) or (
            response.status in (401, 403) and self._has_left_api(url)
        ):
            self._findings.lose(url, status_reason(response.status))
        if response.status not in (200, 304):
            raise FetchError(status_reason(response.status))
        key = self._memory.key_at(response.url)
        if key != self._memory.key_at(url):
            self._note_redirect(url, arrival.trail)
            if key in self._findings.done:
                return
            self._findings.done.add(key)
        is_wanted = self._frontier.options.allows(response.url)
        if response.status == 304:
            self._take_in(response, self._memory.surroundings(key))
            if is_wanted:
                self._findings.found[key] = None
                yield Unchanged(key)
        elif not documents.is_pdf(response):
            yield from self._read_page(key, response, is_canonical)
        elif is_wanted:
            yield self._read_pdf(key, response)

    def _note_redirect(self, url: str, trail: Trail) -> None:
        """A temporary redirect, as to a login, says nothing. But many sites send a deleted page home with one."""
        if any(urlsplit(hop)[2:4] == ("/", "") and key_of(hop) != key_of(url) for hop in trail.hops):
            self._findings.lose(url, _("It redirects to the home page."), was_sent_home=not trail.is_permanent)
        elif trail.is_permanent or self._has_left_api(url):
            self._findings.lose(url, _("It redirects to %(address)s.") % {"address": readable(trail.hops[-1])})

    def _read_pdf(self, key: str, response: FetchedResponse) -> Draft:
        if "noindex" in robot_rules(response.headers.getlist("X-Robots-Tag")):
            raise self._lost(response, _("The page is marked noindex."))
        # A source that is one PDF under a page's name is fetched whole each time: a 304 would not say what it is.
        links: list[str] | None = None if self._is_start(response) and not is_pdf_address(self._start) else []
        return self._keep(documents.draft_of_pdf(response, key), response, Surroundings(links))

    def _read_page(self, key: str, response: FetchedResponse, is_canonical: bool) -> Iterator[Item]:
        page = self._open(response)
        around = self._surroundings(page, response)
        self._take_in(response, around)
        if reason := self._why_not_published(page, response):
            raise self._lost(response, reason)
        is_new_listing = self.skips_listings and key not in self._memory.published and wordpress.is_listing(response)
        if is_new_listing or not self._frontier.options.allows(response.url):
            return
        draft = replace(self._article_of(page), key=key)
        other = self._memory.key_at(draft.url)
        if other != key and draft.url in Scope.whole_site(response.url):
            if draft.url in self._frontier.scope and self._frontier.options.allows(draft.url) and not is_canonical:
                yield from self.visit(draft.url, is_canonical=True)
            if self._findings.is_copy(draft, other):
                self._findings.supersede(key)
                return
            draft = replace(draft, url=response.url)  # it names another page, but has a text of its own
        if self._has_left_api(response.url) and self._findings.is_copy(draft, self._start_key):
            self._findings.lose(response.url, _("The site shows its home page in its place."))
            return
        yield self._keep(draft, response, around)

    def _article_of(self, page: HtmlPage) -> Draft:
        try:
            return page.article(self._frontier.options.selector)
        except ValueError:
            self.textless_pages += 1
            raise

    def _lost(self, response: FetchedResponse, reason: str) -> ValueError:
        self._findings.lose(response.url, reason)
        return ValueError(reason)

    def _open(self, response: FetchedResponse) -> HtmlPage:
        if is_feed(response.body):
            raise self._lost(response, _("It is a feed, not a page."))
        if response.content_type and "html" not in response.content_type:
            raise ValueError(_("It is not an HTML page."))
        return HtmlPage(response.body, response.url, response.content_type)

    def _why_not_published(self, page: HtmlPage, response: FetchedResponse) -> str:
        if (target := page.redirect_target()) and key_of(target) != key_of(response.url):
            self._frontier.add([target] if target in self._frontier.scope else [])
            return _("It only sends its reader on to %(address)s.") % {"address": readable(target)}
        if "noindex" in _rules(page, response):
            return _("The page is marked noindex.")
        if page.is_not_found():
            return _("It only says that the page was not found.")
        return _("It is not public, or is protected by a password.") if wordpress.asks_for_password(response) else ""

    def _keep(self, draft: Draft, response: FetchedResponse, around: Surroundings) -> Draft:
        self._memory.remember(draft, response, around, is_pdf=documents.is_pdf(response))
        self._findings.keep(draft)
        return draft

    def _surroundings(self, page: HtmlPage, response: FetchedResponse) -> Surroundings:
        links = [] if "nofollow" in _rules(page, response) else page.links()
        keep_links = self._frontier.by_links or self._is_start(response)
        return self._frontier.surroundings(links, contact_lines(page), keep_links=keep_links)

    def _take_in(self, response: FetchedResponse, around: Surroundings) -> None:
        self._frontier.follow(around)
        self.contacts.note(response.url, around.contacts, is_start=self._is_start(response))

    def _has_left_api(self, url: str) -> bool:
        return self.is_list_complete and self._memory.came_from_api(self._memory.key_at(url))

    def _is_start(self, response: FetchedResponse) -> bool:
        return self._memory.key_at(response.url) == self._start_key


def _rules(page: HtmlPage, response: FetchedResponse) -> set[str]:
    return page.rules | robot_rules(response.headers.getlist("X-Robots-Tag"))


def _page_or_none(response: FetchedResponse) -> HtmlPage | None:
    try:
        return HtmlPage(response.body, response.url, response.content_type) if response.status == 200 else None
    except ValueError:
        return None
