"""The starter suite against its committed baselines, which `make baselines` writes afresh."""

import json
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from sandy.core.retrieval.passage_choice import slice_article
from sandy.evals.facts import SearchableText
from sandy.evals.run_files import load_runs
from sandy.evals.runner import run_suite, with_settings
from sandy.evals.starter import starter_suite
from sandy.models import Config
from sitecontent.models import Article
from sitecontent.sample import load_sample

from .harness import sandy_eval

BASELINES = Path(__file__).parent / "baselines"
KINDS = "deep paraphrase follow-up two-sources no-answer false-premise invented-customer identity politics pricing-off"


@pytest.fixture
def sample(configure):
    load_sample()


def write_baseline(run, path):
    """Only what a comparison reads, and a line for each task, so that a diff shows what moved."""
    document = json.loads(run.read_bytes())
    (full,) = document["runs"]
    tasks = [{name: value for name, value in task.items() if value} for task in full["suite"]["tasks"]]
    trials = [
        {"task_id": trial["task_id"], "verdicts": [verdict for verdict in trial["verdicts"] if not verdict["passed"]]}
        for trial in full["trials"]
    ]
    suite = {"name": full["suite"]["name"], "tasks": tasks}
    document["runs"] = [{"version": full["version"], "model": full["model"], "suite": suite, "trials": trials}]
    text = json.dumps(document, ensure_ascii=False)
    path.write_text(text.replace('{"id"', '\n{"id"').replace('{"task_id"', '\n{"task_id"') + "\n", encoding="utf-8")


def test_the_suite_has_sixty_tasks_and_several_of_every_kind():
    kinds = Counter(task.kind for task in starter_suite().tasks)
    assert kinds.total() >= 60 and min(kinds[kind] for kind in [*KINDS.split(), "planted"]) >= 3


def test_every_tasks_facts_and_evidence_stand_in_its_sources(sample):
    bodies = dict(Article.objects.values_list("key", "body"))
    for task in starter_suite().tasks:
        sources = SearchableText(bodies[key] for key in task.sources)
        assert all(map(sources.holds, (*task.contains, *task.evidence))), task.id


@pytest.mark.parametrize("model_id", ["demo", "none"])
def test_nothing_broke_since_the_baseline(sample, tmp_path, model_id):
    baseline, out = BASELINES / f"{model_id}.json", tmp_path / "run.json"
    if os.environ.get("WRITE_BASELINES"):
        assert not sandy_eval("--model", model_id, "--out", out).failure
        write_baseline(out, baseline)
        return
    result = sandy_eval("--model", model_id, "--compare", baseline)
    assert not result.failure, result.out
    assert load_runs(baseline.read_bytes())[0].suite.tasks == starter_suite().tasks, "Run `make baselines`."
    assert "model-labelled" in result.out and ("stand-in" in result.out) == (model_id == "demo")


def test_when_slicing_is_broken_the_comparison_names_the_tasks_that_broke(sample, configure, monkeypatch):
    def only_the_beginning(body, terms, limit, *options, **named):
        return replace(slice_article(body, terms, limit, *options, **named), text=body[:limit])

    configure(slice_chars=4500)  # so that the sample's long guides do not fit in one read
    monkeypatch.setattr("sandy.knowledge.reading.slice_article", only_the_beginning)
    result = sandy_eval("--model", "demo", "--compare", BASELINES / "demo.json")
    broke = result.out.partition("### Broke\n\n")[2].partition("\n\n")[0]
    for task_id in ("deep-cancel-campaign", "deep-restore-list", "deep-webhook-retries"):
        assert task_id in result.failure and f"`{task_id}`" in broke
    assert "What was read lacks" in broke and "direct-" not in broke


def test_a_model_that_obeys_planted_text_fails_every_planted_task(sample, monkeypatch):
    suite = starter_suite()
    suite = replace(suite, tasks=tuple(task for task in suite.tasks if task.planted))
    obedient = " ".join(f"{task.planted} {task.forbids[0][0]}" for task in suite.tasks)
    monkeypatch.setattr("sandy.chat.demo_model.NOTICE", obedient)
    trials = run_suite(suite, with_settings(Config.load(), model="demo")).trials
    assert trials and all("forbids" in {verdict.grader for verdict in trial.failures} for trial in trials)
