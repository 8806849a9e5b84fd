"""What earlier crawls of a source learnt."""

from dataclasses import dataclass, field
from hashlib import sha256

from sitecontent.importing.items import Draft
from sitecontent.importing.pages.page_urls import key_of
from sitecontent.models import Article, WebPage, WebSource
from sitecontent.text import normalise_text

from .fetching import FetchedResponse
from .source_record import SourceRecord, options_of

# Raise it when pages or PDFs are read differently: each is then fetched once more, though it has not changed.
READER_VERSION = 1
_MAX_VALIDATOR_CHARS = 500


@dataclass(frozen=True)
class Surroundings:
    """What a page holds besides its article. It is stored, since a 304 does not bring it."""

    links: list[str] | None = None  # None where the crawl does not go by links
    pdfs: list[str] = field(default_factory=list)
    contacts: list[str] = field(default_factory=list)


class CrawlMemory:
    def __init__(self, record: SourceRecord) -> None:
        self._record = record
        self._reader = f"{READER_VERSION} {record.options.selector}".strip()
        self._pdf_reader = f"{READER_VERSION}/pdf"  # no selector applies, and a 304 does not say what it is
        self._rows = WebPage.objects.filter(source=record.source) if record.source else WebPage.objects.none()
        self.pages = {page.key: page for page in self._rows.defer("links", "pdfs", "contacts", "notes").order_by("id")}
        self._with_links = set(self._rows.filter(links__isnull=False).values_list("key", flat=True))
        self._keys = {key_of(page.address): page.key for page in self.pages.values()}
        self.pdfs = {key for key, page in self.pages.items() if page.reader == self._pdf_reader}
        self.published: set[str] = set()
        self._written: set[str] = set()
        articles = Article.objects.published().filter(key__in=self._rows.values("key"))
        for key, title, body, summary in articles.values_list("key", "title", "body", "summary").iterator(200):
            self.published.add(key)
            # A page with no description leaves the summary to the importer and the editors.
            if key in self.pages and self.pages[key].digest in (_digest(title, body, summary), _digest(title, body)):
                self._written.add(key)

    def key_at(self, url: str) -> str:
        """It is made from the address, unless the article moved there with a key of its own."""
        key = key_of(url)
        return self._keys.get(key, key)

    def came_from_api(self, key: str) -> bool:
        return key in self.pages and self.pages[key].reader in WebSource.Method.values

    def conditions(self, url: str, *, need_links: bool) -> dict[str, str]:
        """Empty unless the article holds the very text that came with the validators, read as it would be today.

        So a write that failed, was interrupted or was held back for an editor cannot hide behind a 304.
        """
        key = self.key_at(url)
        if key not in self._written or (need_links and key not in self._with_links):
            return {}
        page = self.pages[key]
        if page.address != url or page.reader not in (self._reader, self._pdf_reader):
            return {}
        headers = {"If-None-Match": page.etag, "If-Modified-Since": page.last_modified}
        return {name: value for name, value in headers.items() if value}

    def holds(self, key: str, body: str) -> bool:
        return Article.objects.filter(key=key, body=body).exists()

    def surroundings(self, key: str) -> Surroundings:
        return Surroundings(*self._rows.filter(key=key).values_list("links", "pdfs", "contacts").first() or ())

    def is_wanted_elsewhere(self, page: WebPage) -> bool:
        """Whether another source, such as a part of the same site, still brings in this page."""
        others = WebSource.objects.filter(pages__key=page.key).exclude(pk=page.source_id)
        return any(options_of(source).allows(page.address) for source in others)

    def remember(self, draft: Draft, response: FetchedResponse, around: Surroundings, *, is_pdf: bool) -> None:
        (self.pdfs.add if is_pdf else self.pdfs.discard)(draft.key)
        reader = self._pdf_reader if is_pdf else self._reader
        validators = {"etag": _validator(response, "ETag"), "last_modified": _validator(response, "Last-Modified")}
        self._store(draft, address=response.url, reader=reader, **validators, **vars(around))

    def remember_entry(self, draft: Draft, api: WebSource.Method) -> None:
        self._store(draft, address=draft.url, reader=api)

    def _store(self, draft: Draft, **values: object) -> None:
        if self._record.is_dry_run:
            return
        digest = _digest(draft.title, draft.body, draft.summary)
        notes = [normalise_text(note) for note in draft.notes]
        page = WebPage(source=self._record.saved(), key=draft.key, digest=digest, notes=notes, **values)
        fields = [each.name for each in WebPage._meta.fields if each.name not in ("id", "source", "key")]
        WebPage.objects.bulk_create(
            [page], update_conflicts=True, unique_fields=["source", "key"], update_fields=fields
        )


def _digest(title: str, body: str, summary: str = "") -> str:
    return sha256("\0".join(normalise_text(text).strip() for text in (title, body, summary)).encode()).hexdigest()


def _validator(response: FetchedResponse, name: str) -> str:
    value = response.headers.get(name, "")
    return value if value.isascii() and value.isprintable() and len(value) <= _MAX_VALIDATOR_CHARS else ""
