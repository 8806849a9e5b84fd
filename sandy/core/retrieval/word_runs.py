"""Runs of words that are searched again and again. Long ones are looked up by term instead of being read through."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from sandy_text import hebrew

LONG_WORDS = 10_000  # fewer are read through in a few milliseconds

Run = Sequence[str]


class TermWords:
    """Which words of a text have each term. Every way of cutting that text into runs can share it."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs

    def having(self, term: str) -> Sequence[str]:
        return self._by_term.get(term, ())

    @cached_property
    def _by_term(self) -> dict[str, list[str]]:
        by_term = defaultdict(list)
        for word in set(chain.from_iterable(self._runs)):
            for term in hebrew.terms(word):
                by_term[term].append(word)
        return by_term


class IndexedRuns(tuple[Run, ...]):
    """Like any sequence of runs, but it knows where each term is."""

    def __new__(cls, runs: Sequence[Run], term_words: TermWords) -> "IndexedRuns":
        return super().__new__(cls, runs)

    def __init__(self, runs: Sequence[Run], term_words: TermWords) -> None:
        from .term_index import TermIndex  # here, since most sites never need NumPy in memory

        self.terms = TermIndex(runs, term_words.having)


def searchable(runs: Iterable[Run], term_words: TermWords | None = None) -> Sequence[Run]:
    """The runs, indexed if they are long. `term_words` must cover all of their words."""
    every_run = tuple(runs)
    if sum(map(len, every_run)) < LONG_WORDS:
        return every_run
    return IndexedRuns(every_run, term_words or TermWords(every_run))
