"""Settles a close call between articles: full text favours long ones, which hold every word somewhere."""

import math
from collections.abc import Mapping
from heapq import nlargest

from .bm25 import Matcher
from .focus import agreement, weight_of
from .indexed_words import IndexedWords

# Each is a share of the best full-text score.
PASSAGE_BONUS = 0.3
ASKS_BONUS = 0.45
NEAREST_ASKS = (0.45, 0.33, 0.22)  # several asks that are near say more than one, which may be luck


def second_look(
    scores: Mapping[str, float], contenders: Mapping[str, IndexedWords], matcher: Matcher, kind: str
) -> dict[str, float]:
    """Adds how well each contender's best passage and nearest asks match. The others keep their standing."""
    best = max(scores.values(), default=0)
    by_passage = {
        key: max([matcher.coverage(each.title), *matcher.coverages(each.passages)]) for key, each in contenders.items()
    }
    by_asks = {key: _nearness_of_asks(each, matcher, kind) for key, each in contenders.items() if each.asks}
    added = dict(scores)
    for bonus, measured in ((PASSAGE_BONUS, by_passage), (ASKS_BONUS, by_asks or by_passage)):
        most = max(measured.values(), default=0)
        for key, score in scores.items():
            added[key] += bonus * (best * measured[key] / most if most and key in measured else score)
    return added


def _nearness_of_asks(article_words: IndexedWords, matcher: Matcher, kind: str) -> float:
    nearness = [
        agreement(kind, ask) * matcher.coverage(ask) / math.sqrt(1 + sum(map(weight_of, ask)))
        for ask in article_words.asks
    ]
    nearest = nlargest(len(NEAREST_ASKS), nearness)
    shares = NEAREST_ASKS[: len(nearest)]
    return sum(share * each for share, each in zip(shares, nearest, strict=True)) / sum(shares)
