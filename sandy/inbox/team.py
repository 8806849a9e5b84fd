"""Whether the team is in, in the words that a visitor is told."""

from datetime import datetime

from django.utils import formats, timezone
from django.utils.translation import gettext as _

from sandy.core.opening_hours import Presence, parse_hours
from sandy.models import Config


def presence(config: Config) -> Presence:
    return parse_hours(config.opening_hours).presence(timezone.now(), timezone.get_default_timezone())


def in_words(team: Presence) -> str:
    """It speaks of the team's hours, which are known, and not of who is at a desk."""
    if team.is_in is None:
        return ""
    if team.is_in:
        return _("It is within the team's working hours.")
    if team.back_at is None:
        return _("The team is not in now.")
    return _("The team is not in now, and is back %(when)s.") % {"when": _when(team.back_at)}


def _when(moment: datetime) -> str:
    zone = timezone.get_default_timezone()
    local = moment.astimezone(zone)
    parts = {"time": f"{local:%H:%M}", "weekday": formats.date_format(local, "l"), "date": f"{local.day}.{local.month}"}
    days = (local.date() - timezone.localdate(timezone=zone)).days
    if days == 0:
        return _("today at %(time)s") % parts
    if days == 1:
        return _("tomorrow at %(time)s") % parts
    if days < 7:
        return _("on %(weekday)s at %(time)s") % parts
    return _("on %(weekday)s, %(date)s, at %(time)s") % parts
