from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone
from lxml import html

from sandy.admin.common.roles import CONTENT_TEAM, EDITORS, OPERATORS
from sandy.conversations.erasure import erase_old_text
from sandy.core.guards import untrusted
from sandy.evals.stored.admin_tasks import stored_suite
from sandy.models import Config, Entry, EvalLabel, EvalRun, EvalTask, EvalTrial, Exchange, Topic
from tests.support.editing import SETTINGS_PAGE, fields_of, signed_in
from tests.support.model_server import Reply, read, results_in, strings_in
from tests.support.shop import ANSWER, DELIVERY, QUESTION
from tests.support.traffic import asked
from tests.support.waiting import wait_until

ADD_TASK, ADD_LABEL, ADD_RUN = (f"/admin/sandy/{name}/add/" for name in ("evaltask", "evallabel", "evalrun"))
TERSE = "עונים בקצרה."


@pytest.fixture
def editor(shop):
    return signed_in("editor", EDITORS)


@pytest.fixture
def exchange(shop):
    first = asked("שלום, כאן משה\nמחולון", answer="שלום!", outcome="small_talk")
    step = {"kind": "tool", "name": "get_article", "result": untrusted.wrap("שורה\nשנייה"), "is_error": False}
    sources = [{"key": DELIVERY["key"], "title": DELIVERY["title"], "url": DELIVERY["url"]}]
    fields = {"answer": ANSWER, "sources": sources, "model": "demo", "trace": {"steps": [step]}}
    return asked(QUESTION, conversation=first.conversation, **fields)


def prepared(editor, **typed):
    return editor.post(ADD_RUN, fields_of(editor.get(SETTINGS_PAGE)) | typed)


def finished(editor, page):
    url = editor.post(ADD_RUN, fields_of(page) | {"_start": "1"})["Location"]
    wait_until(lambda: "Refresh" not in editor.get(url))
    return html.fromstring(editor.get(url).text)


def test_the_form_makes_the_task_that_a_file_would_and_shows_it_again_as_typed(editor):
    typed = {"name": "משלוח", "turns": f"שלום\r\n\r\n{QUESTION}", "contains": "3 ימי | שלושה ימי\r\nעסקים"}
    editor.post(ADD_TASK, typed | {"outcome": "answered", "source": DELIVERY["key"], "prices_off": "on"})
    Entry.objects.update(published=False)
    url = f"/admin/sandy/evaltask/{EvalTask.objects.get().pk}/change/"

    assert editor.post(url, fields_of(editor.get(url))).status_code == 302

    (task,) = stored_suite().tasks
    assert (task.turns, task.contains) == (("שלום", QUESTION), (("3 ימי", "שלושה ימי"), ("עסקים",)))
    assert (task.outcomes, task.sources, task.settings) == (
        ("answered",),
        (DELIVERY["key"],),
        {"pricing_answers": False},
    )


@pytest.mark.parametrize(("field", "text"), [("turns", "שאלה\n" * 11), ("contains", "|"), ("forbids", "א" * 2001)])
def test_what_the_parser_refuses_is_shown_on_its_field(editor, field, text):
    page = editor.post(ADD_TASK, {"name": "a", "turns": QUESTION, field: text})

    assert list(page.context["adminform"].form.errors) == [field]
    assert not EvalTask.objects.exists()


def test_a_transcript_fills_the_form_and_only_the_reviewed_text_outlives_retention(exchange):
    operator = signed_in("operator", OPERATORS)
    url = f"{ADD_TASK}?exchange={exchange.pk}"
    assert url in operator.get(f"/admin/sandy/conversation/{exchange.conversation_id}/change/").text

    filled = fields_of(operator.get(url))
    assert filled["turns"] == f"שלום, כאן משה מחולון\r\n{QUESTION}"
    assert not EvalTask.objects.exists()
    operator.post(url, filled | {"turns": QUESTION})
    Exchange.objects.update(asked_at=timezone.now() - timedelta(days=91))
    erase_old_text()

    expected = {"turns": [QUESTION], "outcome": ["answered"], "source": [DELIVERY["key"]]}
    assert EvalTask.objects.get().definition == expected
    assert operator.get(url).status_code == 404


@pytest.mark.parametrize("outcome", ["answered", "quoted"])
def test_a_task_from_an_answer_that_was_voted_down_is_saved_only_once_that_answer_fails_it(exchange, outcome):
    Exchange.objects.update(helpful=False, outcome=outcome)
    operator, url = signed_in("operator", OPERATORS), f"{ADD_TASK}?exchange={exchange.pk}"
    filled = fields_of(operator.get(url))

    for too_weak in ({}, {"contains": "3 ימי עסקים", "source": DELIVERY["key"]}):
        assert list(operator.post(url, filled | too_weak).context["adminform"].form.errors) == ["contains"]
    operator.post(url, filled | {"contains": "איסוף עצמי"})

    assert EvalTask.objects.get().definition["contains"] == [["איסוף עצמי"]]


def test_a_task_from_an_unanswered_question_expects_an_answer(exchange):
    Exchange.objects.update(outcome="unanswered")
    operator, url = signed_in("operator", OPERATORS), f"{ADD_TASK}?exchange={exchange.pk}"

    operator.post(url, fields_of(operator.get(url)))

    assert stored_suite().tasks[0].outcomes == ("answered",)


def test_the_list_of_tasks_names_only_the_ways_that_a_role_has(editor, operator):
    def offers(client):
        page = client.get("/admin/sandy/evaltask/").text
        return "משימה משיחה" in page, "משימה מנושא" in page, "כדי להריץ" in page

    assert (offers(editor), offers(operator)) == ((False, False, True), (True, False, False))


def test_a_topic_fills_the_form_with_its_article(shop):
    topic = Topic.objects.create(title=QUESTION, covered_by=Entry.objects.get(key=DELIVERY["key"]))
    writer, url = signed_in("writer", CONTENT_TEAM), f"{ADD_TASK}?topic={topic.pk}"

    filled = fields_of(writer.get(url))

    assert url in writer.get(f"/admin/sandy/topic/{topic.pk}/change/").text
    assert (filled["turns"], filled["source"]) == (QUESTION, DELIVERY["key"])
    assert not EvalTask.objects.exists()


def test_the_form_shows_no_transcript_or_topic_to_staff_who_may_not_read_them(editor, exchange):
    assert editor.get(f"{ADD_TASK}?exchange={exchange.pk}").status_code == 403
    assert editor.get(f"{ADD_TASK}?topic=1").status_code == 403


@pytest.mark.parametrize("pk", ["", "x", "9" * 30])
def test_an_exchange_that_does_not_exist_is_not_found(operator, pk):
    assert operator.get(f"{ADD_LABEL}?exchange={pk}").status_code == 404


def test_a_label_is_stored_only_with_a_verdict_and_holds_what_the_model_read(exchange):
    operator, url = signed_in("operator", OPERATORS), f"{ADD_LABEL}?exchange={exchange.pk}"
    filled = fields_of(operator.get(url))

    operator.post(url, filled)
    assert not EvalLabel.objects.exists()
    operator.post(url, filled | {"faithfulness": "false", "clarity": "true"})

    label = EvalLabel.objects.get()
    assert (label.source, label.answer) == ("שורה\nשנייה", ANSWER)
    assert (label.faithfulness, label.clarity, label.ambiguity) == (False, True, None)
    assert fields_of(operator.get(f"/admin/sandy/evallabel/{label.pk}/change/"))["faithfulness"] == "false"


def test_a_run_shows_what_unsaved_settings_fix_and_break_and_saves_nothing(editor, model):
    model.script = lambda request: (
        Reply(text="מהר <b>מאוד</b>" if TERSE in strings_in(request["system"]) else ANSWER)
        if results_in(request)
        else read(DELIVERY["key"])
    )
    for name, fact in {"<i>days</i>": "3 ימי עסקים", "fast": "מהר"}.items():
        EvalTask.objects.create(name=name, definition={"turns": [QUESTION], "contains": [[fact]]})
    estimate = prepared(editor, instructions=TERSE)
    assert not model.requests

    page = finished(editor, estimate)

    assert [page.xpath(f'//*[@id="{kind}"]//th//div/bdi/text()') for kind in ("broke", "fixed")] == [
        ["<i>days</i>"],
        ["fast"],
    ]
    assert page.xpath('//*[@class="sandy-rate"]/text()') == ["50%", "50%"]
    trials = editor.get(page.xpath('//*[@id="broke"]//a/@href')[0]).text
    assert "שולחים לכל הארץ" in trials and "&lt;b&gt;מאוד" in trials
    assert (Config.load().version, Exchange.objects.count()) == (0, 0)
    editor.post(SETTINGS_PAGE, fields_of(editor.get(f"/admin/sandy/evalrun/{EvalRun.objects.get().pk}/settings/")))
    assert Config.load().instructions == TERSE


@pytest.mark.parametrize("lost", ["to an error", "to the budget"])
def test_sides_that_were_graded_on_different_tasks_are_not_compared(editor, lost):
    for name, fact in {"easy": "3 ימי עסקים", "hard": "איסוף עצמי"}.items():
        EvalTask.objects.create(name=name, definition={"turns": [QUESTION], "contains": [[fact]]})
    assert not finished(editor, prepared(editor, instructions=TERSE)).xpath('//*[@id="not-comparable"]')
    hard = EvalTrial.objects.filter(side=1, data__task_id="hard")
    if lost == "to an error":
        hard.update(data={"task_id": "hard", "error": "busy"})
    else:
        hard.delete()

    page = html.fromstring(editor.get(f"/admin/sandy/evalrun/{EvalRun.objects.get().pk}/change/").text)

    assert page.xpath('//*[@id="not-comparable"]')
    assert not page.xpath('//*[@class="sandy-rate" or @class="sandy-verdict"]')
    assert "$" not in "".join(page.xpath('//*[@class="sandy-run-figures"]//text()'))


@pytest.mark.parametrize("change", [{"run-repeats": "5"}, {"run-judge": "claude-haiku-4-5"}, {"run-budget": "6"}])
def test_no_run_starts_on_another_estimate_or_above_the_ceiling(editor, change):
    EvalTask.objects.create(name="a", definition={"turns": [QUESTION]})

    page = editor.post(ADD_RUN, fields_of(prepared(editor, instructions=TERSE)) | change | {"_start": "1"})

    assert fields_of(page)["instructions"] == TERSE
    assert not EvalRun.objects.exists()


def test_faulty_settings_go_back_to_their_form(editor):
    assert list(prepared(editor, slice_chars="many").context["form"].errors) == ["slice_chars"]


def test_the_starter_suite_is_offered_only_where_the_sample_is_loaded(configure):
    editor = signed_in("editor", EDITORS)
    assert "run-suite" not in fields_of(prepared(editor))

    call_command("content_sample", stdout=StringIO(), stderr=StringIO())

    assert fields_of(prepared(editor))["run-suite"] == "starter"


def test_a_run_that_died_is_shown_as_such_and_can_be_deleted(editor):
    EvalTask.objects.create(name="a", definition={"turns": [QUESTION]})
    finished(editor, prepared(editor))
    EvalRun.objects.update(status="running", is_active=True, alive_at=timezone.now().replace(year=2020))
    url = f"/admin/sandy/evalrun/{EvalRun.objects.get().pk}"

    page = editor.get(f"{url}/change/")

    assert ("Refresh" in page, "ההרצה נקטעה" in page.text) == (False, True)
    editor.post(f"{url}/delete/", {"post": "yes"})
    assert not EvalRun.objects.exists()
