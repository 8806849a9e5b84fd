"""Stores alerts. Repeats of the same trouble are counted on one row, so that staff are told once."""

import logging
from contextlib import nullcontext
from datetime import datetime, timedelta

from django.db import IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from sandy.core.failures import log_failure
from sandy.models import Alert, Config, Exchange

from .delivery import deliver_soon
from .standing import QUIET_PERIOD

logger = logging.getLogger(__name__)

LONGEST_GATHERING = timedelta(days=1)  # trouble that goes on is told again each day


def raise_alert(
    kind: Alert.Kind, *, subject: str = "", detail: str = "", exchange_id: int | None = None, limit: str = ""
) -> None:
    """Never raises, and never waits for delivery. `subject` and `detail` must hold no visitor's text.

    `limit` is one that staff set, and that `detail` is measured against. Once it is changed, reaching it is news again.
    """
    try:
        ending = f" / {limit}" if limit else ""
        subject, detail = _one_line(subject, 255), _one_line(detail + ending, 500)
        if kind == Alert.Kind.KEY_REJECTED:  # an empty account and a bad key have different remedies
            ending = detail
        # A savepoint keeps a failure here from spoiling the caller's transaction.
        with transaction.atomic() if connection.in_atomic_block else nullcontext():
            if not _count_repeat(kind, subject, detail, exchange_id, ending):
                _store_new(kind, subject, detail, exchange_id, ending)
    except (OperationalError, InterfaceError) as error:  # the database is away
        logger.error("The alert %s could not be stored: %s", kind, type(error).__name__)
    except Exception as error:
        log_failure(error, f"Storing the alert {kind}")


def _count_repeat(kind: Alert.Kind, subject: str, detail: str, exchange_id: int | None, ending: str) -> bool:
    now = timezone.now()
    current = Alert.objects.filter(_is_current(now, ending), kind=kind, subject=subject, is_gathering=True)
    latest = Coalesce(_if_stored(exchange_id), "exchange") if exchange_id else F("exchange")
    return bool(current.update(count=F("count") + 1, last_at=now, detail=detail or F("detail"), exchange=latest))


def _store_new(kind: Alert.Kind, subject: str, detail: str, exchange_id: int | None, ending: str) -> None:
    now = timezone.now()
    gathering = Alert.objects.filter(kind=kind, subject=subject, is_gathering=True)
    gathering.exclude(_is_current(now, ending)).update(is_gathering=False)
    config = Config.load()
    alert = Alert(kind=kind, subject=subject, detail=detail, first_at=now, last_at=now)
    alert.exchange_id = Exchange.objects.filter(pk=exchange_id or 0).values_list("pk", flat=True).first()
    alert.deliver_at = now if config.alert_email or config.alert_webhook_url else None
    try:
        with transaction.atomic():
            alert.save()
    except IntegrityError:  # another process opened it first
        _count_repeat(kind, subject, detail, exchange_id, ending)
        return
    logger.warning("Alert: %s %s %s", kind, subject, detail)
    if alert.deliver_at:
        transaction.on_commit(deliver_soon, robust=True)


def _is_current(now: datetime, ending: str) -> Q:
    recent = Q(last_at__gt=now - QUIET_PERIOD, first_at__gt=now - LONGEST_GATHERING)
    return recent & Q(handled_at=None, detail__endswith=ending)


def _if_stored(exchange_id: int) -> Subquery:
    return Subquery(Exchange.objects.filter(pk=exchange_id).values("pk"))


def _one_line(text: str, limit: int) -> str:
    return "".join(character if character.isprintable() else " " for character in text[:limit])
