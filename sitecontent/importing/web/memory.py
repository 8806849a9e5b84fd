"""What earlier crawls of a source learnt."""

from hashlib import sha256

from sitecontent.importing.items import Draft
from sitecontent.importing.pages.page_urls import key_of
from sitecontent.models import Article, WebPage, WebSource
from sitecontent.text import normalise_text

from .fetching import FetchedResponse

_MAX_VALIDATOR_CHARS = 500


class CrawlMemory:
    def __init__(self, url: str, *, dry_run: bool) -> None:
        self.source = WebSource.objects.filter(address=url).first()
        self._url, self._dry_run = url, dry_run
        self._rows = WebPage.objects.filter(source__address=url)
        self.pages = {page.key: page for page in self._rows.defer("links").order_by("id")}
        self._with_links = set(self._rows.filter(links__isnull=False).values_list("key", flat=True))
        self.published: set[str] = set()
        self._written: set[str] = set()
        articles = Article.objects.published().filter(key__in=self._rows.values("key"))
        for key, title, body, summary in articles.values_list("key", "title", "body", "summary").iterator(200):
            self.published.add(key)
            # A page with no description leaves the summary to the importer and the editors.
            if key in self.pages and self.pages[key].digest in (_digest(title, body, summary), _digest(title, body)):
                self._written.add(key)

    def conditions(self, url: str, *, need_links: bool) -> dict[str, str]:
        """Empty unless the article holds the very text that came with the validators.

        So a write that failed, was interrupted or was held back for an editor cannot hide behind a 304.
        """
        key = key_of(url)
        if key not in self._written or self.pages[key].address != url or (need_links and key not in self._with_links):
            return {}
        page = self.pages[key]
        headers = {"If-None-Match": page.etag, "If-Modified-Since": page.last_modified}
        return {name: value for name, value in headers.items() if value}

    def holds(self, key: str, body: str) -> bool:
        return Article.objects.filter(key=key, body=body).exists()

    def links(self, key: str) -> list[str]:
        return self._rows.filter(key=key).values_list("links", flat=True).first() or []

    def remember(self, draft: Draft, response: FetchedResponse, links: list[str] | None) -> None:
        """The first article saves the source, so a mistyped URL leaves nothing behind."""
        if self._dry_run:
            return
        self.source = self.source or WebSource.objects.get_or_create(address=self._url)[0]
        page = WebPage(
            source=self.source,
            key=draft.key,
            address=response.url,
            digest=_digest(draft.title, draft.body, draft.summary),
            etag=_validator(response, "ETag"),
            last_modified=_validator(response, "Last-Modified"),
            links=links,
        )
        fields = ["address", "digest", "etag", "last_modified", "links"]
        WebPage.objects.bulk_create(
            [page], update_conflicts=True, unique_fields=["source", "key"], update_fields=fields
        )


def _digest(title: str, body: str, summary: str = "") -> str:
    return sha256("\0".join(normalise_text(text).strip() for text in (title, body, summary)).encode()).hexdigest()


def _validator(response: FetchedResponse, name: str) -> str:
    value = response.headers.get(name, "")
    return value if value.isascii() and value.isprintable() and len(value) <= _MAX_VALIDATOR_CHARS else ""
