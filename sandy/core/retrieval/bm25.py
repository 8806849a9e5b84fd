"""BM25 over runs of words, such as the passages of one article."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from sandy_text import hebrew

from .search_terms import Terms
from .word_runs import IndexedRuns, Run

K1 = 1.2


def idf(holding: int, total: int) -> float:
    return math.log(1 + (total - min(holding, total) + 0.5) / (holding + 0.5))


class _Held(dict[str, frozenset[str]]):
    """Which of the wanted terms a word has, worked out the first time that the word is met."""

    def __init__(self, wanted: frozenset[str]) -> None:
        self.wanted = wanted

    def __missing__(self, word: str) -> frozenset[str]:
        held = self[word] = self.wanted.intersection(hebrew.terms(word))
        return held


class Matcher:
    """Finds a search's terms in runs of words."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self._held = _Held(frozenset(terms))

    def found(self, words: Iterable[str]) -> Iterator[str]:
        """The search's terms among `words`, once for each occurrence."""
        return chain.from_iterable(filter(None, map(self._held.__getitem__, words)))

    def coverage(self, words: Iterable[str]) -> float:
        """The weight of the terms that occur at all."""
        return math.fsum(map(self.terms.__getitem__, set(self.found(words))))

    def coverages(self, runs: Sequence[Run]) -> list[float]:
        return runs.terms.coverages(self.terms) if isinstance(runs, IndexedRuns) else list(map(self.coverage, runs))

    def bm25(self, runs: Sequence[Run], b: float = 0.5) -> list[float]:
        """Each run's score, where a term is worth more the fewer of these runs hold it."""
        if isinstance(runs, IndexedRuns):
            worths = {term: self._worth(term, runs.terms.holding(term), len(runs)) for term in self.terms}
            return runs.terms.bm25(worths, K1, b)
        counts = [Counter(self.found(run)) for run in runs]
        holding = Counter(chain.from_iterable(counts))
        worth = {term: self._worth(term, held, len(runs)) for term, held in holding.items()}
        mean_length = sum(map(len, runs)) / max(len(runs), 1) or 1
        damping = [K1 * (1 - b + b * len(run) / mean_length) for run in runs]
        # fsum, because the order of a set's terms differs between processes and must not break a tie.
        return [
            math.fsum([worth[term] * times / (times + damp) for term, times in count.items()])
            for count, damp in zip(counts, damping, strict=True)
        ]

    def _worth(self, term: str, holding: int, runs: int) -> float:
        return self.terms[term] * idf(holding, runs) * (K1 + 1)
