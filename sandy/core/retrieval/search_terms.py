"""From a question in its conversation to weighted search terms."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sandy_text import hebrew

from .focus import Message, agreement, kind_of, read_message, weight_of
from .synonyms import Words, synonyms_in
from .thesaurus import THESAURUS
from .typos import Lexicon, on_intended_layout, respelled
from .vocabulary import ASKS_FOR_A_FIGURE, BACK_REFERENCES, COMMON_SYNONYMS, CONTINUATIONS, NAMES_A_NUMBER

MAX_CHARS = 2000
MAX_WORDS = 40
MAX_OTHER_WORDS = 40
GRAMS_WORTH = 2.6
STEMS_WORTH = 2.1
ROOTS_WORTH = 1.0
DENIAL_WORTH = 3.0
CODE_WEIGHT = 2
BACKGROUND_WEIGHT = 0.45
SYNONYM_WEIGHT = 0.7  # the editors' own, and a mended spelling
THESAURUS_WEIGHT = 0.5  # shared among a group's words, since most of them do not fit this question
FOLLOW_UP_WEIGHT = 0.6  # of the earlier question, when this one leans on it
EARLIER_WEIGHT = 0.15  # and when it does not
CONTEXT_WORDS = 4

Terms = Mapping[str, float]

_CODE = re.compile(r"[a-z]\d+|[a-z]{2,4}\d{2,}[a-z]?")


@dataclass(kw_only=True)
class Concept:
    """A content word of the question, with the other ways in which an article may say it."""

    word: str
    weight: float
    in_background: bool = False
    is_code: bool = False  # such as E14, or the number of an error: only itself will do
    same: list[Words] = field(default_factory=list)
    similar: list[Words] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Search:
    concepts: tuple[Concept, ...]  # of the question
    added: tuple[Concept, ...]  # of a model's own search words
    own: Terms  # of both
    context: Terms  # of earlier questions
    follows_up: bool
    kind: str  # how, when, why and so on, if the question says
    asks_for_a_figure: bool

    @property
    def terms(self) -> Terms:
        return {**self.context, **self.own}

    @cached_property
    def words(self) -> Words:
        return tuple(concept.word for concept in self.concepts)

    def share_of(self, words: Sequence[str]) -> float:
        """How much of `words` is this very question, whole and in order, function words aside. 0 if it is not there."""
        asked = self.words
        if not 2 <= len(asked) <= len(words) or all(map(hebrew.stems(asked[0]).isdisjoint, map(hebrew.stems, words))):
            return 0  # as for nearly every heading, of which an article may have thousands
        said = [hebrew.stems(word) for word in words if weight_of(word)]
        is_there = any(
            all(not said[start + at].isdisjoint(hebrew.stems(word)) for at, word in enumerate(asked))
            for start in range(len(said) - len(asked) + 1)
        )
        return len(asked) / len(said) if is_there and agreement(self.kind, words) >= 1 else 0


def weighted_terms(words: Iterable[str], weight: float = 1.0) -> dict[str, float]:
    return _terms(dict.fromkeys(words, weight))


def build_search(
    question: str,
    *,
    words: str = "",
    earlier: Sequence[str] = (),
    synonyms: tuple[str, ...] = (),
    lexicon: Lexicon | None = None,
) -> Search:
    """`words` are a model's own search words. With the site's `lexicon`, slips of the keyboard are mended."""

    def read(text: str) -> Message:
        text = text[:MAX_CHARS]
        return read_message(on_intended_layout(text, lexicon) if lexicon else text)

    message = read(question)
    concepts = _concepts(message, synonyms, lexicon)
    added = _concepts(Message(tuple(hebrew.search_words(words[:MAX_CHARS])), frozenset()), synonyms, None)
    follows_up = bool(earlier) and _leans_on_context(message.words)
    context: dict[str, float] = {}
    for previous in reversed(earlier[-3:]):
        said = read(previous)
        content = _content(said)[: MAX_WORDS // 2]
        # However long the earlier question was, it must not drown this one.
        weight = (FOLLOW_UP_WEIGHT if follows_up else EARLIER_WEIGHT) * min(1, CONTEXT_WORDS / max(len(content), 1))
        context = _terms({word: weight * weight_of(word) for word in content}) | context
        if not _leans_on_context(said.words):
            break  # this question opened the topic
    return Search(
        concepts=concepts,
        added=added,
        own=_terms(_word_weights((*concepts, *added))) | _denials(message),
        context=context,
        follows_up=follows_up,
        kind=kind_of(word for word in message.words if word not in message.background),
        asks_for_a_figure=not ASKS_FOR_A_FIGURE.isdisjoint(set(message.words) - message.background),
    )


def _content(message: Message) -> list[str]:
    """What is asked comes first, so that a long story cannot crowd it out."""
    content = [word for word in dict.fromkeys(message.words) if weight_of(word)]
    return sorted(content, key=lambda word: word in message.background)[:MAX_WORDS]


def _concepts(message: Message, synonyms: tuple[str, ...], lexicon: Lexicon | None) -> tuple[Concept, ...]:
    codes = _codes(message.words)
    concepts = {
        word: Concept(
            word=word, weight=weight_of(word), in_background=word in message.background, is_code=word in codes
        )
        for word in _content(message)
    }
    mended = respelled(message.words, lexicon) if lexicon else list(message.words)
    for typed, meant in zip(message.words, mended, strict=True):
        if typed != meant and typed in concepts:
            concepts[typed].same.append((meant,))
    for groups, is_exact in (((*synonyms, *COMMON_SYNONYMS), True), (THESAURUS, False)):
        for synonym in synonyms_in(mended, groups):
            others = [content for other in synonym.others if (content := tuple(filter(weight_of, other)))]
            for concept in filter(None, (concepts.get(message.words[at]) for at in synonym.span)):
                known = concept.same if is_exact else concept.similar
                known += [other for other in others if other not in known]
    for concept in concepts.values():
        if concept.is_code and not concept.in_background:
            concept.weight = CODE_WEIGHT
    return tuple(concepts.values())


def _codes(words: Sequence[str]) -> set[str]:
    codes = set(filter(_CODE.fullmatch, words))
    for at, word in enumerate(words):
        before = [
            form for other in words[max(at - 2, 0) : at] if other != "מספר" for form in hebrew.without_prefixes(other)
        ]
        if word.isdecimal() and len(word) >= 3 and not NAMES_A_NUMBER.isdisjoint(before):
            codes.add(word)
    return codes


def _word_weights(concepts: Sequence[Concept]) -> dict[str, float]:
    own: dict[str, float] = {}
    others: dict[str, float] = {}
    for concept in concepts:
        weight = concept.weight * (BACKGROUND_WEIGHT if concept.in_background else 1)
        own[concept.word] = max(own.get(concept.word, 0), weight)
        similar_share = THESAURUS_WEIGHT / math.sqrt(len(concept.similar) or 1)
        for phrases, share in ((concept.same, SYNONYM_WEIGHT), (concept.similar, similar_share)):
            for phrase in phrases:
                for word in phrase:
                    others[word] = max(others.get(word, 0), weight * share / math.sqrt(len(phrase)))
    strongest = sorted(others, key=lambda word: -others[word])[:MAX_OTHER_WORDS]
    return {word: others[word] for word in strongest} | own


def _terms(word_weights: Mapping[str, float]) -> dict[str, float]:
    """A long word has more grams than a short one but says little more, so each of them counts for less."""
    weights: dict[str, float] = {}
    for word, weight in word_weights.items():
        kinds = (
            (hebrew.grams(word), GRAMS_WORTH),
            (hebrew.stem_terms(word), STEMS_WORTH),
            (hebrew.root_terms(word), ROOTS_WORTH),
        )
        for terms, worth in kinds:
            for term in terms:
                weights[term] = max(weights.get(term, 0), weight * worth / math.sqrt(len(terms)))
    return weights


def _denials(message: Message) -> dict[str, float]:
    denied = [hebrew.terms(word) for word in hebrew.negated(message.words) if weight_of(word.removeprefix(hebrew.NOT))]
    return {term: DENIAL_WORTH / math.sqrt(len(terms)) for terms in denied[:MAX_WORDS] for term in terms}


def _leans_on_context(words: Sequence[str]) -> bool:
    size = sum(map(weight_of, set(words)))
    if size < 2:
        return True
    opens_with_and = words[0] in CONTINUATIONS or words[0].startswith(("וב", "ול", "וה", "וכש", "ומ"))
    return (opens_with_and and size <= 4) or (size <= 3 and not BACK_REFERENCES.isdisjoint(words))
