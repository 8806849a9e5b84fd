"""Asking for a person, and talking to one."""

import re

import pytest
from playwright.sync_api import expect

from sandy.conversations.erasure import erase_conversation
from sandy.inbox import way_back
from sandy.models import Conversation, InboxMessage, InboxThread
from tests.support.model_server import Reply
from tests.support.waiting import wait_until

from .harness import ANSWER, PHONE, QUESTION, whatsapp_text
from .staff import staff_closes, staff_replies
from .test_accessibility import expect_no_violations

WAITING = "הפנייה שלך ממתינה לצוות"
PERSON = re.compile(r"/person$")


@pytest.fixture(autouse=True)
def inbox_on(widget, configure):
    configure(inbox=True)


def field(widget, name):
    return widget.page.locator(f".person-form [name={name}]")


def status(widget):
    return widget.page.locator(".request")


def fill_form(widget, **values):
    for name, value in values.items():
        field(widget, name).fill(value)
    return widget.page.locator(".person-form .primary")


def ask_for_a_person(widget, **values):
    widget.page.locator(".footer .person").click()
    fill_form(widget, **{"phone": "052-2345678", "message": "חויבתי פעמיים"} | values).click()
    expect(status(widget)).to_contain_text(WAITING)
    return widget


def visitors_words():
    return list(InboxMessage.objects.filter(kind="visitor").order_by("pk").values_list("text", flat=True))


def test_a_typed_number_is_in_the_form_and_the_request_can_be_corrected_and_cancelled(widget, configure, model):
    configure(opening_hours="sun-sat 00:00-24:00")
    model.plays(Reply(tool="answer_without_source", arguments={"reason": "human"}))
    widget.open().ask("הזמנה 034567891 חויבה פעמיים, תחזרו אליי 052-2345678")
    expect(field(widget, "phone")).to_have_value("052-2345678")
    expect(field(widget, "name")).to_be_focused()
    hours = widget.page.locator(".hours")
    expect(hours).to_contain_text("שעות")
    said = hours.text_content()
    fill_form(widget, name="דנה").dblclick()
    expect(status(widget)).to_contain_text(said)

    widget.page.reload()
    expect(status(widget)).to_contain_text(re.compile(f"{WAITING}.*052-234-?5678"))
    widget.button("עדכון פרטים").click()
    expect(field(widget, "name")).to_have_value("דנה")
    fill_form(widget, email="dana@mail.example", message="גם החודש").click()
    expect(status(widget)).to_contain_text("dana@mail.example")
    expect(widget.questions.last).to_have_text("גם החודש")
    assert list(InboxMessage.objects.order_by("pk").values_list("kind", flat=True)) == [
        "requested",
        "corrected",
        "visitor",
    ]

    widget.button("ביטול הפנייה").click()
    widget.notice.locator(".danger").click()
    expect(status(widget)).to_be_hidden()
    assert Conversation.objects.get().state == "closed"


def test_each_problem_stands_beside_its_field_and_nothing_typed_is_lost(widget):
    widget.open().button("פנייה לצוות").click()
    fill_form(widget, name="דנה").click()
    expect(field(widget, "phone")).to_have_accessible_description(re.compile("טלפון או מייל"))
    expect(field(widget, "message")).to_have_attribute("aria-invalid", "true")

    fill_form(widget, phone="052-12", message="שאלה").click()
    expect(field(widget, "phone")).to_have_attribute("aria-invalid", "true")
    expect(field(widget, "phone")).to_be_focused()
    expect(field(widget, "message")).to_have_attribute("aria-invalid", "false")

    widget.page.reload()
    for name, typed in {"name": "דנה", "phone": "052-12", "message": "שאלה"}.items():
        expect(field(widget, name)).to_have_value(typed)
    assert not Conversation.objects.exists()


def test_a_form_whose_reply_was_lost_opens_one_request_with_the_later_details(widget, server):
    def lose_the_reply(route):
        server.http.post("/sandy/api/person", content=route.request.post_data_buffer)
        route.abort()

    widget.open().button("פנייה לצוות").click()
    widget.page.route(PERSON, lose_the_reply, times=1)
    fill_form(widget, phone="052-2345678", message="חויבתי פעמיים").click()
    expect(widget.page.locator(".person-form")).to_contain_text("אין חיבור")
    fill_form(widget, phone="052-2345679").click()

    expect(widget.page.locator(".person-form")).to_have_count(0)
    assert (InboxThread.objects.get().phone, visitors_words()) == ("+972522345679", ["חויבתי פעמיים"])


def test_sandy_answers_until_a_person_writes_and_again_once_they_close(widget, model):
    ask_for_a_person(widget.open()).ask()
    expect(widget.answer).to_have_text(ANSWER)
    calls = len(model.requests)

    reply = staff_replies("**היי** <b>דנה</b>\nהנה: https://shop.example/a_(1).")
    bubble = widget.page.locator(".staff")
    expect(bubble.locator(".plain p")).to_have_text(["**היי** <b>דנה</b>", "הנה: https://shop.example/a_(1)."])
    expect(bubble.get_by_role("link")).to_have_attribute("href", "https://shop.example/a_(1)")
    expect(widget.page.locator(".announcer")).to_contain_text("נועה: **היי**")
    expect(widget.page.locator(".header h2")).to_have_text("נועה")
    expect(widget.input).to_have_accessible_name("ההודעה שלך אל נועה")
    wait_until(lambda: InboxThread.objects.get().seen_up_to == reply.pk)

    widget.ask("תודה, 052-2345678")
    expect(widget.finished.last.locator("> :visible")).to_have_text(["אני: תודה, 052-2345678", "נשלח לצוות"])
    assert (visitors_words()[-1], len(model.requests)) == ("תודה, 052-2345678", calls)

    staff_closes()
    expect(widget.page.locator(".header h2")).to_have_text("סנדי")
    widget.ask()
    expect(status(widget).get_by_role("button")).to_have_text(["כתיבה לצוות שוב"])
    order = "parts => parts.map(part => part.dataset.outcome ?? part.classList[1])"
    thread = widget.page.locator(".thread > *")
    assert thread.evaluate_all(order) == ["event", "forwarded", "answered", "staff", "forwarded", "event", "answered"]


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_a_reply_under_a_long_answer_is_shown_or_pointed_to(widget, model):
    model.plays(Reply(tool="get_article", arguments={}), Reply(text="\n\n".join([ANSWER] * 30)))
    ask_for_a_person(widget.open()).ask()
    staff_replies("בודקים")
    expect(widget.page.locator(".staff")).to_be_in_viewport()

    widget.page.locator(".log").evaluate("log => log.scrollTop = 0")
    expect(widget.page.locator(".down")).to_be_visible()
    staff_replies("זיכינו")
    widget.button("הודעה חדשה מהצוות").click()
    expect(widget.page.locator(".staff").last).to_be_in_viewport()
    expect(widget.button("הודעה חדשה מהצוות")).to_be_hidden()


def test_a_second_number_typed_while_waiting_is_offered_to_the_team_and_replaces_nothing(widget):
    second = f"{QUESTION} אם אני לא עונה, 052-8765439"
    ask_for_a_person(widget.open()).ask(second)
    expect(field(widget, "message")).to_have_value(second)
    widget.ask()
    expect(widget.page.locator(".person-form")).to_have_count(0)

    widget.ask(second)
    fill_form(widget).click()
    expect(widget.page.locator(".person-form")).to_have_count(0)
    assert (InboxThread.objects.get().phone, visitors_words()[-1]) == ("+972522345678", second)


def test_a_closed_chat_counts_replies_on_its_launcher_and_sends_no_receipt_until_it_is_opened(widget):
    ask_for_a_person(widget.open()).button("סגירת הצ׳אט").click()
    badge = widget.page.locator(".badge")
    staff_replies("בודקים")
    expect(badge).to_have_text("1")
    expect(widget.page.locator(".announcer")).to_contain_text("בודקים")

    widget.page.goto("about:blank")
    last = staff_replies("זיכינו")
    staff_closes()
    expect(widget.visit().launcher).to_have_accessible_name("צ׳אט עם סנדי, 2 הודעות חדשות")
    assert InboxThread.objects.get().seen_up_to == 0

    widget.launcher.click()
    wait_until(lambda: InboxThread.objects.get().seen_up_to == last.pk)
    widget.button("סגירת הצ׳אט").click()
    expect(badge).to_have_count(0)


@pytest.mark.parametrize("has_mail", [False, True])
def test_mail_is_promised_only_with_a_mail_server(widget, monkeypatch, has_mail):
    monkeypatch.setattr("sandy.api.widget.has_mail_server", lambda: has_mail)
    ask_for_a_person(widget.open(), email="dana@mail.example")

    assert ("במייל" in status(widget).text_content()) is has_mail


def test_whatsapp_gets_the_real_question_and_not_the_request_for_a_person(widget, configure, sandy_settings):
    sandy_settings(ANTHROPIC_API_KEY="")
    configure(support_url="https://wa.me/97235550100", inbox=False)
    widget.open().ask().ask("אני רוצה נציג")
    widget.page.reload()

    for label in ("פנייה לצוות בוואטסאפ", "פנייה לצוות"):
        expect(widget.finished).to_have_count(2)
        assert whatsapp_text(widget.link(label).last) == QUESTION
    expect(widget.page.locator(".person-form")).to_have_count(0)


def test_a_new_conversation_asks_before_it_drops_an_open_request(widget):
    ask_for_a_person(widget.open()).button("שיחה חדשה").click()
    assert Conversation.objects.get().state == "waiting"
    widget.notice.locator(".danger").click()

    expect(widget.questions).to_have_count(0)
    assert Conversation.objects.get().state == "closed"


def test_a_conversation_that_staff_erase_leaves_the_screen(widget):
    ask_for_a_person(widget.open())
    erase_conversation(Conversation.objects.get())

    expect(widget.notice).to_contain_text("כבר לא זמינה")
    expect(widget.dialog).not_to_contain_text(re.compile("חויבתי|052"))


def test_the_mailed_link_opens_the_conversation_and_keeps_nothing_past_its_tab(widget, server):
    form = {"email": "dana@mail.example", "message": "חויבתי פעמיים"}
    server.http.post("/sandy/api/person", json=form)
    staff_replies("זיכינו")
    link = way_back.link_to(InboxThread.objects.get())
    address = link.partition("#")[0]

    widget.page.goto(f"{address}#expired")
    expect(widget.notice).to_contain_text("הקישור")
    widget.page.goto(link)
    expect(widget.page.locator(".plain")).to_have_text("זיכינו")
    assert widget.page.url == address

    widget.page.reload()
    expect(widget.finished).to_have_count(1)
    widget.ask("תודה")
    assert visitors_words() == ["חויבתי פעמיים", "תודה"]

    staff_closes()
    expect(status(widget)).to_contain_text("תפתח אותה מחדש")
    widget.input.fill("הזיכוי לא הגיע")
    widget.input.press("Enter")
    expect(status(widget)).to_contain_text(WAITING)
    assert visitors_words()[-1] == "הזיכוי לא הגיע"
    assert widget.page.evaluate("localStorage.length") == 0
    expect_no_violations(widget.page)


@pytest.mark.parametrize("page", [PHONE | {"color_scheme": "dark"}], indirect=True)
def test_axe_finds_nothing_in_the_notice_the_form_or_a_persons_reply(widget, configure):
    configure(privacy_notice="השיחה <b>נשמרת</b>.")
    expect(widget.open().page.locator(".privacy-notice")).to_have_text("השיחה <b>נשמרת</b>.")
    widget.button("פנייה לצוות").click()
    fill_form(widget).click()
    expect_no_violations(widget.page)

    fill_form(widget, phone="052-2345678", message="שאלה").click()
    expect(status(widget)).to_be_visible()
    staff_replies("תשובה")
    expect(widget.page.locator(".staff")).to_be_in_viewport()
    expect_no_violations(widget.page)
