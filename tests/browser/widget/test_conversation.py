import re

import pytest
from playwright.sync_api import expect

from sandy.models import Conversation, Exchange
from tests.support.model_server import Reply
from tests.support.waiting import wait_until

from .harness import ANSWER, KEY, QUESTION, TITLE, whatsapp_text

NO_ANSWER = Reply(tool="flag_unanswered", arguments={"topic": "נושא"})


def test_only_a_plain_enter_sends_and_only_once(widget):
    widget.open().input.fill("שורה")
    widget.input.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    widget.input.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    widget.input.press("Shift+Enter")
    widget.page.keyboard.insert_text("שנייה")
    expect(widget.questions).to_have_count(0)

    widget.input.press("Enter")
    widget.input.press("Enter")
    expect(widget.finished).to_have_count(1)
    assert [exchange.question for exchange in Exchange.objects.all()] == ["שורה\nשנייה"]


def test_a_question_typed_during_an_answer_waits_in_the_box(widget, model, gate):
    model.reads(KEY, ANSWER, gate=gate)
    widget.open().send()
    widget.send("ועוד שאלה")

    expect(widget.input).to_have_value("ועוד שאלה")
    expect(widget.questions).to_have_text([QUESTION])


def test_the_opening_shows_the_editors_words_and_says_that_she_is_an_ai(widget, configure):
    configure(name="נועה", greeting="ברוכים הבאים", suggested_questions=[QUESTION], privacy_url="/privacy/")
    widget.open()

    expect(widget.dialog).to_contain_text(re.compile("נועה.*בינה מלאכותית.*ברוכים הבאים"))
    expect(widget.link("פרטיות")).to_have_attribute("href", f"{widget.sandy_url}/privacy/")
    widget.button(QUESTION).click()
    expect(widget.answer).to_have_text(ANSWER)
    expect(widget.button(QUESTION)).to_be_hidden()


def test_choices_are_buttons_that_ask(widget, model, publish):
    publish(key="guide:other", title="אימות שם השולח", body=ANSWER)
    model.plays(Reply(tool="answer_without_source", arguments={"reason": "unclear", "keys": [KEY, "guide:other"]}))
    widget.open().ask("שם")
    model.reads(KEY, ANSWER)
    widget.button(TITLE).click()

    expect(widget.questions).to_have_text(["שם", TITLE])
    expect(widget.answer).to_have_text(ANSWER)


def test_with_no_model_the_answer_is_drawn_as_a_quote(widget, sandy_settings):
    sandy_settings(ANTHROPIC_API_KEY="")

    expect(widget.open().ask().answer.locator("blockquote")).to_have_text(ANSWER)


@pytest.mark.parametrize("page", [{"permissions": ["clipboard-read", "clipboard-write"]}], indirect=True)
@pytest.mark.parametrize(
    "head", ["", "<script>navigator.clipboard.writeText = undefined</script>"], ids=["api", "http"]
)
def test_copy_gives_plain_text_with_the_source(widget, model, head):
    model.reads(KEY, "1. **נכנסים** להגדרות\n2. שומרים")
    widget.open(head=head).ask().button("העתקת התשובה").click()
    expect(widget.page.locator(".announcer")).to_contain_text("הועתקה")

    source = widget.link(TITLE).get_attribute("href")
    assert (
        widget.page.evaluate("navigator.clipboard.readText()") == f"1. נכנסים להגדרות\n2. שומרים\n\n{TITLE}: {source}"
    )


def test_a_thumb_is_saved_at_once_and_a_comment_may_follow(widget):
    widget.open().ask().button("התשובה לא עזרה").click()
    comment = widget.page.get_by_label("יש מה להוסיף?")
    comment.fill("חסר צילום מסך")
    assert Exchange.objects.get().helpful is False
    comment.press("Enter")

    expect(widget.page.locator(".done")).to_be_visible()
    assert Exchange.objects.get().comment == "חסר צילום מסך"
    widget.page.reload()
    expect(widget.button("התשובה לא עזרה")).to_have_attribute("aria-pressed", "true")


def test_a_new_conversation_starts_clean_and_leaves_the_old_one_stored(widget):
    widget.open().ask().button("שיחה חדשה").click()
    expect(widget.questions).to_have_count(0)
    widget.ask()

    assert Conversation.objects.filter(erased_at=None).count() == 2


def test_conversations_that_were_left_for_a_new_one_can_still_be_deleted(widget):
    widget.open().ask().button("שיחה חדשה").click()
    widget.page.reload()
    widget.button("מחיקת השיחות הקודמות").click()
    widget.button("מחיקה").click()
    expect(widget.notice).to_have_text("השיחות נמחקו.")
    assert not Conversation.objects.filter(erased_at=None).exists()

    widget.ask().button("שיחה חדשה").click()
    widget.ask().button("מחיקת השיחה").click()
    widget.button("מחיקה גם של השיחות הקודמות").click()
    expect(widget.notice).to_have_text("השיחות נמחקו.")
    assert not Conversation.objects.filter(erased_at=None).exists()
    assert widget.page.evaluate("localStorage.length") == 0


def test_deleting_asks_first_and_then_erases_the_conversation(widget):
    widget.open().ask().button("מחיקת השיחה").click()
    widget.button("ביטול").click()
    assert Exchange.objects.get().question == QUESTION

    widget.button("מחיקת השיחה").click()
    widget.button("מחיקה").click()
    expect(widget.notice).to_have_text("השיחה נמחקה.")
    expect(widget.questions).to_have_count(0)
    assert Exchange.objects.get().question == ""
    assert widget.page.evaluate("localStorage.length") == 0


def test_a_hand_off_is_a_labelled_button_that_carries_the_question(widget, model, configure):
    configure(support_url="https://wa.me/97235550100")
    model.plays(NO_ANSWER)
    widget.open().ask()

    assert whatsapp_text(widget.link("פנייה לצוות בוואטסאפ")) == QUESTION
    expect(widget.dialog).not_to_contain_text("wa.me")


def test_a_person_is_always_one_press_away_with_the_latest_question(widget, configure):
    configure(support_url="https://wa.me/97235550100?text=Hi")
    person = widget.open().link("פנייה לצוות")
    assert whatsapp_text(person) == "Hi"

    widget.ask("שם שולח 1+1 & עוד?")
    assert whatsapp_text(person) == "Hi\nשם שולח 1+1 & עוד?"
    assert "+" not in person.get_attribute("href")


def test_a_reply_address_goes_to_the_staff_and_not_to_the_model(widget, model, configure, mailoutbox):
    configure(support_email="staff@shop.example")
    model.plays(NO_ANSWER)
    widget.open().ask().button("קבלת מענה במייל").click()
    address = widget.page.get_by_label("כתובת מייל למענה")
    address.fill("visitor@")
    address.press("Enter")
    expect(widget.page.locator("form .problem")).to_contain_text("לא תקינה")

    address.fill("visitor@mail.example")
    address.press("Enter")
    expect(widget.page.locator(".done")).to_contain_text("הפנייה הועברה")
    assert wait_until(lambda: mailoutbox)[0].recipients() == ["staff@shop.example"]
    widget.ask()
    assert "visitor@" not in str(model.requests)


def test_asking_for_a_reply_before_any_question_opens_the_form_after_the_first(widget, configure):
    configure(support_email="staff@shop.example")
    widget.open().button("פנייה לצוות").click()
    expect(widget.notice).to_contain_text("קודם כותבים את השאלה")

    expect(widget.ask().page.get_by_label("כתובת מייל למענה")).to_be_focused()


def test_changing_a_vote_keeps_the_comment_that_was_sent(widget):
    widget.open().ask().button("התשובה לא עזרה").click()
    comment = widget.page.get_by_label("יש מה להוסיף?")
    comment.fill("חסר צילום מסך")
    comment.press("Enter")
    expect(widget.page.locator(".done")).to_be_visible()

    widget.page.locator(".thumb").first.click()

    expect(comment).to_have_value("חסר צילום מסך")
    assert Exchange.objects.values_list("helpful", "comment").get() == (True, "חסר צילום מסך")


def test_a_refused_deletion_gives_the_servers_reason(widget):
    widget.open().ask().button("מחיקת השיחה").click()
    refusal = {"error": "unavailable", "message": "משהו השתבש אצלנו."}
    cors = {"Access-Control-Allow-Origin": "*"}
    widget.page.route("**/conversations/*", lambda route: route.fulfill(status=503, json=refusal, headers=cors))

    widget.button("מחיקה").click()

    expect(widget.notice).to_contain_text(refusal["message"])


def test_articles_that_may_help_stand_apart_from_the_answer_and_survive_a_reload(widget, model):
    model.plays(NO_ANSWER)
    widget.open().ask()
    widget.page.reload()

    related = widget.page.locator(".turn > .related")
    expect(related).to_contain_text("אולי בכל זאת")
    expect(related.get_by_role("link")).to_have_text([TITLE])
    expect(widget.page.locator(".sources")).to_have_count(0)
    expect(widget.page.locator(".retry")).to_have_count(0)


def test_after_a_failure_the_retry_button_asks_again(widget, model):
    model.plays(Reply(status=400))
    widget.open().ask("פלגזץ קרמבל")
    expect(widget.answer).to_contain_text("משהו השתבש")
    model.reads(KEY, ANSWER)

    widget.page.locator(".retry").click()

    expect(widget.answer).to_have_text(ANSWER)
    expect(widget.questions).to_have_text(["פלגזץ קרמבל"] * 2)
    expect(widget.page.locator(".retry")).to_be_hidden()
