"""The index that a model is shown: the whole catalog while it fits, and a shortlist past that."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from sandy.core.tokens import estimate
from sandy.models.knowledge import CatalogState, Entry
from sandy_text.markdown import one_line

from . import entry_sync
from .published import current_state, still_published
from .search import published_hits, rank, ranked
from .values import Hit, PromptIndex, Query, Redact

SHORTLIST = 15
MAX_TITLE_CHARS = 100
MAX_SUMMARY_CHARS = 160


@dataclass(frozen=True, kw_only=True)
class _Catalog:
    text: str
    titles: Mapping[str, str]  # by key, in the text's order
    objects: frozenset[tuple[str, str | None]]


@dataclass(frozen=True)
class WholeIndex(PromptIndex):
    """Every article, each of which was found to be published a moment ago."""

    titles: Mapping[str, str] = field(compare=False, repr=False)
    catalog_version: int

    def nearest(self, query: Query, limit: int) -> list[Hit]:
        """As `rank` orders them, without asking the database again what is published."""
        scored = ranked(query, self.catalog_version, limit)
        if any(hit.key not in self.titles for hit in scored):  # the search index is behind, or ahead
            return rank(query, limit)
        return [Hit(hit.key, self.titles[hit.key], hit.score) for hit in scored]


def prompt_index(query: Query, index_tokens: int) -> PromptIndex:
    state = current_state()
    catalog = _whole_catalog(state.version, index_tokens / state.token_factor, query.redact)
    if catalog and not catalog.objects <= still_published(Entry.objects.offered()):
        entry_sync.audit()
        entry_sync.new_version()  # the audit sees the sources, but not an entry that was excluded with no signal
        state = entry_sync.state()
        catalog = _whole_catalog(state.version, index_tokens / state.token_factor, query.redact)
    if catalog is None:
        return _shortlist(query, state, index_tokens)
    index = _as_index(state, catalog.text, tuple(catalog.titles), whole=True)
    return WholeIndex(**vars(index), titles=catalog.titles, catalog_version=state.version)


def _shortlist(query: Query, state: CatalogState, index_tokens: int) -> PromptIndex:
    hits = published_hits(query, state.version, SHORTLIST)
    lines = [_line(hit.key, hit.title, hit.summary) for hit in hits]
    while len(lines) > 1 and estimate("\n".join(lines)) * state.token_factor > index_tokens:
        lines.pop()
    keys = tuple(hit.key for hit in hits[: len(lines)])
    return _as_index(state, "\n".join(lines), keys, whole=False)


def _as_index(state: CatalogState, text: str, keys: tuple[str, ...], *, whole: bool) -> PromptIndex:
    tokens = round(estimate(text) * state.token_factor)
    return PromptIndex(text, keys, whole, tokens, f"{state.version:016x}")


@lru_cache(maxsize=8)
def _whole_catalog(version: int, room: float, redact: Redact) -> _Catalog | None:
    """None when it does not fit, which a large site learns from its first rows."""
    lines, titles, objects = {}, {}, set()
    rows = Entry.objects.offered().values_list("key", "title", "summary", "source", "object_id")
    for key, title, summary, label, id_ in rows[: int(room) // 2 + 1]:  # no line is under two tokens
        titles[key] = redact(title)
        lines[key] = _line(key, titles[key], redact(summary))
        objects.add((label, id_))
        room -= estimate(f"{lines[key]}\n")
        if room < 0:
            return None
    keys = sorted(lines)  # here, since databases sort Hebrew and punctuation each in their own way
    text = "\n".join(lines[key] for key in keys)
    return _Catalog(text=text, titles={key: titles[key] for key in keys}, objects=frozenset(objects))


def _line(key: str, title: str, summary: str) -> str:
    cells = (one_line(title, MAX_TITLE_CHARS), one_line(summary, MAX_SUMMARY_CHARS))
    return " | ".join((key, *(cell.replace("|", "/") for cell in cells)))
