"""Answers that end while the database is away."""

import shutil
import threading
import uuid
from datetime import timedelta
from unittest import mock

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from sandy import spend
from sandy.chat import exchanges
from sandy.chat.interrupted import close_interrupted
from sandy.conf import deployment
from sandy.conversations.erasure import erase_conversation
from sandy.insights.feed import placing
from sandy.llm.trace import stored_prompt
from sandy.models import Alert, Config, Conversation, Exchange, FeedItem, Finding, LedgerEntry, Purpose, Read
from sandy.outages import late_writes
from sandy.providers.base import ProviderError
from sandy.spend.sweeping import sweep_ledger
from tests.support.clock import Clock
from tests.support.model_server import Reply, read, results_in
from tests.support.shop import ANSWER, DELIVERY, QUESTION, WARRANTY
from tests.support.waiting import wait_until
from tests.support.web import events_of

pytestmark = pytest.mark.usefixtures("shop")
COST = 3_000_000


@pytest.fixture
def ask_into_an_outage(chat, model, outage):
    """The database goes as the model begins its last reply, and is back once the visitor has it."""

    def ask(last_reply=None):
        def script(request):
            if not results_in(request):
                return read(DELIVERY["key"])
            outage.begin()
            return last_reply or Reply(text=ANSWER)

        model.script = script
        heard = chat.ask(QUESTION)
        outage.end()
        assert Exchange.objects.get().outcome == ""
        return heard

    return ask


def files():
    return list(deployment().data_dir.glob(f"{late_writes.FOLDER}/*"))


def assert_stored_whole():
    exchange = Exchange.objects.get()
    assert (exchange.outcome, exchange.reason, exchange.answer, exchange.cost) == ("answered", "", ANSWER, COST)
    assert list(LedgerEntry.objects.values_list("state", "cost")) == [("settled", COST // 2)] * 2
    assert list(Read.objects.values_list("key", flat=True)) == [DELIVERY["key"]]
    assert all(part["text"] for part in stored_prompt(exchange.trace))
    assert files() == []


def run_the_jobs_on_another_machine(monkeypatch):
    Clock(monkeypatch, timezone.now() + timedelta(minutes=30))
    with mock.patch.object(late_writes, "write_now"):
        close_interrupted()
        sweep_ledger()
        placing.catch_up()


def test_the_answer_and_its_cost_are_stored_with_no_further_question(ask_into_an_outage, monkeypatch):
    monkeypatch.setattr(late_writes, "RETRY_SECONDS", 0.01)
    with mock.patch.object(late_writes._backlog, "write"):  # until the test has seen the row unfinished
        assert ask_into_an_outage().done["text"] == ANSWER

    wait_until(lambda: not files())
    assert_stored_whole()


def test_tries_that_fail_lose_nothing(ask_into_an_outage, outage):
    ask_into_an_outage()
    with outage.lasting():
        assert not any(late_writes.write_now() for _ in range(20))

    assert late_writes.write_now()
    assert_stored_whole()


@pytest.mark.parametrize("job", [close_interrupted, sweep_ledger])
def test_the_jobs_store_what_a_process_left_when_it_died(ask_into_an_outage, sandy_settings, monkeypatch, job):
    ask_into_an_outage()
    sandy_settings()  # all that was in memory is gone
    Clock(monkeypatch, timezone.now() + timedelta(minutes=30))

    job()

    assert_stored_whole()


def test_it_replaces_the_quotes_and_the_bound_that_another_machine_left(ask_into_an_outage, monkeypatch):
    ask_into_an_outage()
    run_the_jobs_on_another_machine(monkeypatch)
    assert (Exchange.objects.get().outcome, LedgerEntry.objects.latest("pk").state) == ("quoted", "abandoned")

    late_writes.write_now()

    assert_stored_whole()
    assert spend.usage().cost == COST


def test_the_feed_follows_the_real_outcome(ask_into_an_outage, monkeypatch):
    ask_into_an_outage(Reply(tool="flag_unanswered", arguments={"topic": "משלוח לחו״ל"}))
    run_the_jobs_on_another_machine(monkeypatch)
    assert not FeedItem.objects.get().unanswered

    late_writes.write_now()
    placing.catch_up()

    assert FeedItem.objects.values_list("unanswered", "topic__asked").get() == (True, 1)


def test_storing_twice_adds_nothing_twice(ask_into_an_outage, tmp_path):
    ask_into_an_outage(Reply(text=f"{ANSWER} https://elsewhere.example/page"))
    folder = deployment().data_dir / late_writes.FOLDER
    shutil.copytree(folder, tmp_path / "copy")
    late_writes.write_now()
    shutil.copytree(tmp_path / "copy", folder, dirs_exist_ok=True)

    late_writes.write_now()

    assert (Read.objects.count(), Finding.objects.get().kind, Alert.objects.get().count) == (1, "link", 1)
    assert (spend.usage().cost, files()) == (COST, [])


@pytest.mark.parametrize("closed_first", [False, True])
def test_an_erasure_meanwhile_wins(ask_into_an_outage, monkeypatch, closed_first):
    ask_into_an_outage(Reply(text=f"{ANSWER} https://elsewhere.example/page"))
    if closed_first:
        run_the_jobs_on_another_machine(monkeypatch)
    erase_conversation(Conversation.objects.get())

    late_writes.write_now()

    assert Exchange.objects.values_list("outcome", "answer", "trace", "cost").get() == ("answered", "", {}, COST)
    assert (Finding.objects.get().detail, files()) == ("", [])


def test_a_link_that_cannot_be_checked_costs_the_answer_only_that_link(ask_into_an_outage):
    heard = ask_into_an_outage(Reply(text=f"{ANSWER} ראו גם [אחריות]({WARRANTY['url']})."))

    assert heard.done["outcome"] == "answered" and ANSWER in heard.done["text"]
    assert WARRANTY["url"] not in heard.everything


def test_with_no_room_on_the_disk_the_answer_waits_in_memory(ask_into_an_outage):
    with mock.patch("pathlib.Path.write_text", side_effect=OSError):
        ask_into_an_outage()

    late_writes.write_now()

    assert_stored_whole()


def test_a_damaged_file_holds_up_no_other(ask_into_an_outage, sandy_settings, caplog):
    ask_into_an_outage()
    sandy_settings()
    damaged = files()[0].with_name("0.json")
    damaged.write_text('{"function": "sto')

    late_writes.write_now()

    assert "0.json cannot be read" in caplog.text
    damaged.unlink()
    assert_stored_whole()


def test_a_page_that_follows_the_answer_waits_out_the_outage(server, model, outage, monkeypatch):
    monkeypatch.setattr(late_writes, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr("sandy.api.chat.REPLAY_POLL_SECONDS", 0.1)
    gate, body = threading.Event(), {"message": QUESTION, "request_id": str(uuid.uuid4())}
    model.reads(DELIVERY["key"], ANSWER, gate=gate)
    server.ask_and_hang_up(**body)

    with server.http.stream("POST", "/sandy/api/chat", json=body) as again:
        lines = again.iter_lines()
        with outage.lasting():
            gate.set()
            wait_until(files)
            wait_until(lambda: outage.refused_reads)
        *_, (name, done) = events_of(lines)

    assert (name, done["text"]) == ("done", ANSWER)


def then_fails(function):
    """As when the server does the work, and its confirmation never comes."""

    def call(*arguments, **options):
        function(*arguments, **options)
        raise OperationalError

    return call


def test_a_reservation_whose_confirmation_was_lost_is_not_charged(outage):
    lost = mock.patch.object(LedgerEntry, "save", then_fails(LedgerEntry.save))
    with lost, pytest.raises(ProviderError):
        spend.reserve(COST, config=Config.load(), purpose=Purpose.VISITOR, model="any")
    assert LedgerEntry.objects.exists()

    late_writes.write_now()

    assert not LedgerEntry.objects.exists()


def test_a_refused_question_is_withdrawn_even_if_it_is_committed_after_the_return(outage, monkeypatch):
    monkeypatch.setattr(late_writes, "SECOND_TIME_AFTER_SECONDS", 0)
    with mock.patch.object(connection, "commit", then_fails(connection.commit)), pytest.raises(OperationalError):
        exchanges.open_exchange(QUESTION, Conversation(), Config.load())
    conversation, exchange = Conversation.objects.get(), Exchange.objects.get()

    late_writes.write_now()
    assert not Conversation.objects.exists()
    conversation.save()
    exchange.save()
    late_writes.write_now()

    assert (Conversation.objects.count(), Exchange.objects.count(), files()) == (0, 0, [])
