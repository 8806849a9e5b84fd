from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandy.core.opening_hours import BadHours, parse_hours

ISRAEL = ZoneInfo("Asia/Jerusalem")
WEEK = "sun-thu 09:00-17:00\nfri 09:00-12:00"


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=ISRAEL)


@pytest.mark.parametrize(
    "text",
    [
        "Sunday – Thursday: 9:00 – 17:00\r\n\r\nFri 9:00-12:00\r\nsat closed",
        "א׳-ה׳ 09:00-17:00\nו' 09:00-12:00\nשבת סגור",
        "\u200fראשון-חמישי 09:00-17:00; שישי 09:00-12:00",
        "sun, mon,tue-thu 09:00-17:00 fri 09:00-12:00",
        "ראשון עד חמישי 9:00-17:00\nיום ו׳ 9 עד 12",
        "ימים א'-ה' 9-17, שישי 9-12",
    ],
)
def test_hours_read_the_same_however_people_write_them(text):
    hours = parse_hours(text)

    assert {day: shifts for day, shifts in hours.weekly.items() if shifts} == parse_hours(WEEK).weekly


@pytest.mark.parametrize(
    "line",
    [
        *("sun-thu", "09:00-17:00", "sun 9-5", "sun 09:00-25:00", "sun 09:00-09:00", "sun 09:60-10:00"),
        *("funday 09:00-17:00", "sun-tue-thu 09:00-17:00", "sun 09:00-17:00 maybe", "2027-02-30 closed"),
        *("2027-04-28..2027-04-22 closed", "2027-01-01..9999-01-01 closed"),
    ],
)
def test_a_line_that_cannot_be_read_is_named(line):
    with pytest.raises(BadHours) as raised:
        parse_hours(f"{WEEK}\n{line}")

    assert raised.value.line == line


@pytest.mark.parametrize(
    ("more", "now", "back_at"),
    [
        ("", "2027-01-03 09:00", None),
        ("", "2027-01-07 17:00", "2027-01-08 09:00"),
        ("", "2027-03-25 18:00", "2027-03-26 09:00"),  # the clocks go forward that night
        ("2027-04-21..2027-04-28 closed", "2027-04-20 17:30", "2027-04-29 09:00"),
        ("2027-04-21 09:00-13:00", "2027-04-21 13:00", "2027-04-22 09:00"),
        ("3/1/2027 עד 4.1.2027 סגור", "2027-01-03 10:00", "2027-01-05 09:00"),
        ("sat 20:00-02:00", "2027-01-03 01:30", None),
        ("sat 00:00-24:00", "2027-01-02 23:59", None),
        ("wed closed", "2027-01-06 10:00", "2027-01-07 09:00"),
    ],
)
def test_the_team_is_in_or_back_at(more, now, back_at):
    presence = parse_hours(f"{WEEK}\n{more}").presence(at(now), ISRAEL)

    assert (presence.is_in, presence.back_at) == (back_at is None, back_at and at(back_at))


def test_with_no_weekly_hours_only_the_named_dates_are_known():
    hours = parse_hours("2027-04-22 closed\n2027-06-01 09:00-12:00")

    assert hours.presence(at("2027-04-21 10:00"), ISRAEL).is_in is None
    closed = hours.presence(at("2027-04-22 10:00"), ISRAEL)
    assert (closed.is_in, closed.back_at) == (False, None)


@given(st.integers(0, 365 * 24 * 60))
def test_the_team_is_in_when_it_said_it_would_be_and_not_a_minute_sooner(minutes):
    hours = parse_hours(f"{WEEK}\nsat 22:00-02:30\n2027-10-01..2027-10-04 closed")
    now = at("2027-01-01 00:00") + timedelta(minutes=minutes)

    presence = hours.presence(now, ISRAEL)

    if presence.is_in:
        assert presence.since <= now
    else:
        assert presence.back_at > now and hours.presence(presence.back_at, ISRAEL).is_in
        assert not hours.presence(presence.back_at - timedelta(minutes=1), ISRAEL).is_in
