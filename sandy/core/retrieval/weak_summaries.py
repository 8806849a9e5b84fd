"""Summaries that do not help a model choose an article."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain

from sandy_text import hebrew

FEWEST_WORDS = 4
FEWEST_NEW_WORDS = 2
ALIKE = 0.75  # shared words, as a share of the words of both
NEIGHBOURS = 20  # compared for each rare word, which keeps the work linear on any site
SKETCH_BITS = 60


def is_weak(title: str, summary: str) -> bool:
    """Too short, or the title again."""
    words = hebrew.words(summary)
    return len(words) < FEWEST_WORDS or len(set(words).difference(hebrew.words(title))) < FEWEST_NEW_WORDS


def twins(summaries: Mapping[str, str]) -> dict[str, str]:
    """For each summary that is nearly the same as another, the key of one such other."""
    words = {key: frozenset(hebrew.words(summary)) for key, summary in summaries.items()}
    frequency = Counter(word for own in words.values() for word in own)
    rank = {word: at for at, word in enumerate(sorted(frequency, key=lambda word: (frequency[word], word)))}
    bits = {word: 1 << at % SKETCH_BITS for word, at in rank.items()}
    holders: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
    found: dict[str, str] = {}
    for key, own in words.items():
        # Two sets that are this alike must share one of the rarest few words of each.
        rarest = sorted(own, key=rank.__getitem__)[: len(own) - math.ceil(ALIKE * len(own)) + 1]
        # Two sketches differ by no more bits than their sets do by words, and are far quicker to compare.
        sketch, most_apart = sum({bits[word] for word in own}), math.ceil(len(own) * (1 - ALIKE) / ALIKE)
        neighbours = chain.from_iterable(holders[word][-NEIGHBOURS:] for word in rarest)
        for other in [other for other, theirs in neighbours if (sketch ^ theirs).bit_count() <= most_apart]:
            if (key not in found or other not in found) and _alike(own, words[other]):
                found.setdefault(key, other)
                found.setdefault(other, key)
        holder = (key, sketch)
        for word in rarest:
            holders[word].append(holder)
    return found


def _alike(one: frozenset[str], other: frozenset[str]) -> bool:
    shared = len(one & other)
    return shared >= ALIKE * (len(one) + len(other) - shared)
