"""Reserve and settle. The ledger is written first in both, so the counters can always be rebuilt from it."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import Error as DatabaseFault
from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone
from redis import RedisError

from sandy.alerts import raise_alert
from sandy.conf import deployment
from sandy.core.failures import log_failure
from sandy.core.money import Bill, Usage, to_dollars
from sandy.models import Alert, Config, LedgerEntry, Purpose
from sandy.outages import late_writes
from sandy.providers.base import Fault, ProviderError

from .ceilings.counters import CeilingReached, VisitorLimitReached, counters
from .ceilings.windows import Ceiling, Charge, caps, charges, visitor_caps

logger = logging.getLogger(__name__)

NEAR_PERCENT = 80


@dataclass(frozen=True, kw_only=True)
class Reservation:
    charge: Charge
    caps: Mapping[Ceiling, int]

    @property
    def entry_id(self) -> int:
        return self.charge.pk


def reserve(
    amount: int,
    *,
    config: Config,
    purpose: Purpose,
    model: str,
    exchange_id: int | None = None,
    payer: str = "",
    question_cost: int = 0,
) -> Reservation:
    """Commits a ledger row and holds `amount` nanodollars, or raises `ProviderError`. Call it outside a transaction.

    `payer` is the key of the visitor whose own limits apply, and `question_cost` what their question has cost so far.
    """
    if amount < 0:
        raise ValueError("A reservation cannot be negative.")
    staff = purpose != Purpose.VISITOR
    charge, now = None, timezone.now()
    limits = caps(config, staff=staff)
    own_limits = visitor_caps(config, question_cost=question_cost) if payer else None
    try:
        if amount:
            counters().fail_if_hung()
        entry = LedgerEntry.objects.create(
            created_at=now, purpose=purpose, model=model, exchange_id=exchange_id, reserved=amount, payer=payer
        )
        charge = Charge(pk=entry.pk, created_at=entry.created_at, staff=staff, amount=amount, payer=payer)
        reached = counters().reserve(charge, limits, own_limits) if amount else None
    except (RedisError, DatabaseFault) as error:
        _drop(charge)
        if isinstance(error, RedisError):
            raise_alert(Alert.Kind.REDIS_AWAY, detail=type(error).__name__, exchange_id=exchange_id)
        else:
            _log_ledger_failure(error, "Reserving a call in the ledger")
            if not charge:  # the row may have been written all the same
                late_writes.keep(_drop_late, now.isoformat(), amount, twice=True)
        raise ProviderError(Fault.NO_COUNTERS, type(error).__name__) from error
    if reached:
        _drop(charge)
        if isinstance(reached, VisitorLimitReached):
            raise ProviderError(Fault.VISITOR_LIMIT)
        _alert_if_spent(reached, amount, limits, exchange_id)
        raise ProviderError(Fault.CEILING, reached.ceiling)
    return Reservation(charge=charge, caps=limits)


def settle(reservation: Reservation, bill: Bill, usage: Usage | None = None, *, estimated: bool = False) -> None:
    """Replaces the reserved amount with the cost. It is safe to repeat, and a fault in either store raises nothing.

    `estimated` says that part of the bill is an upper bound; `usage` then holds the prompt's tokens at most.
    """
    held = reservation.charge
    values = _columns(bill, usage, estimated)
    charge = replace(held, amount=bill.total, settled=True)
    if not _write(charge, values):  # until it is written, the call counts at its reserved amount
        late_writes.keep(_settle_late, charge.pk, charge.created_at.isoformat(), values)
        charge = replace(held, amount=max(held.amount, bill.total))
    if held.amount or charge.amount:
        _alert_if_near(_count(charge), reservation)


@late_writes.repeatable("settle a call")
def _settle_late(pk: int, created_at: str, values: Mapping[str, object]) -> None:
    """It also replaces the bound at which the sweep may have closed the call."""
    row = LedgerEntry.objects.filter(pk=pk, created_at=datetime.fromisoformat(created_at))
    row.update(**values)
    for charge in charges(row):
        _count(charge)


def warm_up() -> None:
    """Spares the first visitor the rebuild. If a store is away, the first question tries again."""
    try:
        counters().warm_up()
    except (RedisError, DatabaseFault) as error:
        logger.warning("The spending counters are not ready: %s", type(error).__name__)


def health() -> str:
    if not deployment().redis_url:
        return "embedded"
    try:
        counters().ping()
    except (RedisError, DatabaseFault):
        return "away"
    return "ok"


def _columns(bill: Bill, usage: Usage | None, estimated: bool) -> dict[str, object]:
    values: dict[str, object] = {
        "state": LedgerEntry.State.ESTIMATED if estimated else LedgerEntry.State.SETTLED,
        "cost": bill.total,
        "input_cost": bill.input,
        "cache_write_cost": bill.cache_write,
        "cache_read_cost": bill.cache_read,
        "output_cost": bill.output,
    }
    if usage:
        values |= {
            "input_tokens": usage.input,
            "cache_write_tokens": usage.cache_write + usage.cache_write_1h,
            "cache_read_tokens": usage.cache_read,
            "output_tokens": None if estimated else usage.output,
        }
    return values


def _write(charge: Charge, values: Mapping[str, object]) -> bool:
    try:
        LedgerEntry.objects.filter(pk=charge.pk).update(**values)
    except DatabaseFault as error:
        _log_ledger_failure(error, f"Recording that call {charge.pk} cost {charge.amount} nanodollars")
        if not connection.in_atomic_block:
            connection.close_if_unusable_or_obsolete()
        return False
    return True


def _log_ledger_failure(error: DatabaseFault, what: str) -> None:
    if isinstance(error, OperationalError | InterfaceError):  # the database is away
        logger.error("%s failed with %s", what, type(error).__name__)
    else:
        log_failure(error, what)


def _count(charge: Charge) -> Mapping[Ceiling, int]:
    try:
        return counters().record(charge)
    except (RedisError, DatabaseFault):  # the reservation stays held until the counters are reconciled
        return {}


def _drop(charge: Charge | None) -> None:
    """Removes the row of a call that was never made."""
    if charge:
        try:
            LedgerEntry.objects.filter(pk=charge.pk).delete()
        except DatabaseFault:
            late_writes.keep(_drop_late, charge.created_at.isoformat(), charge.amount)


@late_writes.repeatable("drop a call that was never made")
def _drop_late(created_at: str, amount: int) -> None:
    """The row's key may never have come back, so it is found by its microsecond and amount."""
    unsettled = LedgerEntry.objects.filter(state__in=(LedgerEntry.State.RESERVED, LedgerEntry.State.ABANDONED))
    unsettled.filter(created_at=datetime.fromisoformat(created_at), reserved=amount).delete()


def _alert_if_spent(
    reached: CeilingReached, amount: int, limits: Mapping[Ceiling, int], exchange_id: int | None
) -> None:
    """Open reservations alone raise no alert: room opens as they settle."""
    for ceiling, spent in reached.settled.items():
        if spent + amount > limits[ceiling]:
            _alert(Alert.Kind.CEILING, ceiling, spent, limits[ceiling], exchange_id)


def _alert_if_near(settled: Mapping[Ceiling, int], reservation: Reservation) -> None:
    for ceiling, spent in settled.items():
        cap = reservation.caps[ceiling]
        if spent * 100 >= cap * NEAR_PERCENT:
            window = reservation.charge.hour if ceiling is Ceiling.HOURLY else reservation.charge.account
            if counters().warned.get(ceiling) != (window, cap):
                counters().warned[ceiling] = (window, cap)
                _alert(Alert.Kind.NEAR_CEILING, ceiling, spent, cap)


def _alert(kind: Alert.Kind, ceiling: Ceiling, spent: int, cap: int, exchange_id: int | None = None) -> None:
    detail, limit = f"${to_dollars(spent):.4f}", f"${to_dollars(cap):f}"
    raise_alert(kind, subject=ceiling, detail=detail, limit=limit, exchange_id=exchange_id)
