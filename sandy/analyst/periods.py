"""Periods as staff name them, and what was spent and asked on each day of one."""

from datetime import date, timedelta
from typing import Any, Literal, NamedTuple

from django.db.models import Count, Q, QuerySet, Sum
from django.db.models.functions import TruncDate
from django.utils import timezone

from sandy.insights.traffic_figures import Period
from sandy.models import FeedItem, LedgerEntry

PeriodName = Literal[
    "today", "yesterday", "this_week", "last_week", "last_7_days", "this_month", "last_month", "last_30_days"
]
DAY = timedelta(days=1)


class DayCharge(NamedTuple):
    day: date
    purpose: str
    simulated: bool
    nanos: int
    calls: int


class DayQuestions(NamedTuple):
    day: date
    topic: int
    asked: int
    handoffs: int
    down_votes: int


def today() -> date:
    return timezone.localdate(timezone=timezone.get_default_timezone())


def named_period(name: PeriodName, day: date) -> Period:
    """As of `day`. A week runs from Sunday to Saturday."""
    sunday, first = day - DAY * (day.isoweekday() % 7), day.replace(day=1)
    return {
        "today": Period(day, day),
        "yesterday": Period(day - DAY, day - DAY),
        "this_week": Period(sunday, day),
        "last_week": Period(sunday - 7 * DAY, sunday - DAY),
        "last_7_days": Period(day - 6 * DAY, day),
        "this_month": Period(first, day),
        "last_month": Period((first - DAY).replace(day=1), first - DAY),
        "last_30_days": Period(day - 29 * DAY, day),
    }[name]


def charges_in(ledger: QuerySet[LedgerEntry], period: Period) -> list[DayCharge]:
    rows = _by_day(ledger, "created_at", period).values_list("day", "purpose", "simulated")
    return [DayCharge(*row) for row in rows.annotate(nanos=Sum(LedgerEntry.CHARGED), calls=Count("pk"))]


def questions_in(items: QuerySet[FeedItem], period: Period) -> list[DayQuestions]:
    counts = {
        "asked": Count("pk"),
        "handoffs": Count("pk", filter=Q(unanswered=True)),
        "down_votes": Count("pk", filter=Q(voted_down=True)),
    }
    rows = _by_day(items, "asked_at", period).values_list("day", "topic")
    return [DayQuestions(*row) for row in rows.annotate(**counts)]


def _by_day(rows: QuerySet[Any], column: str, period: Period) -> Any:
    day = TruncDate(column, tzinfo=timezone.get_default_timezone())
    return rows.filter(period.filter_on(column)).annotate(day=day).order_by()
