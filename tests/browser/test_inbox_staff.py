import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from sandy.conversations.erasure import erase_conversation
from sandy.inbox import visitor_actions
from tests.browser.conftest import PATIENCE_MS
from tests.support.editing import PASSWORD
from tests.support.help_desk import INBOX, Supporter, requested, texts_of, thread_url
from tests.support.shop import DELIVERY

PHONE = {"viewport": {"width": 360, "height": 740}}


def sit_down(page, server, login):
    cookies = Supporter(login, login.title()).cookies
    page.context.add_cookies([{"name": name, "value": each.value, "url": server.url} for name, each in cookies.items()])
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def reply_box(page):
    return page.get_by_label("The reply")


@pytest.fixture
def dana(page, server):
    return sit_down(page, server, "dana")


@pytest.fixture
def yossi(browser, server):
    with browser.new_context(**PHONE) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield sit_down(context.new_page(), server, "yossi")


def test_two_colleagues_on_one_thread(dana, yossi, server, publish):
    publish(**DELIVERY)
    thread = requested("חויבתי פעמיים\n" + "ועוד שורה\n" * 40)
    urls = []
    dana.on("request", lambda request: urls.append(request.url))
    for each in (dana, yossi):
        each.goto(server.url + thread_url(thread))
    reply_box(yossi).fill("אני בודק")
    yossi.get_by_role("log").evaluate("log => log.scrollTop = -200")
    reading = yossi.get_by_text("חויבתי פעמיים")
    place = reading.bounding_box()["y"]

    reply_box(dana).fill("זיכינו אותך.")
    dana.get_by_text("Insert a link").click()
    dana.get_by_label("Words from the article").fill("משלוח")
    button(dana, DELIVERY["title"]).click()
    button(dana, "Send and close").dblclick()
    expect(reply_box(dana)).to_have_value("")

    expect(button(yossi, "New messages ↓")).to_be_visible()
    assert reading.bounding_box()["y"] == pytest.approx(place, abs=1)
    expect(reply_box(yossi)).to_be_focused()
    button(yossi, "Send").dblclick()
    expect(yossi.get_by_text("The reply was not sent.")).to_be_visible()
    expect(yossi.get_by_text("זיכינו אותך.")).to_be_in_viewport()
    (hers,) = texts_of(thread, "staff")
    assert hers.startswith(f"זיכינו אותך.\n{DELIVERY['title']}\nhttps://shop.example/")

    button(yossi, "Send").click()
    expect(dana.get_by_text("With Yossi")).to_be_visible()
    dana.get_by_text("Private note").click()
    expect(button(dana, "Send")).to_be_hidden()
    dana.get_by_label("The note").fill("כבר זיכיתי")
    button(dana, "Save the note").click()
    expect(yossi.get_by_text("כבר זיכיתי")).to_be_in_viewport()
    assert texts_of(thread, "staff") == [hers, "אני בודק"]
    assert yossi.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert all(url.startswith(server.url) for url in urls)


def test_a_draft_outlives_a_reload_a_lost_answer_and_an_expired_login(dana, server):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    thread = requested()
    url = server.url + thread_url(thread)
    dana.goto(url)
    reply_box(dana).fill("טיוטה")
    dana.route(url, lose_the_answer, times=1)
    button(dana, "Send").click()
    expect(dana.get_by_text("No answer came from the server")).to_be_visible()
    visitor_actions.forward(thread.conversation, "קיבלתי", None)
    dana.reload()
    expect(reply_box(dana)).to_have_value("טיוטה")

    Session.objects.all().delete()
    dana.get_by_role("link", name="Log in again").click()
    dana.get_by_label("Username").fill("dana")
    dana.get_by_label("Password").fill(PASSWORD)
    button(dana, "Log in").click()
    expect(reply_box(dana)).to_have_value("טיוטה")
    button(dana, "Send").click()
    expect(dana.get_by_text("had already been sent")).to_be_visible()
    assert texts_of(thread, "staff") == ["טיוטה"]

    reply_box(dana).fill("עוד טיוטה")
    erase_conversation(thread.conversation)
    expect(dana.get_by_text("has been erased")).to_be_visible()
    assert "נועה" not in dana.content() and "טיוטה" not in dana.evaluate("JSON.stringify(sessionStorage)")


def test_the_list_the_menu_and_the_title_take_in_a_new_request(dana, server):
    requested(name="חדשה", phone="052-2345678")
    dana.clock.install()
    dana.goto(server.url + INBOX)
    requested(name="ותיקה", phone="052-2345678", minutes_ago=30)

    dana.clock.fast_forward(5000)

    expect(dana.locator(".sandy-request strong")).to_have_text(["ותיקה", "חדשה"])
    expect(dana).to_have_title(re.compile(r"^\(2\) Inbox"))
    expect(dana.get_by_role("link", name="Inbox (2)")).to_be_visible()


def test_a_message_that_arrives_during_a_reply_counts_as_read_only_once_it_could_have_been(dana, server):
    thread = requested("חויבתי פעמיים")
    dana.clock.install()
    dana.goto(server.url + thread_url(thread))

    def reply_across(message, seconds_in_view):
        reply_box(dana).fill("בודקת")
        visitor_actions.request_person(thread.conversation, {}, message)
        expect(dana.get_by_text(message)).to_be_visible()
        if seconds_in_view:
            dana.clock.fast_forward(seconds_in_view * 1000)
            reply_box(dana).fill("טיפלתי בשניהם")
        button(dana, "Send").click()
        expect(reply_box(dana)).to_have_value("")

    reply_across("וגם בחודש שעבר", 0)
    expect(dana.get_by_text("the request still waits")).to_be_visible()
    reply_across("ויש עוד חיוב", 5)
    expect(dana.locator("#waited")).to_have_count(0)
