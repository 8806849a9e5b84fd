"""The two kinds of item, their criteria and their saved weights. The caller checks `Kind.permission`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext_lazy as _

from sandy.core import scoring
from sandy.core.scoring import BadInput, Criterion, Excluded, Ranking, Values
from sandy.models import Weights
from sandy.type_aliases import LazyText

from . import article_items, topic_items
from .item import EXCHANGE_FIELDS, Item, Record


class Measure(NamedTuple):
    """A field that a kind is ranked by. More of it always means more urgent."""

    weight: int  # the default
    label: LazyText
    upper: float | None = None  # by default, the highest value among the candidates
    period: LazyText = ""  # what the figure covers


@dataclass(frozen=True)
class Board:
    """A kind's items at one moment, and its criteria with the saved weights."""

    items: dict[str, Item]
    criteria: tuple[Criterion, ...]

    @property
    def candidates(self) -> dict[str, Values]:
        """The fields of the items that take part in the ranking, by id: what `core.sensitivity` is given."""
        return {item.id: item.fields for item in self.items.values() if not item.left_out}

    def item(self, item_id: str) -> Item:
        if item_id not in self.items:
            raise BadInput(f"No item has the id {item_id!r:.80}.")
        return self.items[item_id]

    def ranking(self, criteria: Sequence[Criterion] | None = None) -> Ranking:
        """Every item is either ranked or excluded, those that are `left_out` among the latter."""
        found = scoring.rank(self.candidates, self.criteria if criteria is None else criteria)
        left_out = (Excluded(item.id, item.left_out) for item in self.items.values() if item.left_out)
        return Ranking(found.ranked, (*found.excluded, *left_out))


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: str
    permission: str  # lets a person see these items and their records
    measures: Mapping[str, Measure]  # by criterion; `label` is in the active language
    period: LazyText = ""  # of its figures, unless one names another
    fields: Mapping[str, str]  # every key of `Item.fields`, and what it means
    record_fields: Mapping[str, str]  # likewise for a record
    items: Callable[[], list[Item]]
    records: Callable[[str], list[Record]]  # of one id, newest first; an unknown id is `BadInput`

    def weights(self) -> dict[str, float]:
        saved = Weights.objects.filter(kind=self.name).values_list("by_criterion", flat=True).first() or {}
        return {name: saved.get(name, measure.weight) for name, measure in self.measures.items()}

    def save_weights(self, weights: Mapping[str, float]) -> None:
        criteria = scoring.reweighted(self.board([]).criteria, weights)
        scoring.total_weight(criteria)
        by_criterion = {each.name: each.weight for each in criteria}
        Weights.objects.update_or_create(kind=self.name, defaults={"by_criterion": by_criterion})

    def board(self, items: list[Item] | None = None) -> Board:
        items = self.items() if items is None else items
        criteria = []
        for name, weight in self.weights().items():
            highest = max((item.fields[name] or 0 for item in items if not item.left_out), default=0)
            usual_upper = highest if highest > 0 else 1
            criteria.append(Criterion(name, weight, 0, self.measures[name].upper or usual_upper))
        return Board({item.id: item for item in items}, tuple(criteria))


ALL_TIME = _("all time")
RECENT_READS = _("the last 90 days")  # `article_items.PERIOD`

TOPICS = Kind(
    name="topics",
    permission="sandy.view_topic",
    measures={
        "visitors": Measure(35, _("Distinct visitors"), period=ALL_TIME),
        "growth": Measure(20, _("Weekly growth"), period=_("the last 7 days, less the 7 before")),
        "handoffs": Measure(30, _("Hand-offs to support"), period=ALL_TIME),
        "down_votes": Measure(15, _("Votes against"), period=ALL_TIME),
    },
    period=ALL_TIME,
    fields=topic_items.FIELDS,
    record_fields=topic_items.RECORD_FIELDS,
    items=topic_items.items,
    records=topic_items.records,
)
ARTICLES = Kind(
    name="articles",
    permission="sandy.view_entry",
    measures={
        "unanswered_reads": Measure(45, _("Reads left unanswered"), period=RECENT_READS),
        "down_votes": Measure(30, _("Votes against"), period=RECENT_READS),
        "cost_per_read_usd": Measure(10, _("Cost of a read"), period=RECENT_READS),
        "age_days": Measure(15, _("Days since the last update"), period=_("as of today"), upper=730),
    },
    period=RECENT_READS,
    fields=article_items.FIELDS,
    record_fields=EXCHANGE_FIELDS,
    items=article_items.items,
    records=article_items.records,
)
KINDS = {kind.name: kind for kind in (TOPICS, ARTICLES)}
