"""The three ceilings, a visitor's own limits, and the windows that a call falls in."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from typing import Self

from django.db.models import QuerySet
from django.utils import timezone

from sandy.core.clock_windows import day_bounds, hour_start
from sandy.core.money import to_nanos
from sandy.core.rate_notation import dollar_limits_in
from sandy.models import Config, LedgerEntry, Purpose

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)


class Ceiling(StrEnum):
    HOURLY = "hourly"
    DAILY = "daily"
    STAFF = "staff"


def caps(config: Config, *, staff: bool) -> dict[Ceiling, int]:
    if staff:
        return {Ceiling.STAFF: to_nanos(config.staff_daily_cap_usd)}
    return {Ceiling.DAILY: to_nanos(config.daily_cap_usd), Ceiling.HOURLY: to_nanos(config.hourly_cap_usd)}


@dataclass(frozen=True, kw_only=True)
class VisitorCaps:
    """Nanodollars. None is no limit."""

    day: int | None = None
    hour: int | None = None


def visitor_caps(config: Config, *, question_cost: int) -> VisitorCaps:
    """What the question has cost so far is not held against it, so that none is cut off by its own first call."""
    limits = dollar_limits_in(config.rate_limits)
    return VisitorCaps(
        day=min((limit.nanodollars + question_cost for limit in limits if not limit.is_hourly), default=None),
        hour=min((limit.nanodollars + question_cost for limit in limits if limit.is_hourly), default=None),
    )


@dataclass(frozen=True)
class Account:
    """A calendar day of the visitors' spending, or of the staff's."""

    day: date
    staff: bool

    @classmethod
    def at(cls, moment: datetime, *, staff: bool) -> Self:
        return cls(moment.astimezone(timezone.get_default_timezone()).date(), staff)

    def entries(self) -> QuerySet[LedgerEntry]:
        start, end = day_bounds(self.day, timezone.get_default_timezone())
        rows = LedgerEntry.objects.filter(created_at__gte=start, created_at__lt=end, simulated=False)
        return rows.exclude(purpose=Purpose.VISITOR) if self.staff else rows.filter(purpose=Purpose.VISITOR)


@dataclass(frozen=True, kw_only=True)
class Charge:
    """A ledger row, as the counters see it."""

    pk: int
    created_at: datetime
    staff: bool
    amount: int
    settled: bool = False
    payer: str = ""  # the visitor whose own limits it counts under

    @property
    def id(self) -> str:
        # A database that was restored from a backup hands out its keys again.
        row = f"{self.pk}:{(self.created_at - EPOCH) // MICROSECOND}"
        return f"{row}:{self.payer}" if self.payer else row  # so the payer is known even when the row is gone

    @classmethod
    def released(cls, id: str, *, staff: bool) -> Self:
        pk, _, rest = id.partition(":")
        microseconds, _, payer = rest.partition(":")
        created_at = EPOCH + int(microseconds) * MICROSECOND
        return cls(pk=int(pk), created_at=created_at, staff=staff, amount=0, settled=True, payer=payer)

    @property
    def account(self) -> Account:
        return Account.at(self.created_at, staff=self.staff)

    @property
    def hour(self) -> int:
        return int(hour_start(self.created_at, timezone.get_default_timezone()).timestamp())


def charges(entries: QuerySet[LedgerEntry]) -> list[Charge]:
    rows = entries.values_list("pk", "created_at", "purpose", LedgerEntry.CHARGED, "cost", "simulated", "payer")
    return [
        Charge(
            pk=pk,
            created_at=created_at,
            staff=purpose != Purpose.VISITOR,
            amount=0 if simulated else charged,
            settled=simulated or cost is not None,
            payer=payer,
        )
        for pk, created_at, purpose, charged, cost, simulated, payer in rows
    ]
