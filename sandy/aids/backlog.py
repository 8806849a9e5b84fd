"""Which articles have no aids for their present text, and what writing them would cost."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import Exists, F, OuterRef, Q, Subquery
from django.utils import timezone

from sandy.core import tokens
from sandy.core.money import Usage, bill
from sandy.llm.availability import usable_model
from sandy.llm.estimates import HEBREW_CHARS_PER_TOKEN, THINKING_SHARE
from sandy.models import AidAttempt, AidSet, Config, Entry
from sandy.models.knowledge import EntryQuerySet
from sandy.providers import retirement
from sandy.providers.base import ModelSpec
from sandy.providers.catalog import DEMO

from .aid_request import request_for
from .excerpt import LONG_ARTICLE_CHARS, MAX_ASKED_SECTIONS, MAX_SHOWN_CHARS, Excerpt

TOOL_FRAMING_TOKENS = 400
LIKELY_ARTICLE_TOKENS = 350
LIKELY_SECTION_TOKENS = 120
LIKELY_SECTION_CHARS = 800

_WRITTEN = Exists(AidSet.objects.filter(text_digest=OuterRef("text_digest")))
_ATTEMPT = AidAttempt.objects.filter(text_digest=OuterRef("text_digest"))
_GIVEN_UP = Exists(_ATTEMPT.filter(paid_calls__gte=AidAttempt.MOST_PAID_CALLS))
_IN_USE_OR_JUST_WRITTEN = Q(in_use=True) | Q(text_digest=OuterRef("text_digest"))

AIDED = Q(Exists(AidSet.objects.filter(_IN_USE_OR_JUST_WRITTEN, entry=OuterRef("pk"), empty=False)))
WAITING = Q(~_WRITTEN, ~_GIVEN_UP) & ~Q(text_digest="")
FAILED = Q(~_WRITTEN, _GIVEN_UP)


class NoWriter(StrEnum):
    """Why the chosen model cannot write aids."""

    NO_KEY = "no_key"
    DEMO = "demo"
    NO_PRICE = "no_price"
    RETIRED = "retired"


@dataclass(frozen=True)
class Text:
    """An article as the backlog saw it."""

    entry_id: int
    key: str
    digest: str


def writer(config: Config) -> ModelSpec | NoWriter:
    model = usable_model(config.model)
    if model is None:
        return NoWriter.NO_KEY
    if model.vendor == DEMO:
        return NoWriter.DEMO
    if retirement.has_come(model.retires_on):
        return NoWriter.RETIRED
    return model if model.prices else NoWriter.NO_PRICE


def waiting() -> EntryQuerySet:
    return Entry.objects.offered().filter(WAITING)


def in_order(*, only_due: bool) -> list[Text]:
    """Texts that have failed come last, so that none blocks the rest. Short ones come first: a dollar buys more."""
    entries = waiting().annotate(retry_at=Subquery(_ATTEMPT.values("retry_at")))
    if only_due:
        entries = entries.filter(Q(retry_at=None) | Q(retry_at__lte=timezone.now()))
    ordered = entries.order_by(F("retry_at").asc(nulls_first=True), "text_chars", "pk")
    return [Text(*row) for row in ordered.values_list("pk", "key", "text_digest")]


def likely_cost(model: ModelSpec, lengths: Iterable[int]) -> int | None:
    """Nanodollars, for articles of these lengths in characters. None when the model has no price."""
    if model.prices is None:
        return None
    bare = request_for(model, Excerpt(title="", text="", headings={}))
    opening = sum(map(tokens.estimate, bare.texts())) + TOOL_FRAMING_TOKENS
    prompt = output = 0.0
    for length in lengths:
        sections = min(length // LIKELY_SECTION_CHARS, MAX_ASKED_SECTIONS) if length > LONG_ARTICLE_CHARS else 0
        prompt += opening + min(length, MAX_SHOWN_CHARS) / HEBREW_CHARS_PER_TOKEN
        output += LIKELY_ARTICLE_TOKENS + sections * LIKELY_SECTION_TOKENS + model.thinking_tokens * THINKING_SHARE
    return bill(Usage(input=round(prompt), output=round(output)), model.prices).total
