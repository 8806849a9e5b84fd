import threading
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from django.db import OperationalError, connections
from django.db.models import QuerySet
from django.utils import timezone

from sandy.alerts import deliver_due, delivery, raise_alert
from sandy.models import Alert, Config, Conversation, Exchange, Finding
from sandy.scheduling import jobs
from tests.support.clock import Clock
from tests.support.receivers import webhook_server

pytestmark = pytest.mark.django_db
OUTAGE = Alert.Kind.OUTAGE


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch, timezone.now())


@pytest.fixture
def webhook():
    with webhook_server() as server:
        Config(pk=1, alert_email="ops@site.example", alert_webhook_url=server.url).save()
        yield server


def counts():
    return list(Alert.objects.order_by("pk").values_list("count", flat=True))


@pytest.mark.parametrize("kind", Alert.Kind)
def test_every_kind_has_a_title_and_advice_in_hebrew(kind):
    alert = Alert(kind=kind)
    assert not alert.title.isascii()
    assert not alert.advice.isascii()


@pytest.mark.parametrize(
    ("kind", "subject", "words"),
    [
        ("ceiling", "hourly", ["תקרה השעתית", "השעה העגולה הבאה", "ציטוטים", "$1.9900 מתוך $2", "בהגדרות"]),
        ("ceiling", "daily", ["תקרה היומית", "חצות", "ציטוטים"]),
        ("ceiling", "staff", ["של הצוות", "אין לכך השפעה על המבקרים"]),
        ("near_ceiling", "hourly", ["תקרה השעתית", "עדיין מקבלים תשובות"]),
        ("near_ceiling", "daily", ["תקרה היומית", "עדיין מקבלים תשובות"]),
        ("near_ceiling", "staff", ["של הצוות", "אין לכך השפעה על המבקרים"]),
        ("finding", "link", [str(Finding.Kind.LINK.label)]),
        ("job_failed", "erase_old_text", [str(jobs()["erase_old_text"].label)]),
        ("job_failed", "celery", ["משימות הרקע"]),
    ],
)
def test_a_mail_says_in_hebrew_what_it_is_about_and_what_visitors_get(mailoutbox, kind, subject, words):
    Config(pk=1, alert_email="ops@site.example", hourly_cap_usd=2, daily_cap_usd=2, staff_daily_cap_usd=2).save()
    raise_alert(Alert.Kind(kind), subject=subject, detail="$1.9900", limit="$2")
    deliver_due()

    [mail] = mailoutbox
    assert [each for each in words if each not in f"{mail.subject} {mail.body}"] == []
    assert subject not in mail.subject + mail.body


def test_a_storm_is_one_notice_with_its_count_times_and_latest_exchange(clock):
    first, second = (Exchange.objects.create(conversation=Conversation.objects.create()) for _ in range(2))
    began = clock.now
    for exchange_id in (first.pk, second.pk, None, second.pk + 99):
        raise_alert(OUTAGE, subject="anthropic", exchange_id=exchange_id)
        ended = clock.now
        clock.advance(minutes=5)
    alert = Alert.objects.get()
    assert (alert.count, alert.first_at, alert.last_at, alert.exchange) == (4, began, ended, second)


def test_another_kind_or_subject_is_another_notice():
    raise_alert(OUTAGE, subject="a")
    raise_alert(OUTAGE, subject="b")
    raise_alert(Alert.Kind.KEY_REJECTED, subject="a")
    assert counts() == [1, 1, 1]


def test_trouble_that_returns_after_it_was_handled_or_after_a_quiet_spell_is_told_again(clock):
    raise_alert(OUTAGE)
    Alert.objects.mark_handled()
    raise_alert(OUTAGE)
    clock.advance(hours=7)
    raise_alert(OUTAGE)
    assert (counts(), Alert.objects.unhandled().count()) == ([1, 1, 1], 2)


def test_trouble_that_never_stops_is_told_once_a_day(clock):
    for _ in range(30):
        raise_alert(OUTAGE)
        clock.advance(hours=1)
    assert counts() == [24, 6]


@pytest.mark.django_db(transaction=True)
def test_a_storm_over_many_connections_is_one_notice():
    together = threading.Barrier(6)

    def storm(_):
        together.wait()
        for _ in range(5):
            raise_alert(OUTAGE)
        connections.close_all()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(storm, range(6)))
    assert counts() == [30]


def test_odd_text_is_stored_as_one_short_line():
    raise_alert(OUTAGE, subject="a\nb\0\ud83d" + "x" * 999, detail="y" * 999, exchange_id=12345)
    alert = Alert.objects.get()
    assert (alert.subject[:6], len(alert.subject), len(alert.detail), alert.exchange) == ("a b  x", 255, 500, None)


def test_a_database_fault_is_logged_and_not_raised(caplog):
    with mock.patch.object(QuerySet, "update", side_effect=OperationalError):
        raise_alert(OUTAGE)
    assert "could not be stored" in caplog.text and "Traceback" not in caplog.text


def test_a_bug_in_storing_an_alert_is_logged_with_its_place_and_without_its_message(caplog):
    words = "a visitor's words"
    with mock.patch.object(QuerySet, "update", side_effect=KeyError(words)):
        raise_alert(OUTAGE)
    assert "KeyError" in caplog.text and "in _count_repeat" in caplog.text and words not in caplog.text


@pytest.mark.django_db(transaction=True)
def test_a_storm_is_delivered_once_and_its_caller_does_not_wait(webhook, mailoutbox):
    webhook.may_answer.clear()
    for _ in range(3):
        raise_alert(OUTAGE, subject="<!channel>")
    assert webhook.received == []
    webhook.may_answer.set()
    delivery._delivery_thread.submit(lambda: None).result()
    deliver_due()

    [posted], [mail], alert = webhook.received, mailoutbox, Alert.objects.get()
    assert (posted["kind"], mail.to) == ("outage", ["ops@site.example"])
    assert alert.title in mail.subject
    assert alert.advice in mail.body
    assert f"{alert.title} (&lt;!channel&gt;)" in posted["text"]


def test_only_the_channel_that_failed_is_tried_again_and_only_after_a_pause(webhook, mailoutbox, clock, caplog):
    webhook.status = 503
    raise_alert(OUTAGE)
    deliver_due()
    deliver_due()
    assert (len(webhook.received), Alert.objects.get().delivery_error) == (1, "webhook: HTTP 503")
    webhook.status = 200
    for _ in range(2):
        clock.advance(hours=1)
        deliver_due()
    assert (len(webhook.received), len(mailoutbox), Alert.objects.get().delivery_error) == (2, 1, "")
    assert "s3cret" not in caplog.text


def test_delivery_gives_up_in_the_end(webhook, clock):
    webhook.status = 500
    raise_alert(OUTAGE)
    for _ in range(12):
        deliver_due()
        clock.advance(days=1)
    assert len(webhook.received) == 10
