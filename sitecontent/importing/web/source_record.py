"""The saved source behind an address, however that is spelt."""

from dataclasses import replace
from urllib.parse import urlsplit

from sitecontent.importing.pages.page_urls import key_of
from sitecontent.models import WebSource

from .options import CrawlOptions, GivenOptions


def options_of(source: WebSource) -> CrawlOptions:
    return CrawlOptions(_lines(source.include), _lines(source.exclude), source.selector.strip())


def _lines(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())


class SourceRecord:
    def __init__(self, url: str, given: GivenOptions, *, dry_run: bool) -> None:
        self.url, self.is_dry_run = url, dry_run
        alike = (each for each in WebSource.objects.order_by("id") if key_of(each.address) == key_of(url))
        self.source = min(alike, key=lambda each: each.address != url, default=None)
        self.options = replace(options_of(self.source) if self.source else CrawlOptions(), **given)
        self._given = given
        self._is_saved = False

    def saved(self) -> WebSource:
        """Called once the address has given an article, so a mistyped one leaves nothing behind and changes nothing."""
        self.source = self.source or WebSource.objects.get_or_create(address=self.url)[0]
        if not self._is_saved:
            self._is_saved = True
            if urlsplit(self.source.address).hostname != urlsplit(self.url).hostname:
                self.update(allow_private=False)  # it was given for the other name
            self.update(address=self.url)
            if self._given:
                include, exclude = "\n".join(self.options.include), "\n".join(self.options.exclude)
                stored = {"include": include, "exclude": exclude, "selector": self.options.selector}
                self.update(**{name: stored[name] for name in self._given})
        return self.source

    def update(self, **values: object) -> None:
        """Another spelling that gave no article says nothing about the source."""
        if self.source and not self.is_dry_run and (self._is_saved or self.source.address == self.url):
            WebSource.objects.filter(pk=self.source.pk).update(**values)
