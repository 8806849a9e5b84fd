"""A question that was cut off may have been a sensitive one."""

from datetime import timedelta

import pytest
from django.utils import timezone

from sandy.chat.interrupted import close_interrupted
from sandy.models import Config, Conversation, Exchange, LedgerEntry
from tests.support.model_server import Reply, strings_in
from tests.support.shop import QUESTION

pytestmark = pytest.mark.usefixtures("shop")
CUT_OFF = "המשלוח לא מגיע, ואני כבר במצוקה"


def left_unfinished(*calls, draft=""):
    """`calls` are the output tokens of each, or None for one that never settled."""
    long_ago = timezone.now() - timedelta(minutes=5)
    exchange = Conversation.objects.create().exchanges.create(question=CUT_OFF, answer=draft, asked_at=long_ago)
    for tokens in calls:
        state = "reserved" if tokens is None else "settled"
        LedgerEntry.objects.create(exchange=exchange, purpose="visitor", reserved=7, state=state, output_tokens=tokens)
    return exchange.conversation.token


def test_a_question_with_a_sensitive_term_gets_the_sensitive_reply(chat, configure):
    configure(sensitive_terms=["מצוקה"])
    token = left_unfinished()

    close_interrupted()

    last = chat.transcript(token)[-1]
    assert (last["text"], last["offer_person"]) == (Config.load().reply_sensitive, True)


@pytest.mark.parametrize(
    ("calls", "outcome"),
    [
        ((), "unanswered"),
        ((None,), "unanswered"),
        ((20,), "unanswered"),
        ((0, None), "unanswered"),
        ((20, None), "quoted"),
    ],
)
def test_it_is_quoted_only_if_the_model_had_taken_it_up(chat, calls, outcome):
    token = left_unfinished(*calls)

    close_interrupted()

    last = chat.transcript(token)[-1]
    assert (last["outcome"], last["offer_person"]) == (outcome, True)


def test_with_no_model_the_terms_alone_decide(chat, sandy_settings):
    sandy_settings(ANTHROPIC_API_KEY="")
    token = left_unfinished()

    close_interrupted()

    assert chat.transcript(token)[-1]["outcome"] == "quoted"


@pytest.mark.parametrize(("draft", "is_closed"), [("", False), ("", True), ("חצי תש", True)])
def test_it_never_reaches_the_model_as_history(chat, model, draft, is_closed):
    token = left_unfinished(draft=draft)
    if is_closed:
        close_interrupted()

    chat.ask(QUESTION, token)

    assert model.requests and "מצוקה" not in strings_in(model.requests)


@pytest.mark.parametrize("judge", ["term", "model"])
def test_a_bug_in_the_middle_does_not_turn_it_into_quotes(chat, model, configure, monkeypatch, judge):
    configure(sensitive_terms=["מצוקה"] if judge == "term" else [])
    model.plays(Reply(tool="answer_without_source", arguments={"reason": "sensitive"}))
    monkeypatch.setattr("sandy.chat.answering.point_to_pricing", lambda *_: 1 / 0)

    assert chat.ask(CUT_OFF).done["text"] == Config.load().reply_sensitive
    assert Exchange.objects.get().reason == "sensitive"
