"""What a pass has learnt about each article, and which ones may therefore be unpublished."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from sitecontent.importing.items import Draft, Gone, Item, Skipped
from sitecontent.importing.pages.page_urls import readable
from sitecontent.importing.web import limits
from sitecontent.importing.web.memory import CrawlMemory
from sitecontent.importing.web.options import CrawlOptions
from sitecontent.importing.web.polite_client import LimitReached

# A site that has lost this many of its pages, and this share of them, is more likely broken than emptied.
_MANY_MISSING = 5
_MOST = 0.8


class Findings:
    """It goes by keys, so that two spellings of a URL are one page."""

    def __init__(self, memory: CrawlMemory, options: CrawlOptions) -> None:
        self.problem = ""  # why the pass was partial, or the site looked broken
        self.done: set[str] = set()
        self.found: dict[str, int | None] = {}  # the articles; a hash of the text unless it was a 304
        self._memory = memory
        self._excluded = {key for key in memory.published if not options.allows(memory.pages[key].address)}
        self._gone: dict[str, str] = {}  # each with the reason
        self._missing: set[str] = set()
        self._sent_home: set[str] = set()

    def begin(self, key: str) -> None:
        if len(self.done) >= limits.PAGES:
            raise LimitReached(_("The crawl reached its limit of %(limit)d pages.") % {"limit": limits.PAGES})
        self.done.add(key)

    def keep(self, draft: Draft) -> None:
        self.found[draft.key] = hash(draft.body)

    def is_copy(self, draft: Draft, other: str) -> bool:
        if other not in self.found:
            return False
        read = self.found[other]
        return self._memory.holds(other, draft.body) if read is None else read == hash(draft.body)

    def supersede(self, key: str) -> None:
        """Its text is in another article, so losing it is no sign of a broken site."""
        self._gone[key] = _("The same text is now at another address.")

    def lose(self, url: str, reason: str, *, was_sent_home: bool = False) -> None:
        key = self._memory.key_at(url)
        self._gone[key] = reason
        if key in self._memory.published:
            self._missing.add(key)
        if was_sent_home:
            self._sent_home.add(key)

    def why_gone(self, key: str) -> str:
        return _("The patterns leave it out.") if key in self._excluded else self._gone.get(key, "")

    def will_report(self, key: str) -> bool:
        return key in self._gone and key in self._memory.pages

    def settle(self) -> Iterator[Item]:
        yield from self._settle_gone()
        if self._excluded and not self.found:  # more likely a slip in a pattern than a wish
            reason = _("No page that fits the patterns was read, so nothing was unpublished.")
            self.problem = self.problem or reason
            yield Skipped(readable(self._memory.pages[min(self._excluded)].address), reason)
            return
        for key in sorted(self._excluded - self.found.keys()):
            if not self._memory.is_wanted_elsewhere(self._memory.pages[key]):
                yield Gone(key)

    def _settle_gone(self) -> Iterator[Item]:
        live = self._memory.published - self.found.keys() - self._excluded
        gone = [key for key in self._gone if key in live]
        if gone and not self.problem and self._looks_broken(live):
            self.problem = _("Almost all of the site's pages vanished at once, which looks like a fault.")
        for key in gone:
            if self.problem:
                reason = _("It seems gone, but stays published until a complete crawl confirms it.")
                yield Skipped(readable(self._memory.pages[key].address), reason)
            else:
                yield Gone(key)

    def _looks_broken(self, live: set[str]) -> bool:
        known = len(self._memory.published - self._excluded)
        missing = len(self._missing & live)
        # A site that moved its pages has new ones in their place. One alone may be a home page or a holding page.
        if len(self.found) > max(1, missing // 2):
            return False
        if len(self._sent_home & live) > 1 and len(self.found) <= 1:  # how a site is closed for maintenance
            return True
        if missing == known:
            return known > 1 or not self.found
        return missing >= max(_MANY_MISSING, _MOST * known)
