"""What is published at this moment. The entries and the index only say where to look."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache

from sandy.conf import deployment
from sandy.models.knowledge import CatalogState, Entry, EntryQuerySet
from sandy_text.page_marks import Pages
from sandy_text.storable import storable
from sandy_text.urls import canonical

from . import entry_sync, pending_changes
from .receivers import apply_pending
from .sources import sources
from .values import Article, Redact, unchanged

logger = logging.getLogger(__name__)

AUDIT_SECONDS = 60
RETRY_SECONDS = 10

_audited_at = time.monotonic()
_retry_at: dict[int, float] = {}  # by the version at which pending changes could not be applied


def current_state() -> CatalogState:
    global _audited_at
    apply_pending()
    if time.monotonic() - _audited_at > AUDIT_SECONDS:
        _audited_at = time.monotonic()
        with _logging_failure():
            entry_sync.audit()
    state = entry_sync.state()
    if not state.is_behind or time.monotonic() < _retry_at.get(state.version, 0):
        return state
    _retry_at[state.version] = time.monotonic() + RETRY_SECONDS
    with _logging_failure():
        pending_changes.apply_recorded(at_most=entry_sync.BATCH)  # more would keep a visitor waiting; a job does those
        _retry_at.clear()
    return entry_sync.state()


@contextmanager
def _logging_failure() -> Iterator[None]:
    """A database that cannot be written, as on a full disk, can still be searched."""
    try:
        yield
    except Exception:
        logger.exception("Changes to the content were not indexed, and will be tried again")


def articles(keys: Iterable[str], redact: Redact | None = None) -> dict[str, Article]:
    """The published articles with these keys, in the order asked for. One query for each source."""
    apply_pending()
    wanted = [key for key in keys if key and key == storable(key)]
    if not wanted:
        return {}
    offered = Entry.objects.offered().filter(key__in=wanted)
    read = (source.article(instance) for source in sources() for instance in source.among(offered))
    found = {article.key: article for article in read if article}
    return {key: _redacted(found[key], redact or unchanged) for key in wanted if key in found}


def _redacted(article: Article, redact: Redact) -> Article:
    if redact is unchanged:
        return article
    body, pages = _redacted_text(article.body, article.pages, redact)
    return replace(article, title=redact(article.title), summary=redact(article.summary), body=body, pages=pages)


@lru_cache(maxsize=64)
def _redacted_text(body: str, pages: Pages, redact: Redact) -> tuple[str, Pages]:
    return redact(body), tuple((number, redact(text)) for number, text in pages)


def still_published(listed: EntryQuerySet) -> set[tuple[str, str]]:
    """The source and id of each of these entries whose object is published."""
    return {
        (source.label, source.id_of(pk))
        for source in sources()
        for pk in source.among(listed).order_by().values_list("pk", flat=True)
    }


def published_keys(keys: Iterable[str]) -> set[str]:
    """Those of the keys whose article is published. Unlike `articles`, it reads no text."""
    if not (wanted := set(keys)):
        return set()
    apply_pending()
    listed = Entry.objects.offered().filter(key__in=wanted)
    live = still_published(listed)
    return {key for key, label, id_ in listed.values_list("key", "source", "object_id") if (label, id_) in live}


def key_for_url(url: str) -> str:
    return next(iter(_keys_by_url([url]).values()), "")


def published_urls(urls: Iterable[str]) -> set[str]:
    """Those of the URLs, as they were given, that lead to a published article."""
    return set(_keys_by_url(urls))


def _keys_by_url(urls: Iterable[str]) -> dict[str, str]:
    apply_pending()
    digests = {url: entry_sync.url_digest(canonical(url, f"{deployment().site_url}/")) for url in urls}
    listed = Entry.objects.offered().filter(url_digest__in=set(digests.values()) - {""})
    rows = list(listed.order_by("-key").values_list("url_digest", "key", "source", "object_id"))
    live = still_published(listed) if rows else set()
    keys = {digest: key for digest, key, label, id_ in rows if (label, id_) in live}
    return {url: keys[digest] for url, digest in digests.items() if digest in keys}
