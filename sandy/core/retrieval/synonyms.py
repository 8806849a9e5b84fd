"""Finds, in a question's words, the phrases that have other names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from sandy_text import hebrew

Words = tuple[str, ...]

_OTHER_SEPARATOR = re.compile(r"[;=|\t،]|\s[-–—/]\s")


@dataclass(frozen=True)
class Synonym:
    span: range  # of the question's words
    others: tuple[Words, ...]


def synonyms_in(words: Sequence[str], groups: tuple[str, ...]) -> Iterator[Synonym]:
    """Each group is a line of phrases with commas between them."""
    by_stem = _phrases_by_stem(groups)
    for at, word in enumerate(words):
        candidates = dict.fromkeys(entry for stem in sorted(hebrew.stems(word)) for entry in by_stem.get(stem, ()))
        for phrase, group in candidates:
            said = words[at : at + len(phrase)]
            if len(said) == len(phrase) and all(map(_is_form_of, said, phrase)):
                yield Synonym(range(at, at + len(phrase)), tuple(other for other in group if other != phrase))


def is_malformed(line: str) -> bool:
    """It names fewer than two phrases, or parts them by something that is not a comma."""
    return len(set(_phrases(line))) < 2 or bool(_OTHER_SEPARATOR.search(line))


def _phrases(line: str) -> tuple[Words, ...]:
    return tuple(phrase for part in line.split(",") if (phrase := tuple(hebrew.search_words(part))))


def _is_form_of(word: str, base: str) -> bool:
    forms = hebrew.without_prefixes(word)
    if len(base) < 4 or len(hebrew.skeleton(base)) < 3:
        return any(form in (base, f"{base}ימ", f"{base}ות") for form in forms)
    # A shorter spelling counts only with no prefix cut from it: בעלת is not ב and עלות.
    forms = [form for form in forms if form == word or len(form) >= len(base)]
    return any(form[0] == base[0] and hebrew.skeleton(form) == hebrew.skeleton(base) for form in forms)


@lru_cache(maxsize=8)
def _phrases_by_stem(lines: tuple[str, ...]) -> dict[str, list[tuple[Words, tuple[Words, ...]]]]:
    by_stem: dict[str, list[tuple[Words, tuple[Words, ...]]]] = {}
    for line in lines:
        group = _phrases(line)
        for phrase in group:
            for stem in hebrew.stems(phrase[0]):
                by_stem.setdefault(stem, []).append((phrase, group))
    return by_stem
