"""The tools that find items and read their figures."""

from dataclasses import asdict
from typing import Annotated, Literal

from pydantic import Field, WithJsonSchema

from sandy.analyst.desk import Arguments, Desk
from sandy.core import analytics
from sandy.core.retrieval.names import Candidate, Names
from sandy.core.scoring import require_known
from sandy.insights.items import KINDS, Item, Kind
from sandy.providers.base import Json
from sandy_text import hebrew

KindName = Literal["topics", "articles"]
Limit = Annotated[int, Field(ge=1, le=10)]

MOST_CANDIDATES = 5
MIN_CONFIDENCE = 0.65
HOLDS_EVERY_WORD = 0.9  # staff name a topic by a word or two, and a title is a whole question
HOLDS_EVERY_STEM = 0.8  # unrelated words can share a stem, so this alone never decides


class _Condition(Arguments):
    field: str
    op: Literal["eq", "ne", "gt", "gte", "lt", "lte", "contains"]
    value: float | str


# Spelled out in place, since not every vendor follows a `$ref`.
Where = Annotated[list[_Condition], WithJsonSchema({"type": "array", "items": _Condition.model_json_schema()})]


class ResolveEntity(Arguments):
    """Finds the id of a topic or an article from its name. Give only the name's own words. If the name fits several,
    the turn ends and the staff member is asked which was meant."""

    name: str
    kind: KindName | None = None


def resolve_entity(desk: Desk, given: ResolveEntity) -> Json:
    visible = [kind for kind in KINDS.values() if desk.inquiry.may(kind.permission)] or KINDS.values()
    kinds = [KINDS[given.kind]] if given.kind else visible
    items = {item.id: item for kind in kinds for item in desk.board(kind).items.values()}
    candidates = _candidates(desk, given.name.strip(), items)
    chosen = [each.key for each in candidates if f"[{each.key}]" in desk.inquiry.text]  # the reply to "which one?"
    match = desk.data.name_rule().decide(candidates) or (chosen[-1] if chosen else None)
    listed = [desk.named(items[each.key]) | {"confidence": each.confidence} for each in candidates]
    if candidates and not match:
        desk.choices = [desk.named(items[each.key]) for each in candidates]
    return {"decisive": bool(match), "match": desk.named(items[match]) if match else None, "candidates": listed}


def _candidates(desk: Desk, name: str, items: dict[str, Item]) -> list[Candidate]:
    keys = desk.data.article_keys
    if exact := [item_id for item_id in items if name in (item_id, keys.get(item_id))]:
        return [Candidate(key=exact[0], confidence=1)]
    alike = Names({item.id: [item.title] for item in items.values()}).candidates(name, MOST_CANDIDATES)
    confidence = {each.key: each.confidence for each in alike if each.confidence >= MIN_CONFIDENCE}
    for forms, sureness in ((hebrew.without_prefixes, HOLDS_EVERY_WORD), (hebrew.stems, HOLDS_EVERY_STEM)):
        wanted = [{form for form in forms(word) if len(form) > 2} or {word} for word in hebrew.words(name)]
        for item in items.values():
            held = {form for word in hebrew.words(item.title) for form in forms(word)}
            if wanted and all(held & word_forms for word_forms in wanted):
                confidence[item.id] = max(confidence.get(item.id, 0), sureness)
    best = sorted(confidence, key=lambda key: (-confidence[key], items[key].pk))[:MOST_CANDIDATES]
    return [Candidate(key=key, confidence=confidence[key]) for key in best]


class FindItems(Arguments):
    """Counts and lists the items that meet every condition, on their fields, `title` or a topic's `status` (new,
    planned, covered, dismissed). `sort_by` is a field; the highest come first unless `ascending`."""

    kind: KindName
    where: Where = []
    sort_by: str = ""
    ascending: bool = False
    limit: Limit = 5


def find_items(desk: Desk, given: FindItems) -> Json:
    kind = KINDS[given.kind]
    items = desk.board(kind).items
    rows = {item.id: {"title": item.title, "status": item.status, **item.fields} for item in items.values()}
    matches = analytics.filter_items(rows, _conditions(given.where))
    if matches.unknown_fields:
        return {"items": [], "problem": "A condition names a field that does not exist.", "fields": matches.fields}
    found = [items[item_id] for item_id in matches.ids]
    if by := given.sort_by:
        require_known("field", [by], kind.fields)
        sign = 1 if given.ascending else -1
        found.sort(key=lambda item: (item.fields[by] is None, sign * (item.fields[by] or 0)))
    shown = [name for name in kind.fields if name in {*kind.measures, by, *(each.field for each in given.where)}]
    listed = [desk.named(item) | {name: item.fields[name] for name in shown} for item in found[: given.limit]]
    return {"matched": len(found), "out_of": len(items), "items": listed} | period_of(kind)


class GetItemMetrics(Arguments):
    """Every raw figure of one item, with no ranking."""

    id: str


def get_item_metrics(desk: Desk, given: GetItemMetrics) -> Json:
    kind, item = desk.item(given.id)
    about = {"status": item.status or None, "left_out": item.left_out or None}
    return desk.named(item) | about | {"metrics": dict(item.fields), "definitions": dict(kind.fields)} | period_of(kind)


class AggregateRecords(Arguments):
    """A statistic over one item's records, which are a topic's questions or an article's reads: the `count` or `share`
    of those that meet `where`, or the `sum` or `mean` of `field`."""

    id: str
    operation: Literal["count", "sum", "mean", "share"]
    field: str = ""
    where: Where = []


def aggregate_records(desk: Desk, given: AggregateRecords) -> Json:
    kind, item = desk.item(given.id)
    records = desk.data.records(kind, item.id)
    found = analytics.aggregate(records, given.operation, given.field or None, _conditions(given.where))
    has_own_period = any(each.field in ("date", "days_ago") for each in given.where)
    return desk.named(item) | asdict(found) | ({} if has_own_period else period_of(kind))


def period_of(kind: Kind) -> Json:
    return {"period": str(kind.period)}


def _conditions(where: list[_Condition]) -> list[analytics.Condition]:
    return [analytics.Condition(each.field, each.op, each.value) for each in where]
