import threading
import time

import pytest
from django.contrib.admin.models import DELETION, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import connection, connections
from django.utils.text import Truncator

from sandy.conversations.erasure import erase_conversation
from sandy.evals.stored import admin_runs
from sandy.evals.stored.admin_tasks import stored_suite
from sandy.inbox import staff_actions
from sandy.insights.feed import curation, placing
from sandy.models import Config, Conversation, Entry, EvalLabel, EvalRun, EvalTask, Exchange, Phrasing, Topic
from tests.support.editing import fields_of
from tests.support.shop import ANSWER, DELIVERY
from tests.support.traffic import asked
from tests.support.waiting import wait_until

from .visits import PHONE, QUESTION, WORD, requested, tables_holding

pytestmark = pytest.mark.django_db
LONG = f"שלום, הזמנתי אצלכם {WORD} לפני שבועיים לרחוב הרצל בחולון, ועד היום היא לא הגיעה אליי הביתה"


def save_everywhere(text):
    EvalTask.objects.create(name="משימה", definition={"turns": [text]})
    EvalLabel.objects.create(question=text, answer="תשובה")
    Phrasing.objects.create(entry=Entry.objects.create(key="page"), text=text)
    curation.rename(Topic.objects.create().pk, text)


def copies_left():
    kinds = (EvalTask.objects, EvalLabel.objects, Phrasing.objects, Topic.objects.filter(title_reviewed=True))
    return [rows.count() for rows in kinds]


@pytest.mark.parametrize(
    ("question", "saved", "left"),
    [
        (QUESTION, f"יֵשׁ לכם  {WORD}, למכירה", 0),
        (QUESTION, f"שאלו אותנו: {QUESTION} (בצ׳אט)", 0),
        (LONG, Truncator(LONG).chars(60), 0),
        (WORD, WORD, 0),
        ("משלוח", "כמה עולה משלוח?", 1),
        ("איפה החבילה של דנה", "איפה החבילה", 1),
        ("???", "!!!", 1),
    ],
)
def test_a_copy_with_no_link_is_known_by_its_words(question, saved, left):
    exchange = asked(question)
    save_everywhere(saved)

    erase_conversation(exchange.conversation)

    assert copies_left() == [left] * 4


def test_a_visitor_cannot_delete_staffs_work_by_repeating_it():
    save_everywhere(f"{QUESTION} {PHONE}")

    erase_conversation(requested(f"{QUESTION} {PHONE}", text=QUESTION))

    assert copies_left() == [1] * 4


def test_words_that_two_visitors_wrote_stay_until_both_are_erased():
    first, second = asked(QUESTION), asked(QUESTION.rstrip("?"))
    save_everywhere(QUESTION)

    erase_conversation(first.conversation)
    assert copies_left() == [1] * 4
    erase_conversation(second.conversation)
    assert copies_left() == [0] * 4


def test_a_greeting_does_not_make_another_conversations_task_a_copy():
    exchange = asked("שלום")
    EvalTask.objects.create(name="משלוח", definition={"turns": ["שלום", "מתי מגיע המשלוח?"]})

    erase_conversation(exchange.conversation)

    assert EvalTask.objects.exists()


def test_a_task_that_staff_reworded_goes_with_its_conversation(operator):
    exchange = asked(QUESTION)
    operator.post(f"/admin/sandy/evaltask/add/?exchange={exchange.pk}", {"name": "חיות", "turns": "מוכרים קרנפים?"})
    assert tables_holding("חיות") == {"sandy.EvalTask", "admin.LogEntry"}

    erase_conversation(exchange.conversation)

    assert tables_holding("חיות", "קרנפים") == set()


@pytest.mark.parametrize("kind", ["evaltask", "evallabel"])
def test_a_form_that_was_open_during_the_erasure_is_not_saved(operator, kind):
    exchange = asked(QUESTION, answer="אין")
    url = f"/admin/sandy/{kind}/add/?exchange={exchange.pk}"
    filled = fields_of(operator.get(url)) | {"clarity": "true"}
    erase_conversation(exchange.conversation)

    assert operator.post(url, filled).status_code == 404
    assert tables_holding() == set()


def test_the_log_forgets_a_label_of_several_turns_that_was_deleted_long_ago(admin_user):
    exchange = asked(LONG)
    logged = {"user": admin_user, "content_type": ContentType.objects.get_for_model(EvalLabel), "action_flag": DELETION}
    LogEntry.objects.create(object_repr=Truncator(f"Visitor: {LONG}\nAssistant: כן").chars(60), **logged)
    LogEntry.objects.create(object_repr="שאלה של מישהו אחר", **logged)

    erase_conversation(exchange.conversation)

    assert [WORD in name for name in LogEntry.objects.values_list("object_repr", flat=True)] == [False, False]
    assert tables_holding("מישהו אחר") == {"admin.LogEntry"}


def test_a_title_that_goes_gives_way_to_another_visitors_question():
    exchange, _ = asked(QUESTION, gap="חיות"), asked("יש לכם קרנף למכירה?", gap="חיות")
    placing.catch_up()
    curation.rename(Topic.objects.get().pk, QUESTION)

    erase_conversation(exchange.conversation)

    assert Topic.objects.values_list("title", "title_reviewed", "asked").get() == ("חיות", False, 2)


def test_a_run_under_way_stops_and_stores_no_trial_of_the_erased_task(shop, model, monkeypatch):
    exchange, gate, ended = asked(QUESTION), threading.Event(), threading.Event()
    for name, question in {"ראשונה": QUESTION, "שנייה": "מתי מגיע המשלוח?"}.items():
        EvalTask.objects.create(name=name, definition={"turns": [question]})
    model.reads(DELIVERY["key"], ANSWER, gate=gate)
    monkeypatch.setattr(admin_runs, "in_background", lambda *_: None)
    run = admin_runs.start(
        admin_runs.RunPlan(suite=stored_suite(), live=Config.load(), unsaved=Config.load()), 10**9, ""
    )
    in_thread(lambda: (admin_runs.perform(run.pk), ended.set()))
    wait_until(lambda: model.requests)

    erase_conversation(exchange.conversation)
    gate.set()

    wait_until(ended.is_set)
    assert tables_holding() == set()
    assert EvalRun.objects.values_list("status", "planned").get() == ("stopped", 1)


def test_an_erased_answer_is_not_reused_and_whoever_asked_the_same_keeps_theirs(shop, chat, configure):
    configure(answer_cache=True)
    first, second = chat.ask(QUESTION), chat.ask(QUESTION)
    assert Exchange.objects.get(pk=second.exchange_id).reused_from_id == first.exchange_id

    erase_conversation(Conversation.objects.get(token=first.token))
    third = chat.ask(QUESTION)

    assert Exchange.objects.get(pk=third.exchange_id).reused_from_id is None
    assert [message["text"] for message in chat.transcript(second.token)] == [QUESTION, ANSWER]


@pytest.mark.django_db(transaction=True)
def test_notes_that_race_an_erasure_are_erased_or_refused(colleague):
    conversation, written = requested(), threading.Event()

    def write_notes():
        with pytest.raises(Conversation.DoesNotExist):
            for _ in range(10_000):
                staff_actions.add_note(conversation.pk, colleague, WORD)
                written.set()
                if connection.vendor == "sqlite":
                    time.sleep(0.005)  # its lock has no queue, so a writer with no pause starves the rest

    writer = in_thread(write_notes)
    wait_until(written.is_set)
    erase_conversation(conversation)
    writer.join()

    assert tables_holding() == set()


def in_thread(work):
    def run():
        try:
            work()
        finally:
            connections.close_all()

    thread = threading.Thread(target=run)
    thread.start()
    return thread
