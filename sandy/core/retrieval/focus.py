"""Finds the question in a message: pleasantries go, and background is told apart from what is asked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sandy.core.guards.intent import without_pleasantries
from sandy.core.guards.masking.details import PLACEHOLDERS
from sandy_text import hebrew
from sandy_text.filler import UNSEARCHED

from .vocabulary import KIND_OF_QUESTION, LIGHT_WORDS, QUESTION_WORDS

LIGHT_WEIGHT = 0.4
OTHER_KIND_SHARE = 0.75
ENOUGH_TO_STAND_ALONE = 2  # content words. "מה עושים?" asks about all that came before it

_SENTENCE = re.compile(r".+?(?:[?!\n]+|\.+(?!\S)|$)", re.DOTALL)
_WISH_OR_DENIAL = frozenset(hebrew.words("רוצה רוצים צריך צריכה צריכים מנסה מנסים מעוניין מעוניינת לא ולא אין ואין"))
_MASKED = re.compile("|".join(map(re.escape, PLACEHOLDERS)))


@dataclass(frozen=True)
class Message:
    words: tuple[str, ...]  # in order, function words included
    background: frozenset[str]  # those that stand only outside what is asked


def weight_of(word: str) -> float:
    """How much a word says of the subject, before its rarity on the site is known."""
    if word in UNSEARCHED or word.startswith(hebrew.NOT) or (len(word) == 1 and not word.isdecimal()):
        return 0
    return LIGHT_WEIGHT if word in LIGHT_WORDS or word.removeprefix("ו") in LIGHT_WORDS else 1


def kind_of(words: Iterable[str]) -> str:
    """Whether these words ask how, when, why and so on; blank if they do not say."""
    return next(filter(None, (KIND_OF_QUESTION.get(word.removeprefix("ו")) for word in words)), "")


def agreement(kind: str, words: Iterable[str]) -> float:
    """How far a question of this kind is like another, apart from its subject. "When" does not answer "how"."""
    other = kind_of(words)
    return OTHER_KIND_SHARE if kind and other and kind != other else 1


def read_message(text: str) -> Message:
    parts = list(_parts(_MASKED.sub(" ", text)))
    words = tuple(word for part, _ in parts for word in part)
    asked = {word for part, is_asked in parts if is_asked for word in part}
    # Who the visitor is says less of the subject than a story of what happened, so a single word may stand against it.
    tells_a_story = any(
        any(map(weight_of, part)) and not _is_introduction(part) for part, is_asked in parts if not is_asked
    )
    if sum(map(weight_of, asked)) < (ENOUGH_TO_STAND_ALONE if tells_a_story else 1):
        return Message(words, frozenset())
    return Message(words, frozenset(words) - asked)


def _is_introduction(words: Sequence[str]) -> bool:
    """Such as "אני בעלת חנות": it opens with the speaker, and has no wish, no denial and nothing that they did."""
    is_about_an_event = any(word in _WISH_OR_DENIAL or word.endswith("תי") for word in words)
    return words[0] in ("אני", "אנחנו", "שמי", "קוראימ") and not is_about_an_event


def _parts(text: str) -> Iterator[tuple[Sequence[str], bool]]:
    """Runs of words, and whether each asks something."""
    for sentence in _SENTENCE.findall(text):
        words = without_pleasantries(hebrew.search_words(sentence))
        opening = next((at for at, word in enumerate(words) if word.removeprefix("ו") in QUESTION_WORDS), None)
        if opening is None:
            yield words, "?" in sentence
        elif _is_about_the_speaker(words[:opening]):  # many run their background into the question
            yield words[:opening], False
            yield words[opening:], True
        else:
            yield words, True


def _is_about_the_speaker(words: Sequence[str]) -> bool:
    """Otherwise the words before a question word are its subject, as in "דמי אבטלה לכמה זמן"."""
    return any(word in ("אני", "אנחנו", "לי", "לנו", "שמי") or word.endswith("תי") for word in words)
