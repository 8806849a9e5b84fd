import io
import socket
import threading
from unittest.mock import ANY

import pytest
from django.core.management import call_command

from sandy.models import Alert, Exchange, Finding, LedgerEntry
from sandy.providers import resilience, transport
from tests.support.model_server import VENDOR_WORDS, Reply, read, results_in
from tests.support.shop import ANSWER, DELIVERY, QUESTION

KEY = DELIVERY["key"]


@pytest.fixture(autouse=True)
def short_pauses(shop, monkeypatch):
    monkeypatch.setattr(resilience, "RETRY_PAUSES", (0.001, 0.001))


def assert_quoted(heard):
    assert heard.done["outcome"] == "quoted" and "3 ימי עסקים" in heard.done["text"] and heard.done["sources"]
    assert VENDOR_WORDS not in heard.everything


def alerts():
    return list(Alert.objects.exclude(kind="finding").values_list("kind", flat=True))


@pytest.mark.parametrize(
    ("refusal", "attempts", "alert"),
    [
        *((Reply(status=status), 1, ["request_refused"]) for status in (400, 404, 413)),
        *((Reply(status=status), 1, ["key_rejected"]) for status in (401, 402, 403)),
        *((Reply(status=status), 3, []) for status in (408, 409, 429, 500, 529)),
        (Reply(status=429, error_code="enforced_spend_limit_reached"), 1, ["key_rejected"]),
        (Reply(status=429, retry_after="120"), 1, []),
    ],
    ids=lambda value: str(getattr(value, "status", value)),
)
def test_a_refused_request_is_free_and_retried_only_where_that_could_help(chat, model, refusal, attempts, alert):
    model.plays(refusal)

    assert_quoted(chat.ask(QUESTION))
    assert list(LedgerEntry.objects.values_list("cost", flat=True)) == [0] * attempts
    assert alerts() == alert


@pytest.mark.parametrize("hiccup", [Reply(status=529), Reply(breaks="hang_up")], ids=["overloaded", "hang-up"])
def test_a_passing_fault_is_not_felt(chat, model, hiccup):
    model.plays(hiccup, read(KEY), Reply(text=ANSWER))

    assert chat.ask(QUESTION).done["text"] == ANSWER


def test_a_vendor_that_cannot_be_reached_costs_nothing(chat, sandy_settings):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        sandy_settings(ANTHROPIC_BASE_URL=f"http://127.0.0.1:{closed.getsockname()[1]}")

        assert_quoted(chat.ask(QUESTION))
    assert Exchange.objects.get().cost == 0


@pytest.mark.parametrize("how", ["error", "cut", "reset", "garbage"])
def test_a_broken_stream_is_charged_for_all_the_output_it_could_have_had(chat, model, how):
    model.reads(KEY, ANSWER, breaks=how)

    assert_quoted(chat.ask(QUESTION))
    assert len(model.requests) == 2
    assert LedgerEntry.objects.latest("pk").cost == 1000 * 1000 + 1200 * 5000


def test_a_stalled_stream_is_given_up(chat, model, monkeypatch):
    monkeypatch.setattr(transport, "STALL_SECONDS", 1)
    gate = threading.Event()
    model.reads(KEY, ANSWER, gate=gate)

    assert_quoted(chat.ask(QUESTION))
    assert Exchange.objects.get().trace["steps"][-1]["detail"] == "stalled"
    gate.set()


def test_a_trickle_of_tool_arguments_ends_at_the_deadline(chat, model, monkeypatch):
    monkeypatch.setattr(resilience, "DEADLINE_SECONDS", 1)
    model.plays(read(KEY, "מילים " * 500, chunk=1, pause=0.05))

    assert_quoted(chat.ask(QUESTION))
    assert Exchange.objects.get().trace["steps"] == [
        {"kind": "fault", "fault": "broken", "detail": "too slow", "at_ms": ANY}
    ]


def test_a_preamble_to_a_second_read_is_not_an_answer(chat, model):
    model.plays(read(KEY), read(KEY, text="רגע, בודקת שוב."), Reply())

    assert_quoted(chat.ask(QUESTION))


def test_answers_that_keep_breaking_rest_the_vendor_though_its_tool_calls_succeed(chat, model):
    model.reads(KEY, ANSWER, breaks="cut")

    for _ in range(4):
        assert_quoted(chat.ask(QUESTION))

    assert len(model.requests) == 3 * 2


@pytest.mark.parametrize("stop", ["refusal", "model_context_window_exceeded", "schema_enforcement_failed", "novel"])
def test_an_unusable_reply_is_replaced_by_quotes(chat, model, stop):
    model.reads(KEY, ANSWER, stop=stop)

    assert_quoted(chat.ask(QUESTION))


@pytest.mark.parametrize("stop", ["max_tokens", "schema_enforcement_failed"])
def test_a_tool_call_that_may_be_incomplete_is_not_run(chat, model, stop):
    model.plays(Reply(tool="get_article", arguments='{"key": "gui', stop=stop))

    assert_quoted(chat.ask(QUESTION))
    assert len(model.requests) == 1


def test_an_answer_that_ran_out_of_tokens_is_kept_and_marked(chat, model):
    model.reads(KEY, ANSWER, stop="max_tokens")

    assert chat.ask(QUESTION).done["text"] == f"{ANSWER}…"
    assert Finding.objects.get().kind == "cut_short"


def test_a_paused_turn_is_continued(chat, model):
    model.plays(read(KEY), Reply(text="משלוח מגיע", stop="pause_turn"), Reply(text="בתוך 3 ימי עסקים."))

    assert chat.ask(QUESTION).done["text"].split() == ["משלוח", "מגיע", "בתוך", "3", "ימי", "עסקים."]
    assert model.requests[-1]["messages"][-1]["role"] == "user"


def test_a_model_that_reads_and_says_nothing_is_replaced_by_quotes(chat, model):
    model.plays(read(KEY), Reply(text=" "))

    assert_quoted(chat.ask(QUESTION))
    assert results_in(model.requests[-1])


def test_after_three_failed_questions_the_vendor_is_left_alone_and_staff_are_told_once(chat, model):
    model.plays(Reply(status=500))

    for _ in range(6):
        assert_quoted(chat.ask(QUESTION))

    assert len(model.requests) == 3 * 3
    assert alerts() == ["outage"]


def test_a_question_that_is_declined_for_money_does_not_use_up_the_try_after_a_rest(
    chat, model, configure, monkeypatch
):
    model.plays(Reply(status=500))
    with monkeypatch.context() as patch:
        patch.setattr(resilience, "REST_SECONDS", 0)
        for _ in range(3):
            chat.ask(QUESTION)
    model.reads(KEY, ANSWER)

    configure(hourly_cap_usd=0)
    assert_quoted(chat.ask(QUESTION))
    configure(hourly_cap_usd=2)

    assert chat.ask(QUESTION).done["outcome"] == "answered"


def test_a_rested_vendor_is_tried_by_one_call_and_then_trusted_again():
    now = [0.0]
    breaker = resilience.Breaker(lambda: now[0])
    for _ in range(3):
        breaker.failed()
    assert not breaker.admits()

    now[0] += resilience.REST_SECONDS
    assert [breaker.admits(), breaker.admits()] == [True, False]

    breaker.succeeded()
    assert breaker.admits()


def test_a_question_that_does_not_fit_under_a_ceiling_gets_quotes(chat, model, configure):
    configure(hourly_cap_usd="0.001")

    assert_quoted(chat.ask(QUESTION))
    assert not model.requests and Exchange.objects.get().reason == "ceiling"


def test_a_fault_of_sandys_own_still_gets_an_answer_and_logs_no_words(chat, monkeypatch, caplog):
    def fail(query, _):
        raise ValueError(query.question)

    monkeypatch.setattr("sandy.knowledge.prompt_index", fail)

    assert_quoted(chat.ask(QUESTION))
    assert "ValueError" in caplog.text and QUESTION not in caplog.text


def test_staffs_failing_calls_do_not_rest_the_vendor_for_visitors(chat, model):
    model.plays(Reply(status=401))
    for _ in range(3):
        call_command("sandy_ask", QUESTION, stdout=io.StringIO())
    model.reads(KEY, ANSWER)

    assert chat.ask(QUESTION).done["text"] == ANSWER
