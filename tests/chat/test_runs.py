import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone

from sandy.chat import runs
from sandy.chat.interrupted import close_interrupted
from sandy.models import Conversation, Exchange, LedgerEntry
from tests.support.shop import ANSWER, DELIVERY, QUESTION
from tests.support.waiting import wait_until
from tests.support.web import events_of

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def gate(model):
    """Holds the answer after its first words."""
    event = threading.Event()
    model.reads(DELIVERY["key"], ANSWER, gate=event)
    yield event
    event.set()


def test_shutdown_waits_for_an_answer_whose_visitor_left(server, gate):
    server.ask_and_hang_up(QUESTION)
    threading.Timer(0.5, gate.set).start()

    server.stop()

    assert Exchange.objects.values_list("answer", "cost").get() == (ANSWER, 3_000_000)


def test_a_reloaded_page_sees_the_text_so_far(server, gate, monkeypatch):
    monkeypatch.setattr(runs, "SAVE_EVERY_SECONDS", 0)
    token = server.ask_and_hang_up(QUESTION)["conversation"]

    partial = wait_until(lambda: server.transcript(token)[-1]["text"])

    assert ANSWER.startswith(partial) and server.transcript(token)[-1]["in_progress"]
    gate.set()


def test_the_same_request_again_follows_the_first_and_costs_nothing(server, model, gate):
    request_id = str(uuid.uuid4())
    start = server.ask_and_hang_up(QUESTION, request_id=request_id)
    threading.Timer(0.2, gate.set).start()

    again = server.ask(QUESTION, request_id=request_id)

    assert again.all("start") == [start]
    assert again.streamed == again.done["text"] == ANSWER
    assert len(model.requests) == 2


def test_twin_requests_at_once_are_one_question(server, model):
    request_id = str(uuid.uuid4())
    with ThreadPoolExecutor(4) as pool:
        heard = list(pool.map(lambda _: server.ask(QUESTION, request_id=request_id), range(4)))

    assert {each.done["text"] for each in heard} == {ANSWER}
    assert (Conversation.objects.count(), len(model.requests)) == (1, 2)


def test_a_second_question_in_a_busy_conversation_keeps_each_answer_with_its_question(server, model, gate):
    token = server.ask_and_hang_up(QUESTION)["conversation"]
    model.reads(DELIVERY["key"], "תשובה שנייה.")

    server.ask("שאלה שנייה", token)
    gate.set()

    expected = [QUESTION, ANSWER, "שאלה שנייה", "תשובה שנייה."]
    assert wait_until(lambda: [message["text"] for message in server.transcript(token)] == expected)


def test_a_run_that_died_is_closed_with_quotes_and_its_reserved_cost(server):
    conversation = Conversation.objects.create()
    long_ago = timezone.now() - timedelta(minutes=5)
    dead = conversation.exchanges.create(question=QUESTION, answer="חצי תש", asked_at=long_ago)
    running = conversation.exchanges.create(question=QUESTION)
    LedgerEntry.objects.create(exchange=dead, purpose="visitor", model="claude-haiku-4-5", reserved=7)

    close_interrupted()

    dead.refresh_from_db()
    running.refresh_from_db()
    assert (dead.outcome, dead.cost, running.outcome) == ("quoted", 7, "")
    assert "חצי תש" not in dead.answer


def test_a_visitor_who_resumes_a_dead_processs_answer_does_not_wait_for_the_job(server, monkeypatch):
    monkeypatch.setattr("sandy.api.chat.REPLAY_POLL_SECONDS", 0)
    request_id = uuid.uuid4()
    Conversation.objects.create().exchanges.create(question=QUESTION, answer="חצי תש", request_id=request_id)

    heard = server.ask(QUESTION, request_id=str(request_id))

    assert heard.done["outcome"] == "quoted" and "חצי תש" not in heard.done["text"]


def test_a_run_whose_model_is_silent_keeps_showing_other_processes_that_it_is_alive(server, gate, monkeypatch):
    monkeypatch.setattr(runs, "PULSE_SECONDS", 0.05)
    monkeypatch.setattr(runs, "SAVE_EVERY_SECONDS", 0)
    server.ask_and_hang_up(QUESTION)

    first = wait_until(lambda: Exchange.objects.get().total_ms)
    wait_until(lambda: Exchange.objects.get().total_ms > first)

    assert Exchange.objects.get().outcome == ""


def test_under_wsgi_the_answer_arrives_whole(client):
    response = client.post("/sandy/api/chat", {"message": QUESTION}, content_type="application/json")

    assert list(events_of(response.text.split("\n")))[-1][1]["text"] == ANSWER
