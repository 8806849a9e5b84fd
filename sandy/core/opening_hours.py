"""When the team is in: weekly hours, and dates that differ from them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, tzinfo

DAYS_AHEAD = 400
_DAY = timedelta(days=1)

# From Monday, as `date.weekday` counts.
_DAY_NAMES = (
    ("mon", "monday", "ב", "שני"),
    ("tue", "tuesday", "ג", "שלישי"),
    ("wed", "wednesday", "ד", "רביעי"),
    ("thu", "thursday", "ה", "חמישי"),
    ("fri", "friday", "ו", "שישי"),
    ("sat", "saturday", "ש", "שבת"),
    ("sun", "sunday", "א", "ראשון"),
)
_WEEKDAYS = {name: weekday for weekday, names in enumerate(_DAY_NAMES) for name in names}

# Quotes, a geresh and direction marks mean nothing here, and a word processor turns a hyphen into any dash.
_PLAIN = str.maketrans("–—־", "---", "\"'׳״’“”\u200e\u200f")
_DAY_WORDS = ("יום", "ימים", "ביום", "בימים")
_NAME = rf"(?:{'|'.join(_WEEKDAYS)})\b"
_DATE = r"(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})"
_HOURS = r"(\d\d?)(?::([0-5]\d))?-(\d\d?)(?::([0-5]\d))?"
_RULE = re.compile(
    rf"(?:(?P<first>{_DATE})(?:(?:\.\.|-)(?P<last>{_DATE}))?|(?P<days>{_NAME}(?:(?:-|, ?){_NAME})*)):? "
    rf"(?:closed|סגור|(?P<hours>{_HOURS}(?:,? ?{_HOURS})*))(?:[,;] ?| |$)"
)

Shift = tuple[timedelta, timedelta]  # from the day's midnight; a night shift ends past 24 hours


class BadHours(ValueError):
    def __init__(self, line: str) -> None:
        super().__init__(line)
        self.line = line


@dataclass(frozen=True, kw_only=True)
class Presence:
    is_in: bool | None  # None: no hours are named for now
    since: datetime | None = None  # when the shift that is under way began
    back_at: datetime | None = None


@dataclass
class OpeningHours:
    weekly: dict[int, list[Shift]] = field(default_factory=dict)
    by_date: dict[date, list[Shift]] = field(default_factory=dict)

    def presence(self, now: datetime, zone: tzinfo) -> Presence:
        today = now.astimezone(zone).date()
        if not any(self.weekly.values()) and self._on(today) is None:
            return Presence(is_in=None)
        for opens, closes in self._shifts_from(today - _DAY, zone):
            if now < opens:
                return Presence(is_in=False, back_at=opens)
            if now < closes:
                return Presence(is_in=True, since=opens)
        return Presence(is_in=False)

    def _on(self, day: date) -> list[Shift] | None:
        return self.by_date.get(day, self.weekly.get(day.weekday()))

    def _shifts_from(self, first: date, zone: tzinfo) -> Iterator[tuple[datetime, datetime]]:
        for day in (first + ahead * _DAY for ahead in range(DAYS_AHEAD)):
            shifts = self._on(day)
            if shifts is None and day > first and not any(self.weekly.values()):
                return  # nothing is known of this day, so a later date is not when the team is back
            midnight = datetime.combine(day, time.min, zone)
            for opens, closes in sorted(shifts or ()):
                yield (midnight + opens).astimezone(UTC), (midnight + closes).astimezone(UTC)


def parse_hours(text: str) -> OpeningHours:
    """Raises `BadHours` with the first line that cannot be read."""
    hours = OpeningHours()
    for line in text.splitlines():
        words = ("-" if word == "עד" else word for word in line.translate(_PLAIN).casefold().split())
        rest = re.sub(r" ?(-|\.\.) ?", r"\1", " ".join(word for word in words if word not in _DAY_WORDS))
        try:
            while rest:
                if not (rule := _RULE.match(rest)):
                    raise ValueError(rest)
                _add(hours, rule)
                rest = rest[rule.end() :]
        except ValueError:
            raise BadHours(line.strip()) from None
    return hours


def _add(hours: OpeningHours, rule: re.Match[str]) -> None:
    """Hours add to those that a day has, and "closed" takes them away."""
    shifts = [_shift(*parts) for parts in re.findall(_HOURS, rule["hours"] or "")]
    if rule["days"]:
        for weekday in _weekdays(rule["days"]):
            hours.weekly[weekday] = hours.weekly.get(weekday, []) + shifts if shifts else []
        return
    for day in _dates(_date(rule["first"]), _date(rule["last"] or rule["first"])):
        hours.by_date[day] = hours.by_date.get(day, []) + shifts if shifts else []


def _shift(from_hour: str, from_minute: str, to_hour: str, to_minute: str) -> Shift:
    opens = timedelta(hours=int(from_hour), minutes=int(from_minute or 0))
    closes = timedelta(hours=int(to_hour), minutes=int(to_minute or 0))
    is_nine_to_five = closes < opens and not to_minute  # and not a night shift
    if opens >= _DAY or closes > _DAY or opens == closes or is_nine_to_five:
        raise ValueError("not hours of a day")
    return opens, closes if closes > opens else closes + _DAY


def _weekdays(text: str) -> Iterator[int]:
    for span in text.split(","):
        names = span.strip().split("-")
        if len(names) > 2:
            raise ValueError(span)
        first, last = _WEEKDAYS[names[0]], _WEEKDAYS[names[-1]]
        yield from ((first + ahead) % 7 for ahead in range((last - first) % 7 + 1))


def _date(text: str) -> date:
    if "-" in text:
        return date.fromisoformat(text)
    day, month, year = map(int, re.split("[./]", text))
    return date(year, month, day)


def _dates(first: date, last: date) -> list[date]:
    if not 0 <= (last - first).days < DAYS_AHEAD:
        raise ValueError("not a span of dates")
    return [first + ahead * _DAY for ahead in range((last - first).days + 1)]
