"""What an alert says is true when it is read."""

from decimal import Decimal

import pytest

from sandy.alerts import deliver_due, raise_alert
from sandy.alerts.delivery_errors import UNKNOWN, error_in_words
from sandy.alerts.standing import Present, standing_of
from sandy.models import Alert, Config, LedgerEntry
from tests.spend.helpers import israel
from tests.support.clock import Clock

pytestmark = pytest.mark.django_db
QUOTES, RAISE = "ציטוטים", "מעלים את"


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    return Clock(monkeypatch, israel("2026-06-10 12:10"))


def raised(kind, subject, detail="", limit=""):
    raise_alert(Alert.Kind(kind), subject=subject, detail=detail, limit=limit)
    return Alert.objects.latest("pk")


def said(alert, **settings):
    return standing_of(Alert.objects.get(pk=alert.pk), Present(Config(**settings))).text


def test_a_ceilings_mail_gives_even_sums_once_and_does_not_repeat_its_subject(mailoutbox):
    Config(pk=1, alert_email="ops@site.example", hourly_cap_usd=Decimal("0.12")).save()
    alert = raised("ceiling", "hourly", "$0.0690", "$0.12")
    deliver_due()

    (mail,) = mailoutbox
    assert "לא הספיק לתשובה נוספת" in mail.subject and alert.title not in mail.body
    assert "$0.0690 מתוך $0.1200" in mail.body and mail.body.count("$") == 2


@pytest.mark.parametrize(
    ("subject", "hours", "caps", "words"),
    [
        ("hourly", 0, {"hourly_cap_usd": 3}, "הועלתה ל־$3.0000"),
        ("hourly", 1, {"hourly_cap_usd": 2}, "השעה ההיא הסתיימה"),
        ("daily", 12, {"daily_cap_usd": 2}, "היום ההוא הסתיים"),
        ("staff", 12, {"staff_daily_cap_usd": 2}, "היום ההוא הסתיים"),
    ],
)
@pytest.mark.parametrize("kind", Alert.CEILING_KINDS)
def test_a_ceiling_that_was_raised_or_has_begun_anew_asks_for_nothing(clock, kind, subject, hours, caps, words):
    alert = raised(kind, subject, "$1.9900", "$2")
    clock.advance(hours=hours)

    text = said(alert, **caps)
    assert words in text and QUOTES not in text and alert.remedy not in text


@pytest.mark.parametrize("cap", [1, 2])
def test_a_ceiling_stands_all_day_unless_it_is_handled(clock, cap):
    alert = raised("ceiling", "daily", "$1.9900", "$2")
    clock.advance(hours=11)
    assert QUOTES in said(alert, daily_cap_usd=cap) and RAISE in said(alert, daily_cap_usd=cap)

    Alert.objects.mark_handled()
    assert QUOTES not in said(alert, daily_cap_usd=cap) and RAISE not in said(alert, daily_cap_usd=cap)


def test_near_a_ceiling_stops_promising_answers_once_it_is_reached():
    near = raised("near_ceiling", "hourly", "$1.7000", "$2")
    assert "עדיין מקבלים תשובות" in said(near, hourly_cap_usd=2)
    raised("ceiling", "hourly", "$1.9900", "$2")
    assert "עדיין מקבלים תשובות" not in said(near, hourly_cap_usd=2)


def test_a_vendors_trouble_is_over_only_when_that_vendor_answers(clock):
    alert = raised("outage", "anthropic", "HTTP 529")
    call = {"purpose": "visitor", "reserved": 9, "state": "settled", "created_at": israel("2026-06-10 12:11")}
    LedgerEntry.objects.create(model="claude-haiku-4-5", cost=0, **call)
    LedgerEntry.objects.create(model="gpt-6-luna", cost=5, **call)
    assert "עומס" in said(alert) and QUOTES in said(alert)

    clock.advance(hours=7)
    assert "ייתכן" in said(alert) and QUOTES not in said(alert)

    LedgerEntry.objects.create(model="claude-haiku-4-5", cost=5, **call)
    assert "הצליחו" in said(alert) and alert.remedy not in said(alert)


@pytest.mark.parametrize(
    ("detail", "words"),
    [
        *((each, "נגמרה היתרה") for each in ("HTTP 400, no credit", "HTTP 429, insufficient_quota", "HTTP 402")),
        ("HTTP 429, project_spend_limit_exceeded", "מגבלת ההוצאה"),
    ],
)
def test_an_account_that_cannot_pay_is_not_called_a_bad_key_and_a_bad_key_is_then_news(detail, words):
    raised("key_rejected", "anthropic", detail)
    empty = raised("key_rejected", "anthropic", detail)
    assert words in str(empty) and "anthropic" in str(empty) and "אין צורך להחליף את המפתח" in empty.advice

    rejected = raised("key_rejected", "anthropic", "HTTP 401")
    assert "דחה את המפתח" in rejected.title
    assert list(Alert.objects.order_by("pk").values_list("count", flat=True)) == [2, 1]


@pytest.mark.parametrize("kind", Alert.VENDOR_KINDS)
def test_only_the_speech_services_alerts_speak_of_it(kind):
    Config(pk=1, speaking_model="tts-1").save()
    model = Alert(kind=kind, subject="claude-haiku-4-5" if kind == "request_refused" else "anthropic")
    speech = Alert(kind=kind, subject="tts-1")

    assert QUOTES in model.advice and "הדיבור" not in model.advice
    assert QUOTES not in speech.advice and "הדיבור" in speech.advice


def test_each_kind_of_failed_delivery_has_words_of_its_own():
    errors = ["ConnectionRefusedError", "SMTPDataError", "SMTPAuthenticationError", "ConnectTimeout", "HTTP 404"]
    words = {error_in_words(each) for each in errors}
    assert len(words) == len(errors) and str(UNKNOWN) not in words
    assert error_in_words("KeyError") == str(UNKNOWN)
