import pytest

from sandy.conversations import reply_requests
from sandy.conversations.erasure import erase_old_text
from sandy.inbox import staff_actions, visitor_actions
from sandy.models import Conversation, InboxMessage, InboxThread
from tests.support.traffic import asked

from .visits import EMAIL, WORD, let_days_pass, requested, tables_holding

pytestmark = pytest.mark.django_db


def standing():
    state, erased_at, phone = Conversation.objects.values_list("state", "erased_at", "thread__phone").get()
    return state, "erased" if erased_at else "kept", phone


def test_a_recent_inbox_message_keeps_the_conversation_open_while_its_old_words_go(colleague):
    conversation = requested(text=WORD)
    let_days_pass(91)
    staff_actions.reply(conversation.pk, colleague, "סליחה על העיכוב")

    erase_old_text()

    assert standing() == ("with_person", "kept", "+972522345678")
    assert not tables_holding(WORD) and tables_holding("סליחה על העיכוב")


@pytest.mark.parametrize(
    ("days", "expected"), [(89, ("waiting", "kept", "+972522345678")), (91, ("closed", "erased", ""))]
)
def test_a_request_that_nobody_answered_waits_until_the_retention_period_ends(days, expected):
    requested()
    let_days_pass(days)

    erase_old_text()

    assert standing() == expected
    assert InboxThread.objects.exclude(waiting_since=None).exists() == (days == 89)
    assert InboxMessage.objects.values_list("kind", "first_reply_at").get() == ("requested", None)


def test_closing_an_idle_thread_does_not_lengthen_the_period(colleague):
    staff_actions.reply(requested().pk, colleague, "בדקנו")
    let_days_pass(91)

    staff_actions.close_idle_threads()
    erase_old_text()

    assert standing() == ("closed", "erased", "")


@pytest.mark.parametrize(
    ("is_open", "expected"), [(True, ("waiting", "kept", "+972522345678")), (False, ("closed", "kept", ""))]
)
def test_later_questions_to_sandy_keep_the_contact_only_for_an_open_request(is_open, expected):
    conversation = requested()
    if not is_open:
        visitor_actions.withdraw(conversation)
    let_days_pass(91)
    asked("ומה עם אחריות?", conversation=conversation)

    erase_old_text()

    assert standing() == expected


def test_a_reply_address_left_today_in_an_old_conversation_is_kept():
    conversation = asked().conversation
    let_days_pass(91)
    reply_requests.ask_for_reply(conversation, EMAIL)

    erase_old_text()

    assert Conversation.objects.values_list("reply_address", "reply_due").get() == (EMAIL, True)
