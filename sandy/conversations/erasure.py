"""Erasing what visitors wrote, from every table that holds a copy. The figures stay."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from sandy.models import Config, Conversation, Exchange, Finding, LedgerEntry

BATCH = 500
# A visitor's dollars are counted by the day, and erasing a conversation must not renew them.
PAYER_KEPT = timedelta(days=2)

# Sent inside the transaction with `exchange_ids`, for packages above this one that keep copies.
erasing = Signal()


def erase_conversation(conversation: Conversation) -> None:
    with transaction.atomic():
        _close(Conversation.objects.filter(pk=conversation.pk))
        _erase(conversation.exchanges.all())


def erase_old_text() -> None:
    cutoff = timezone.now() - timedelta(days=Config.load().retention_days)
    _erase(Exchange.objects.filter(asked_at__lt=cutoff))
    old = Conversation.objects.filter(started_at__lt=cutoff, erased_at=None)
    _close(old.exclude(exchanges__asked_at__gte=cutoff))
    old.filter(reply_asked_at__lt=cutoff).update(reply_address="")
    LedgerEntry.objects.filter(created_at__lt=timezone.now() - PAYER_KEPT).exclude(payer="").update(payer="")


def _close(conversations: QuerySet[Conversation]) -> None:
    conversations.update(erased_at=timezone.now(), visitor="", reply_address="")


def _erase(exchanges: QuerySet[Exchange]) -> None:
    while ids := list(exchanges.filter(erased_at=None).values_list("pk", flat=True)[:BATCH]):
        with transaction.atomic():
            Exchange.objects.filter(pk__in=ids).update(
                erased_at=timezone.now(), question="", answer="", gap="", comment="", related=[], trace={}, cache_key=""
            )
            # A later trace holds these words as its history.
            Exchange.objects.filter(conversation__exchanges__in=ids, erased_at=None).update(trace={})
            Finding.objects.filter(exchange__in=ids).update(detail="")
            erasing.send(Exchange, exchange_ids=ids)
