"""The job that closes calls which never settled."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from redis import RedisError

from sandy.alerts import raise_alert
from sandy.models import Alert, LedgerEntry
from sandy.outages import late_writes

from .ceilings.counters import counters

LONGEST_CALL = timedelta(minutes=10)


def sweep_ledger() -> None:
    """Clears up after a process that died in the middle of a call, or between the ledger and the counters."""
    late_writes.write_now()
    now = timezone.now()
    orphans = LedgerEntry.objects.filter(state=LedgerEntry.State.RESERVED, created_at__lt=now - LONGEST_CALL)
    orphans.update(state=LedgerEntry.State.ABANDONED, cost=F("reserved"))
    try:
        counters().reconcile(now)
    except RedisError as error:
        raise_alert(Alert.Kind.REDIS_AWAY, detail=type(error).__name__)
