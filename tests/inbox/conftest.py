from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from sandy.models import Exchange, InboxMessage
from tests.support.clock import Clock
from tests.support.receivers import set_mail_server, smtp_server, webhook_server

from .people import EMAIL, PHONE, TEAM_EMAIL, Staff, Visitor

SUNDAY_NOON = datetime(2027, 1, 3, 12, tzinfo=ZoneInfo("Asia/Jerusalem"))


@pytest.fixture(autouse=True)
def inbox_on(configure):
    configure(inbox=True)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock(monkeypatch, SUNDAY_NOON)
    for field in (InboxMessage.at.field, Exchange.asked_at.field):  # their defaults hold the real function
        monkeypatch.setattr(field, "get_default", lambda: clock.now)
    return clock


@pytest.fixture
def visitor():
    return Visitor()


@pytest.fixture
def waiting(visitor):
    assert visitor.asks_for_a_person(name="דנה", phone=PHONE, email=EMAIL, message="חויבתי פעמיים").status_code == 200
    return visitor


@pytest.fixture
def noa():
    return Staff("noa.l", "נועה")


@pytest.fixture
def omer():
    return Staff("omer")


@pytest.fixture
def only_the_job_sends(monkeypatch):
    monkeypatch.setattr("sandy.inbox.notifying.booking.in_background", lambda _: None)


@pytest.fixture
def mailbox(settings, configure):
    with smtp_server() as mailbox:
        set_mail_server(settings, "127.0.0.1", mailbox.port)
        configure(support_email=TEAM_EMAIL)
        yield mailbox


@pytest.fixture
def webhook(configure, no_root_certificates):
    with webhook_server() as server:
        configure(handoff_webhook_url=server.url)
        yield server
