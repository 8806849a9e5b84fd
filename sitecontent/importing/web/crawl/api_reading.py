"""Takes what an API lists into a pass. Whatever it does not give is left to the crawl."""

import re
from collections.abc import Callable, Collection, Generator, Iterator
from dataclasses import replace
from functools import partial
from html import unescape

from django.utils.translation import gettext as _

from sitecontent.importing.items import Draft, Item, Skipped, SourceError
from sitecontent.importing.pages.page import markdown_from_fragment
from sitecontent.importing.pages.page_urls import crawlable_or_none, key_of, readable
from sitecontent.importing.web import limits
from sitecontent.importing.web.apis import wordpress, zendesk
from sitecontent.importing.web.apis.listing import Entry, Refused
from sitecontent.importing.web.fetching import FetchError
from sitecontent.importing.web.memory import CrawlMemory
from sitecontent.importing.web.polite_client import LimitReached, PoliteClient
from sitecontent.importing.wordpress.posts import draft_of_post
from sitecontent.models import WebSource

from .findings import Findings
from .frontier import Frontier
from .visitor import Visitor

Method = WebSource.Method
_HREF = re.compile(r"""\shref=["']([^"'<>]+)""")


class ApiReading:
    def __init__(
        self, client: PoliteClient, memory: CrawlMemory, frontier: Frontier, findings: Findings, visitor: Visitor
    ) -> None:
        self.method = Method.CRAWL  # until an API answers
        self.refusal = ""  # why an API that the site seems to have was not used
        self.has_failed = False  # its list broke off
        self._client, self._memory = client, memory
        self._frontier, self._findings, self._visitor = frontier, findings, visitor
        self._listed = 0
        self._was_used = any(map(memory.came_from_api, memory.published))

    def read_wordpress(self, root: str, in_sitemap: Collection[str]) -> Iterator[Item]:
        """A post that has left the list is asked for by the crawl, like any page that it knows."""
        mapped = set(map(key_of, in_sitemap))
        ends = []
        for route in ("pages", "posts"):
            entries = wordpress.entries(self._client, root, route)
            ends.append((yield from self._read(Method.WORDPRESS, root, entries, partial(self._take_post, mapped))))
        self._visitor.is_list_complete = all(ends)

    def read_zendesk(self, start: str, place: zendesk.Place, offered_locale: str) -> Iterator[Item]:
        def entries() -> Iterator[Entry]:
            locale = place.locale or zendesk.choose_locale(self._client, start, offered_locale)
            yield from zendesk.entries(self._client, start, replace(place, locale=locale))

        # An article's address changes with its title, and its key must not.
        keys = {at: page.key for page in self._memory.pages.values() if (at := _article_place(page.address))}
        if (yield from self._read(Method.ZENDESK, start, entries(), partial(self._take_article, keys))):
            for page in self._memory.pages.values():
                if page.key not in self._findings.done and self._memory.came_from_api(page.key):
                    self._findings.lose(page.address, _("It is no longer in the site's list of articles."))
        if self.method == Method.ZENDESK:
            self.leave_listed_alone()

    def leave_listed_alone(self) -> None:
        """The crawl will not ask for the articles that an API gave in the past."""
        self._findings.done.update(filter(self._memory.came_from_api, self._memory.pages))

    def _read(
        self, method: Method, url: str, entries: Iterator[Entry], take: Callable[[Entry], Iterator[Item]]
    ) -> Generator[Item, None, bool]:
        """Returns whether the list was read to its end."""
        before = self._listed
        try:
            for entry in entries:
                self.method = method
                self._listed += 1
                if self._listed > limits.API_ENTRIES:
                    raise LimitReached(_("The site lists over %(limit)d articles.") % {"limit": limits.API_ENTRIES})
                if address := crawlable_or_none(entry.url):
                    yield from take(replace(entry, url=address))
        except FetchError as error:
            is_outage = not isinstance(error, Refused) and (self._was_used or self.method == method)
            if self._listed == before and not is_outage:
                self.refusal = str(error)
                return False
            self.method = method
            self.has_failed = True
            self._findings.problem = _("The list of articles could not be read to its end. %(why)s") % {"why": error}
            yield Skipped(readable(url), self._findings.problem)
            return False
        self.method = method
        return True

    def _take_post(self, mapped: set[str], entry: Entry) -> Iterator[Item]:
        key = self._memory.key_at(entry.url)
        if entry.url not in self._frontier.scope or not self._is_wanted(key, entry):
            return
        try:
            if not self._client.robots.allow(entry.url):
                raise FetchError(_("robots.txt does not allow reading it."))
            # The API says nothing of noindex. The plugins that set it also take the page out of the sitemap,
            # except WooCommerce, for its cart and account pages.
            is_suspect = (mapped and key not in mapped) or "woocommerce" in entry.content
            if not entry.withheld and is_suspect and self._visitor.is_marked_noindex(entry.url):
                entry = replace(entry, withheld=_("The page is marked noindex."))
        except FetchError as error:
            self._findings.begin(key)
            yield Skipped(readable(entry.url), str(error))
            return
        if entry.withheld:
            yield from self._withhold(key, entry.url, entry)
            return
        try:
            draft = draft_of_post(entry.url, entry.title, entry.content, summary=entry.summary, is_rendered=True)
        except SourceError:
            draft = None
        if draft and draft.body:
            self._follow_links(entry)
            yield self._keep(replace(draft, key=key))
        else:  # a page builder or a template draws it
            self._frontier.add([entry.url])

    def _take_article(self, keys: dict[zendesk.Place, str], entry: Entry) -> Iterator[Item]:
        place = _article_place(entry.url)
        key = keys[place] if place in keys else key_of(entry.url)
        if not self._is_wanted(key, entry):
            return
        known_at = self._memory.pages[key].address if key in self._memory.pages else entry.url
        if entry.withheld:
            yield from self._withhold(key, known_at, entry)
            return
        try:
            body = markdown_from_fragment(entry.content, entry.url) if entry.content.strip() else ""
        except SourceError as error:
            self._findings.begin(key)
            yield Skipped(readable(entry.url), str(error))
            return
        if body:
            yield self._keep(Draft(key, entry.title[:500], body, url=entry.url))
        else:
            yield from self._withhold(key, known_at, replace(entry, withheld=_("The page has no main text.")))

    def _is_wanted(self, key: str, entry: Entry) -> bool:
        return key not in self._findings.done and self._frontier.options.allows(entry.url)

    def _withhold(self, key: str, known_at: str, entry: Entry) -> Iterator[Skipped]:
        self._findings.begin(key)
        self._findings.lose(known_at, entry.withheld)
        if not self._findings.will_report(key):
            yield Skipped(readable(entry.url), entry.withheld)

    def _keep(self, draft: Draft) -> Draft:
        self._findings.begin(draft.key)
        self._findings.keep(draft)
        self._memory.remember_entry(draft, self.method)
        return draft

    def _follow_links(self, entry: Entry) -> None:
        targets = (crawlable_or_none(unescape(href), entry.url) for href in _HREF.findall(entry.content))
        self._frontier.follow(self._frontier.surroundings([each for each in targets if each], [], keep_links=True))


def _article_place(url: str) -> zendesk.Place | None:
    place = zendesk.place_of(url)
    return place if place and place.part == "articles" else None
