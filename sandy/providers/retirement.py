"""Where today stands against the day on which a vendor shuts a model down."""

from datetime import date, timedelta

from django.utils import timezone

WARNING_PERIOD = timedelta(days=62)  # any two months


def today() -> date:
    return timezone.localdate()


def has_come(day: date | None) -> bool:
    return day is not None and day <= today()


def is_near(day: date) -> bool:
    """Also once it has come."""
    return day - today() <= WARNING_PERIOD
