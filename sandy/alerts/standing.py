"""What is true now of an alert that was raised earlier, so that nobody acts on trouble that is over."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from sandy.core.clock_windows import day_start, hour_start
from sandy.models import AddedModel, Alert, Config, LedgerEntry
from sandy.providers.catalog import catalog

QUIET_PERIOD = timedelta(hours=6)  # after this long with no repeat, the same trouble is a new alert
CAP_SETTINGS = {"hourly": "hourly_cap_usd", "daily": "daily_cap_usd", "staff": "staff_daily_cap_usd"}


@dataclass(frozen=True)
class Standing:
    text: str
    is_over: bool = False  # or it is told by a newer alert


def standing_of(alert: Alert, config: Config) -> Standing:
    if ending := _ending(alert, config):
        return Standing(f"{alert.facts} {ending}".strip(), is_over=True)
    if alert.handled_at:
        handled = _("The alert was marked as handled. If the trouble comes back, there will be a new alert.")
        return Standing(f"{alert.facts} {handled}".strip())
    is_lasting = alert.kind in (*Alert.CEILING_KINDS, *Alert.RETIREMENT_KINDS, Alert.Kind.FINDING)
    if not is_lasting and timezone.now() - alert.last_at > QUIET_PERIOD:
        quiet = _("It has not been seen for some hours, and may be over. If it is not: %(remedy)s")
        return Standing(f"{alert.facts} {quiet % {'remedy': alert.remedy}}".strip())
    return Standing(alert.advice)


def _ending(alert: Alert, config: Config) -> str:
    if alert.kind in Alert.CEILING_KINDS and (ending := _ceilings_ending(alert, config)):
        return ending
    if alert.kind in (*Alert.VENDOR_KINDS, Alert.Kind.NO_PRICE, Alert.Kind.REDIS_AWAY) and _was_answered_since(alert):
        return _("Calls have succeeded since then, and the trouble has not come back.")
    kinds = Alert.RETIREMENT_KINDS if alert.kind in Alert.RETIREMENT_KINDS else [alert.kind]
    if (
        alert.kind != Alert.Kind.FINDING
        and Alert.objects.filter(kind__in=kinds, subject=alert.subject, pk__gt=alert.pk).exists()
    ):
        return _("There is a newer alert about this.")
    return ""


def _ceilings_ending(alert: Alert, config: Config) -> str:
    if alert.subject not in CAP_SETTINGS:
        return ""
    cap, sums = getattr(config, CAP_SETTINGS[alert.subject]), alert.spent_and_cap
    if sums and cap > sums[1]:
        return _("The ceiling has since been raised to %(cap)s, so this calls for nothing more.") % {
            "cap": f"${cap:,.4f}"
        }
    began = _period_start(alert.subject)
    if alert.last_at < began:
        if alert.subject == "hourly":
            return _("That hour is over and the count has begun anew, so this calls for nothing more.")
        return _("That day is over and the count has begun anew, so this calls for nothing more.")
    if alert.kind == Alert.Kind.NEAR_CEILING:
        reached = Alert.objects.filter(kind=Alert.Kind.CEILING, subject=alert.subject, last_at__gte=began)
        if any(each.spent_and_cap and each.spent_and_cap[1] >= cap for each in reached):
            return _("Too little is now left under this ceiling. Another alert tells of that.")
    return ""


def _period_start(ceiling: str) -> datetime:
    now, zone = timezone.now(), timezone.get_default_timezone()
    return hour_start(now, zone) if ceiling == "hourly" else day_start(now.astimezone(zone).date(), zone)


def _was_answered_since(alert: Alert) -> bool:
    calls = LedgerEntry.objects.filter(created_at__gt=alert.last_at, state=LedgerEntry.State.SETTLED, simulated=False)
    if alert.kind == Alert.Kind.REDIS_AWAY:
        return calls.filter(reserved__gt=0).exists()  # a free call needs no counters
    # A refused call is settled too, with no cost and no tokens.
    return calls.filter(Q(cost__gt=0) | Q(output_tokens__gt=0), model__in=_models_named_by(alert.subject)).exists()


def _models_named_by(subject: str) -> list[str]:
    """The subject is a vendor or a model."""
    vendors = {model.id: model.vendor for model in catalog().values()}
    vendors |= dict(AddedModel.objects.values_list("name", "vendor"))
    return [subject, *(model for model, vendor in vendors.items() if vendor == subject)]
