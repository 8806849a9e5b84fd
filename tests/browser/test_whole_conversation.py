"""A visitor on one web process and staff on another, with PostgreSQL, Redis, a Celery worker and SMTP."""

import re
import signal
from contextlib import ExitStack
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from benchmarks.drills.deployment import deployed
from benchmarks.harness.script import shuffled_questions
from tests.browser.conftest import PATIENCE_MS
from tests.browser.widget.harness import PHONE, Widget
from tests.support.receivers import smtp_server
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(400)]

TEAM, VISITOR, PASSWORD = "team@site.example", "dana@mail.example", "a long enough password"
HIRE = f"""
from django.contrib.auth.models import Group, User
User.objects.create_user("noa", password="{PASSWORD}", first_name="נועה", is_staff=True).groups.add(
    Group.objects.get(name="Sandy support"))
"""


@pytest.fixture
def mailbox():
    with smtp_server() as mailbox:
        yield mailbox


@pytest.fixture
def running(mailbox):
    with deployed(behind_pgbouncer=False, email_url=f"smtp://127.0.0.1:{mailbox.port}") as deployment:
        deployment.site.manage("sandy_config", "inbox=true", f"support_email={TEAM}")
        deployment.site.manage("shell", "-c", HIRE)
        yield deployment


@pytest.fixture
def new_page(browser):
    with ExitStack() as stack:

        def open_page():
            context = stack.enter_context(browser.new_context(**PHONE))
            context.set_default_timeout(PATIENCE_MS)
            return context.new_page()

        yield open_page


def log_in_at(page, url):
    page.goto(url)
    page.fill("[name=username]", "noa")
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    return page


def reply(staff, text):
    staff.fill("textarea[name=reply]", text)
    staff.dblclick("button[value=reply]")
    expect(staff.locator("textarea[name=reply]")).to_have_value("")


def test_from_a_question_to_a_person_and_back_by_way_of_a_mail(running, mailbox, new_page):
    (visitors_url, visitors_process), (staffs_url, _) = running.webs.items()
    questions, page = shuffled_questions(), new_page()
    page.goto(visitors_url)
    widget = Widget(page, None, visitors_url)
    widget.launcher.click()
    widget.ask(question := next(questions))
    page.click(".footer .person")
    for name, value in {"name": "דנה", "email": VISITOR, "message": "חויבתי <b>פעמיים</b>"}.items():
        page.fill(f".person-form [name={name}]", value)
    page.dblclick(".person-form .primary")

    (request,) = wait_until(lambda: mailbox.to(TEAM))
    link = re.search(r"http\S+/inboxthread/\S+", request.text)[0]
    staff = log_in_at(new_page(), link.replace(visitors_url, staffs_url))
    for text in (question, "חויבתי <b>פעמיים</b>"):
        expect(staff.get_by_role("log")).to_contain_text(text)
    reply(staff, "בודקת, רגע.")
    expect(page.locator(".staff")).to_contain_text(re.compile("נועה.*בודקת, רגע.", re.DOTALL))
    expect(staff.get_by_text("נקראה בצ׳אט")).to_be_visible()

    calls = running.sql("SELECT count(*) FROM sandy_ledgerentry")
    widget.send("אפשר גם ב-03-5550123")
    expect(staff.get_by_role("log")).to_contain_text("03-5550123")
    assert running.sql("SELECT count(*) FROM sandy_ledgerentry") == calls

    page.close()
    reply(staff, "זיכינו את החיוב.")
    staff.click("button[value=close]")
    running.sql("UPDATE sandy_inboxdelivery SET due_at = now() WHERE channel = 'visitor_mail'")
    running.sql("DELETE FROM sandy_jobrecord WHERE name = 'deliver_inbox'")  # so that it is due at once
    (mail,) = wait_until(lambda: mailbox.to(VISITOR))
    assert "זיכינו את החיוב." in mail.text and "בודקת" not in mail.text

    elsewhere = new_page()
    elsewhere.goto(re.search(r"http\S+#\S+", mail.text)[0])
    expect(elsewhere.locator(".staff")).to_have_count(2)
    assert len(mailbox.to(TEAM)) == 2
    returned = Widget(elsewhere, None, visitors_url)
    returned.send("הזיכוי לא הגיע")
    expect(staff.get_by_role("log")).to_contain_text("הזיכוי לא הגיע")
    returned.ask(next(questions))
    assert running.sql("SELECT outcome FROM sandy_exchange") == [("answered",)] * 2

    # The open chat is waiting for changes, which must not hold up a deploy.
    (token,) = running.sql("SELECT token FROM sandy_conversation")[0]
    with urlopen(f"{visitors_url}/sandy/api/conversations/{token}/events") as stream:
        visitors_process.process.send_signal(signal.SIGTERM)
        assert stream.read().count(b": waiting") < 6  # a whole stream has nine heartbeats or more
