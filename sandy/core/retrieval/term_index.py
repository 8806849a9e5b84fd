"""Where each term stands in long runs of words, so that a search does arithmetic on arrays and reads no text."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

TERMS_KEPT = 2_000

Numbers = NDArray[np.int32]
Weights = NDArray[np.float64]


class TermIndex:
    def __init__(self, runs: Sequence[Sequence[str]], words_having: Callable[[str], Sequence[str]]) -> None:
        places = defaultdict(list)
        for at, run in enumerate(runs):
            for word in run:
                places[word].append(at)
        self._places = {word: np.array(found, np.int32).tobytes() for word, found in places.items()}
        self._words_having = words_having
        self._lengths = np.array([len(run) for run in runs], np.float64)
        self._occurrences = lru_cache(maxsize=TERMS_KEPT)(self._count)

    def holding(self, term: str) -> int:
        return int(self._occurrences(term).shape[1])

    def coverages(self, weights: Mapping[str, float]) -> list[float]:
        places, _, weight = self._matches(weights)
        return self._sum_by_run(places, weight)

    def bm25(self, worths: Mapping[str, float], k1: float, b: float) -> list[float]:
        damping = k1 * (1 - b + b * self._lengths / self._lengths.mean())
        places, times, worth = self._matches(worths)
        return self._sum_by_run(places, worth * times / (times + damping[places]))

    def _matches(self, weights: Mapping[str, float]) -> tuple[Numbers, Numbers, Weights]:
        """For each term in each run that holds it: the run, the times that it does, and the term's weight."""
        terms = sorted(weights, key=weights.__getitem__)  # equal sums are then rounded alike, and stay tied
        found = [self._occurrences(term) for term in terms]
        places, times = np.concatenate([np.empty((2, 0), np.int32), *found], axis=1)
        return places, times, np.repeat([weights[term] for term in terms], [each.shape[1] for each in found])

    def _sum_by_run(self, places: Numbers, values: Weights) -> list[float]:
        return list(np.bincount(places, values, len(self._lengths)).astype(np.float64).tolist())

    def _count(self, term: str) -> Numbers:
        """Two rows: the runs that hold a term, and how many times each does."""
        packed = b"".join([self._places.get(word, b"") for word in self._words_having(term)])
        times = np.bincount(np.frombuffer(packed, np.int32))
        places = times.nonzero()[0]
        return np.array([places, times[places]], np.int32)
