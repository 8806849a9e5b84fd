"""The ledger of model calls and their cost."""

import uuid

from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from .conversations import Exchange, Purpose


class LedgerEntry(models.Model):
    """A model call, written before it is made. Amounts are nanodollars; a null is a figure that is not known."""

    class State(models.TextChoices):
        RESERVED = "reserved", _("reserved")
        SETTLED = "settled", _("settled")
        ESTIMATED = "estimated", _("charged at the upper bound")
        ABANDONED = "abandoned", _("never settled")

    # What a row counts for in a sum.
    CHARGED = Coalesce("cost", "reserved")

    created_at = models.DateTimeField(_("time"), default=timezone.now, db_index=True)
    purpose = models.CharField(_("asked by"), max_length=12, choices=Purpose)
    exchange = models.ForeignKey(
        Exchange, models.SET_NULL, "calls", null=True, blank=True, verbose_name=_("question and answer")
    )
    payer = models.CharField(max_length=32, blank=True, editable=False)  # the visitor's keyed hash, while it counts
    model = models.CharField(_("model"), max_length=100)
    state = models.CharField(_("state"), max_length=10, choices=State, default=State.RESERVED)
    simulated = models.BooleanField(_("simulated"), default=False)  # outside the ceilings and the usage figures
    reserved = models.BigIntegerField(_("amount reserved"))
    cost = models.BigIntegerField(_("cost"), null=True, blank=True)

    input_tokens = models.PositiveBigIntegerField(_("input tokens"), null=True, blank=True)
    cache_write_tokens = models.PositiveBigIntegerField(_("tokens written to the cache"), null=True, blank=True)
    cache_read_tokens = models.PositiveBigIntegerField(_("tokens read from the cache"), null=True, blank=True)
    output_tokens = models.PositiveBigIntegerField(_("output tokens"), null=True, blank=True)

    input_cost = models.BigIntegerField(_("cost of input"), null=True, blank=True)
    cache_write_cost = models.BigIntegerField(_("cost of cache writes"), null=True, blank=True)
    cache_read_cost = models.BigIntegerField(_("cost of cache reads"), null=True, blank=True)
    output_cost = models.BigIntegerField(_("cost of output"), null=True, blank=True)

    class Meta:
        verbose_name = _("model call")
        verbose_name_plural = _("model calls")
        indexes = [models.Index(fields=["created_at"], condition=models.Q(state="reserved"), name="sandy_ledger_open")]

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} {self.pk}"


class LedgerIdentity(models.Model):
    """Names this ledger's counters in Redis. It lives beside the ledger, so no two processes can disagree on it."""

    ONLY_ROW = 1

    name = models.UUIDField(default=uuid.uuid4)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name.hex
