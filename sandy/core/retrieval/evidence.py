"""How well an article accounts for a question, word by word."""

import math
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from heapq import nlargest

from sandy_text import hebrew

from .bm25 import Matcher
from .focus import weight_of
from .indexed_words import IndexedWords
from .search_terms import Concept, weighted_terms
from .synonyms import Words
from .vocabulary import VAGUE_WORDS
from .word_runs import Run

UNSEEN_ARTICLES = 20
RUNS_LOOKED_AT = 15
ASKS_LOOKED_AT = 5
SIMILAR_SHARE = 0.8
ROOT_SHARE, MOST_BY_ROOT = 0.45, 0.75
TITLE_SHARE = 0.8  # a passage need not repeat what the title has said
BACKGROUND_HIT, BACKGROUND_MISS = 0.7, 0.3  # an article need not mention a visitor's circumstances


@dataclass(frozen=True, kw_only=True)
class Evidence:
    together: float = 0  # the share of the question that one passage or ask holds, with the title
    amount: float = 0  # the same, counted in rare words: eight meet by chance far less easily than two
    named: float = 0  # the share of the title, or of one ask, that the question says
    about: float = 0  # the share of the question that the title and the summary hold
    has_many_asks: bool = False


class Weigher:
    """Weighs articles against one question. `holding` counts the site's `articles` that have a term."""

    def __init__(self, concepts: Sequence[Concept], holding: Callable[[str], int], articles: int) -> None:
        self._concepts, self._holding, self._articles = concepts, holding, articles
        self._weights = [concept.weight * self._rarity(concept.word) for concept in concepts]
        own = [word for concept in concepts for phrase in ((concept.word,), *concept.same) for word in phrase]
        similar = [word for concept in concepts for phrase in concept.similar for word in phrase]
        self._own_terms = weighted_terms(own)
        self._matcher = Matcher({term: 0.5 for word in similar for term in hebrew.stem_terms(word)} | self._own_terms)

    def evidence(self, article: IndexedWords) -> Evidence:
        names_a_subject = any(concept.word not in VAGUE_WORDS for concept in self._concepts)
        if not names_a_subject or self._lacks_its_code(article):
            return Evidence()
        in_head = self.presences([*article.title, *article.about])
        asks = self._nearest(article.asks, ASKS_LOOKED_AT)
        places = [in_head]
        for run in (*asks, *self._nearest(article.passages, RUNS_LOOKED_AT)):
            pairs = zip(self.presences(run), in_head, strict=True)
            places.append([max(here, TITLE_SHARE * in_title) for here, in_title in pairs])
        if max(map(max, places)) < SIMILAR_SHARE:  # scraps of words meet in any text
            return Evidence()
        together, amount = max(map(self._share, places))
        named = max(map(self._said_share, [article.title, *asks]))
        return Evidence(
            together=together,
            amount=amount,
            named=named,
            about=self._share(in_head)[0],
            has_many_asks=len(asks) == ASKS_LOOKED_AT,
        )

    def _rarity(self, word: str) -> float:
        """From 0 to 1. Like IDF, as if the site had some more articles, so that on a tiny site words weigh alike."""
        holding = min(max(map(self._holding, hebrew.stem_terms(word))), self._articles)
        size = self._articles + UNSEEN_ARTICLES
        return math.log(1 + size / (holding + 2)) / math.log(1 + size / 2)

    def _lacks_its_code(self, article: IndexedWords) -> bool:
        """The page of E14 says nothing of F14. A code in the background matters only to a page about its like."""
        codes = [concept for concept in self._concepts if concept.is_code]
        if not codes:
            return False
        words = article.every_word
        if any(words.issuperset(phrase) for code in codes for phrase in ((code.word,), *code.same)):
            return False
        shapes = {_shape(word) for word in words if not hebrew.is_hebrew(word)}
        return any(not code.in_background or _shape(code.word) in shapes for code in codes)

    def _nearest(self, runs: Sequence[Run], count: int) -> list[Run]:
        coverages = self._matcher.coverages(runs)
        return [runs[at] for at in nlargest(count, range(len(runs)), key=coverages.__getitem__)]

    def presences(self, run: Run) -> list[float]:
        """For each concept, from 0 to 1: how fully these words hold it."""
        found = set(self._matcher.found(run))
        return [_concept_presence(concept, found) for concept in self._concepts]

    def _share(self, presences: Sequence[float]) -> tuple[float, float]:
        """How much of the question is present: as a share of it, and in rare words."""
        held = missed = 0.0
        for concept, weight, presence in zip(self._concepts, self._weights, presences, strict=True):
            held += weight * presence * (BACKGROUND_HIT if concept.in_background else 1)
            missed += weight * (1 - presence) * (BACKGROUND_MISS if concept.in_background else 1)
        return held / (held + missed), held

    def _said_share(self, name: Run) -> float:
        weights = {word: weight_of(word) * self._rarity(word) for word in name if weight_of(word)}
        said = sum(weight * _presence(word, self._own_terms) for word, weight in weights.items())
        return said / sum(weights.values()) if weights else 0


def _shape(word: str) -> str:
    return re.sub(r"\d", "0", re.sub("[a-z]", "a", word))


def _concept_presence(concept: Concept, found: Collection[str]) -> float:
    if any(_holds(phrase, found) for phrase in concept.same):
        return 1
    similar = SIMILAR_SHARE * any(_holds(phrase, found) for phrase in concept.similar)
    return max(_presence(concept.word, found), similar)


def _holds(phrase: Words, found: Collection[str]) -> bool:
    return all(any(term in found for term in hebrew.stem_terms(word)) for word in phrase)


def _presence(word: str, found: Collection[str]) -> float:
    grams = hebrew.grams(word)
    share = sum(gram in found for gram in grams) / len(grams)
    if _holds((word,), found):
        return min(0.8 + 0.3 * share, 1)
    by_grams = max(share - 0.3, 0) / 0.7  # any text holds a gram or two
    if any(term in found for term in hebrew.root_terms(word)):
        return min(ROOT_SHARE + by_grams, MOST_BY_ROOT)
    return by_grams
