"""Where each term stands in long runs of words, so that a search does arithmetic on arrays and reads no text."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

TERMS_KEPT = 2_000

Numbers = NDArray[np.int32]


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
        return len(self._occurrences(term)[0])

    def coverages(self, weights: Mapping[str, float]) -> list[float]:
        sums = np.zeros_like(self._lengths)
        for term, weight in _lightest_first(weights):
            sums[self._occurrences(term)[0]] += weight
        return list(sums.tolist())

    def bm25(self, worths: Mapping[str, float], k1: float, b: float) -> list[float]:
        damping = k1 * (1 - b + b * self._lengths / self._lengths.mean())
        sums = np.zeros_like(self._lengths)
        for term, worth in _lightest_first(worths):
            places, times = self._occurrences(term)
            sums[places] += worth * times / (times + damping[places])
        return list(sums.tolist())

    def _count(self, term: str) -> tuple[Numbers, Numbers]:
        """The runs that hold a term, and how many times each does."""
        packed = b"".join([self._places.get(word, b"") for word in self._words_having(term)])
        times = np.bincount(np.frombuffer(packed, np.int32))
        places = times.nonzero()[0]
        return places.astype(np.int32), times[places].astype(np.int32)


def _lightest_first(weights: Mapping[str, float]) -> list[tuple[str, float]]:
    """Sums of the same weights are then rounded alike, so rounding breaks no tie."""
    return sorted(weights.items(), key=itemgetter(1))
