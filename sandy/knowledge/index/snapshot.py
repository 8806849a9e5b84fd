"""The index at one moment, and how it is searched."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import tantivy

from sandy.core.retrieval.indexed_words import IndexedWords
from sandy.core.retrieval.search_terms import Terms
from sandy_text import hebrew

from .documents import FIELD_BOOSTS, SCHEMA
from .mapped_files import Condition, watch

ARTICLES_KEPT = 128


class UnreadableIndex(OSError):
    pass


@contextmanager
def reading_index() -> Iterator[None]:
    try:
        yield
    except BaseException as problem:
        # tantivy reports a bad file as a ValueError, or panics; the panic's class cannot be imported.
        if isinstance(problem, ValueError) or type(problem).__name__ == "PanicException":
            raise UnreadableIndex(str(problem)) from problem
        raise


@dataclass(frozen=True, kw_only=True)
class Stored:
    key: str
    packed_words: bytes

    @cached_property
    def words(self) -> IndexedWords:
        return IndexedWords.load(self.packed_words)


@dataclass(frozen=True, kw_only=True)
class Match:
    article: Stored
    score: float

    @property
    def key(self) -> str:
        return self.article.key

    @property
    def words(self) -> IndexedWords:
        return self.article.words


class Snapshot:
    """The index at one moment. Later writes, even deleting the folder, leave it as it is."""

    def __init__(
        self, folder: Path, version: int | None, searcher: tantivy.Searcher, *, is_on_disk: bool = True
    ) -> None:
        self.folder, self.version, self._searcher = folder, version, searcher
        self.size = searcher.num_docs
        self.holding = lru_cache(maxsize=10_000)(self._holding)
        self._stored = lru_cache(maxsize=ARTICLES_KEPT)(self._load)
        self._files = watch(folder) if is_on_disk else []
        self._condition = Condition.STORED if is_on_disk else Condition.UNSTORED

    def condition(self) -> Condition:
        """Asks the disk. Nothing may be read from a damaged snapshot."""
        return max([self._condition, *(file.condition() for file in self._files)])

    def give_up(self) -> None:
        self._condition = Condition.DAMAGED

    @reading_index()
    def _holding(self, term: str) -> int:
        """How many articles use a term: in their text, or in their aids where those are more."""
        return max(self._searcher.doc_freq(field, term) for field in ("text", "aids"))

    def knows(self, word: str) -> bool:
        return any(map(self.holding, hebrew.stem_terms(word)))

    @reading_index()
    def words_from(self, start: str) -> list[str]:
        return [term[1:] for term, _ in self._searcher.terms_with_prefix("text", f"={start}")]

    @reading_index()
    def search(self, terms: Terms, limit: int, keys: Collection[str] = ()) -> list[Match]:
        """The best articles by their full text, of all or of those with the given keys."""
        clauses = [
            (tantivy.Occur.Should, tantivy.Query.boost_query(_term(field, term), weight * boost))
            for field, boost in FIELD_BOOSTS.items()
            for term, weight in terms.items()
        ]
        if keys:
            among = tantivy.Query.term_set_query(SCHEMA, "key", list(keys))
            clauses.append((tantivy.Occur.Must, tantivy.Query.const_score_query(among, 0)))
        hits = self._searcher.search(tantivy.Query.boolean_query(clauses), limit, count=False).hits
        return [Match(article=self._stored(at.segment_ord, at.doc), score=score) for score, at in hits]

    def _load(self, segment: int, number: int) -> Stored:
        document = self._searcher.doc(tantivy.DocAddress(segment, number))
        return Stored(key=document["key"][0], packed_words=bytes(document["words"][0]))


@lru_cache(maxsize=10_000)  # a search has hundreds, and most are grams that other searches have too
def _term(field: str, term: str) -> tantivy.Query:
    return tantivy.Query.term_query(SCHEMA, field, term, index_option="freq")
