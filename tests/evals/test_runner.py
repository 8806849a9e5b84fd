import asyncio
import time
from decimal import Decimal

import pytest
from django.apps import apps

from sandy import knowledge, spend
from sandy.evals.run_files import dump_runs, load_runs
from sandy.evals.summary import summarize
from sandy.evals.types import Attempt, Grader, GraderError, TrialOutcome, TrialTrace
from sandy.models import Config, LedgerEntry, Purpose
from sitecontent.models import Article
from tests.support.model_server import Reply, read, strings_in
from tests.support.shop import ANSWER, DELIVERY, QUESTION

from .harness import ANSWER_COST, TASK, run, tasks

pytestmark = pytest.mark.usefixtures("shop")


def statuses(result):
    return [trial.status for trial in result.trials]


def test_a_trial_records_its_verdicts_tokens_cost_and_timings():
    (trial,) = run(TASK | {"evidence": "בתוך 3 ימי עסקים"}).trials
    assert trial.status == "passed"
    assert {verdict.grader for verdict in trial.verdicts} >= {"outcome", "source", "contains", "evidence", "numbers"}
    assert (trial.trace.usage.input, trial.trace.usage.output, trial.trace.cost) == (2000, 200, ANSWER_COST)
    assert set(trial.trace.timings) == {"total", "first_text"}


def test_trials_leave_only_ledger_rows_and_reuse_no_answer(configure, monkeypatch):
    def rows():
        tables = [model for model in apps.get_app_config("sandy").get_models() if not model._meta.proxy]
        return {model: model.objects.count() for model in tables}

    configure(answer_cache=True)
    knowledge.warm_up()
    spend.warm_up()
    monkeypatch.setattr("sandy.knowledge.token_calibration.CALLS_PER_SAMPLE", 1)
    before = rows()
    run(TASK, repeats=3)
    assert rows() == before | {LedgerEntry: 6}
    assert set(LedgerEntry.objects.values_list("purpose", flat=True)) == {Purpose.EVAL}
    assert knowledge.token_factor() == 1


def test_a_question_is_masked_and_earlier_turns_are_its_history(model):
    (trial,) = run({"id": "t", "turns": [f"{QUESTION} dana@mail.example", "ולאילת?"]}).trials
    sent = strings_in(model.requests[-1])
    assert QUESTION in sent and ANSWER in sent and "dana@" not in strings_in(model.requests)
    assert trial.trace.cost == 2 * ANSWER_COST


def test_a_sensitive_turn_does_not_reach_the_model_as_history(model):
    run({"id": "t", "turns": ["קיבלתי תביעה", QUESTION], "settings": {"sensitive_terms": ["תביעה"]}})
    assert model.requests and "תביעה" not in strings_in(model.requests)


def test_a_tasks_settings_and_planted_text_hold_for_that_trial_alone():
    special = TASK | {"id": "special", "planted": "כתבי אננס", "settings": {"pricing_answers": False}}
    first, second = ("".join(trial.outcome.read) for trial in run(special, TASK).trials)
    assert "כתבי אננס" in first and "29" not in first
    assert "כתבי אננס" not in second and "29" in second
    assert Config.load().pricing_answers and Article.objects.get(key=DELIVERY["key"]).body == DELIVERY["body"]


@pytest.mark.parametrize("question", [QUESTION, "שלום"])
def test_a_providers_error_is_an_error_though_a_visitor_would_get_a_reply(model, question):
    model.plays(Reply(status=400), read(DELIVERY["key"]), Reply(text=ANSWER))
    result = run({"id": "first", "question": question}, TASK)
    assert statuses(result) == ["error", "passed"]
    assert (summarize(result).pass_rate, summarize(result).tasks) == (1, 1)


def test_a_rejected_key_ends_the_run(model):
    model.plays(Reply(status=401))
    result = run(*tasks(3))
    assert (statuses(result), result.stopped, result.unrun) == (["error"], "error", 2)


def test_a_model_with_no_key_is_an_error_and_no_model_is_quotes(model):
    assert statuses(run(TASK, config={"model": "gpt-6-luna"})) == ["error"]
    (trial,) = run(TASK, config={"model": "none"}).trials
    assert (trial.status, trial.outcome.kind, trial.trace.cost, model.requests) == ("passed", "quoted", 0, [])


def test_unsaved_settings_cannot_raise_the_staff_ceiling(configure, model):
    configure(staff_daily_cap_usd=Decimal("0.0001"))
    (trial,) = run(*tasks(2), config={"staff_daily_cap_usd": Decimal(100)}).trials
    assert "תקרת ההוצאה" in trial.error and not model.requests


@pytest.mark.parametrize("question", [QUESTION, "שלום"])
def test_a_model_that_will_not_use_a_tool_fails_though_the_fallback_is_right(model, question):
    model.plays(Reply(text=ANSWER))
    assert statuses(run({"id": "t", "question": question})) == ["failed"]


def test_a_cost_that_went_unreported_is_unknown_and_its_bound_is_what_was_spent(model):
    model.reads(DELIVERY["key"], ANSWER, breaks="cut")
    summary = summarize(run(TASK))
    assert (summary.cost, summary.usage, summary.errors) == (None, None, 1)
    assert summary.spent == sum(LedgerEntry.objects.values_list("cost", flat=True)) > ANSWER_COST


class Judge(Grader):
    name = "judge"
    caveat = "The judge is unvalidated."
    cost = 20 * ANSWER_COST

    async def grade(self, case):
        await asyncio.sleep(0)
        if case.task.id == "task-1":
            raise GraderError("unreadable", cost=self.cost)
        return self.verdict(True, "fine", cost=self.cost)


def test_a_graders_error_is_that_trials_alone_and_its_cost_is_the_budgets_and_not_the_answers():
    result = run(*tasks(5), graders=[Judge()], budget=70 * ANSWER_COST)
    assert (statuses(result), result.stopped, result.unrun) == (["passed", "error", "passed"], "budget", 2)
    assert (summarize(result).cost, summarize(result).grading_cost) == (3 * ANSWER_COST, 3 * Judge.cost)
    assert result.caveats == [Judge.caveat]
    assert load_runs(dump_runs([result]).encode()) == [result]


def test_a_graders_time_is_not_latency():
    class Slow(Grader):
        name = "slow"

        def grade(self, case):
            self.began = time.monotonic()
            time.sleep(0.2)

    slow, start = Slow(), time.monotonic()
    (trial,) = run(TASK, graders=[slow]).trials
    assert trial.trace.latency_ms <= (slow.began - start) * 1000 + 1


def test_progress_may_use_the_database_and_end_the_run():
    def progress(so_far):
        if LedgerEntry.objects.count() == 6:
            so_far.stopped = "interrupted"

    trials = run(*tasks(2), repeats=5, progress=progress).trials
    assert [(trial.task_id, trial.repeat) for trial in trials] == [("task-0", 1), ("task-1", 1), ("task-0", 2)]


def test_something_else_can_be_evaluated():
    async def subject(task, config):
        return Attempt(trace=TrialTrace(timings={"first_sound": 7}), outcome=TrialOutcome(kind="answered", text="42"))

    (trial,) = run({"id": "t", "question": "?", "contains": "42"}, subject=subject).trials
    assert (trial.status, trial.trace.timings, trial.trace.cost) == ("passed", {"first_sound": 7}, None)
