from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, connections, transaction

from sandy.chat import exchanges, prompt_texts
from sandy.chat.values import Answer
from sandy.conversations.erasure import erase_conversation
from sandy.llm.trace import Trace, stored_prompt
from sandy.models import Conversation, Exchange, Outcome, PromptText
from tests.support.shop import QUESTION, WARRANTY
from tests.support.waiting import wait_until

on_postgres = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time")


def texts_of(exchange_id):
    return [part["text"] for part in stored_prompt(Exchange.objects.get(pk=exchange_id).trace)]


@pytest.fixture
def waiting_exchange(transactional_db):
    """A question whose answer will name a text that nothing names yet."""
    PromptText.objects.bulk_create([PromptText(digest="old", text="catalog"), PromptText(digest="unused", text="x")])
    return Conversation.objects.create().exchanges.create(question=QUESTION).pk


def answer(exchange_id):
    trace = Trace(prompt=[{"part": "index", "digest": "old"}], shared_texts={"old": "catalog"})
    exchanges.save_answer(exchange_id, Answer(outcome=Outcome.ANSWERED, text="תשובה", trace=trace))


def elsewhere(function, *arguments):
    try:
        function(*arguments)
    finally:
        connections.close_all()


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return cursor.fetchone()[0]


def test_a_text_is_deleted_after_the_last_trace_that_names_it(shop, chat, publish, monkeypatch):
    monkeypatch.setattr(prompt_texts, "BATCH", 1)
    first = chat.ask(QUESTION)
    publish(**WARRANTY | {"title": "אחריות"})
    second = chat.ask(QUESTION)
    shown = texts_of(second.exchange_id)
    prompt_texts.delete_unused()
    assert PromptText.objects.count() == 4  # the tools, the instructions and two catalogs

    erase_conversation(Conversation.objects.get(token=first.token))
    prompt_texts.delete_unused()

    assert (PromptText.objects.count(), texts_of(second.exchange_id)) == (3, shown)


def test_an_answer_that_is_stored_during_the_search_keeps_its_text(waiting_exchange, monkeypatch):
    named_by = prompt_texts._named_by

    def search_then_fall_behind(rows):
        monkeypatch.setattr(prompt_texts, "_named_by", named_by)
        digests = named_by(rows)
        answer(waiting_exchange)
        return digests

    monkeypatch.setattr(prompt_texts, "MOST_COMMITS_AT_ONCE", 0)
    monkeypatch.setattr(prompt_texts, "_named_by", search_then_fall_behind)
    prompt_texts.delete_unused()

    assert (texts_of(waiting_exchange), PromptText.objects.count()) == (["catalog"], 1)


@on_postgres
def test_the_deletion_waits_for_an_answer_that_is_not_yet_committed(waiting_exchange):
    with ThreadPoolExecutor(1) as other, transaction.atomic():
        answer(waiting_exchange)
        deleting = other.submit(elsewhere, prompt_texts.delete_unused)
        wait_until(lambda: someone_waits_for_a_lock() or deleting.done())
    deleting.result()

    assert (texts_of(waiting_exchange), PromptText.objects.count()) == (["catalog"], 1)


@on_postgres
def test_an_answer_that_meets_a_deletion_stores_its_text_again(waiting_exchange):
    with ThreadPoolExecutor(1) as other, transaction.atomic():
        prompt_texts.delete_unused()
        storing = other.submit(elsewhere, answer, waiting_exchange)
        wait_until(lambda: someone_waits_for_a_lock() or storing.done())
    storing.result()

    assert texts_of(waiting_exchange) == ["catalog"]
