"""Runs that editors start in the admin: done in the background, and stored trial by trial."""

from collections.abc import AsyncIterator, Collection
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone, translation
from pydantic import TypeAdapter

from sandy.chat.answering import answer
from sandy.chat.values import Question
from sandy.evals.judge.grader import Judge
from sandy.evals.runner import estimate, run_suite, with_settings
from sandy.evals.subject import ChatSubject
from sandy.evals.types import NO_MODEL, Run, Suite, Trial
from sandy.llm.availability import usable_model
from sandy.models import Config, EvalRun, EvalTrial
from sandy.providers.base import Json
from sandy.scheduling import background, in_background
from sandy.threads import in_thread
from sandy.tuning import versions

KEPT_RUNS = 50
# A run shows that it is alive before each turn. A turn and its judging end within two deadlines of 90 seconds.
LONGEST_SILENCE = timedelta(minutes=5)
LONGEST_WAIT = timedelta(minutes=30)
Status = EvalRun.Status


class RunUnderWay(Exception):
    """Another run is under way."""


@dataclass(frozen=True, kw_only=True)
class RunPlan:
    suite: Suite
    live: Config
    unsaved: Config
    repeats: int = 1
    judge: str = ""

    @cached_property
    def changes(self) -> Json:
        live = _answering_settings(self.live)
        return {name: value for name, value in _answering_settings(self.unsaved).items() if value != live[name]}

    @cached_property
    def configs(self) -> list[Config]:
        """A model with no key is tried as visitors would meet it: as quotes."""
        sides = [self.live, self.unsaved] if self.changes else [self.live]
        return [side if usable_model(side.model) else with_settings(side, model=NO_MODEL) for side in sides]

    @cached_property
    def estimates(self) -> list[int | None]:
        judges = [Judge(self.judge)] if self.judge else []
        return [
            estimate(self.suite, config, repeats=self.repeats, graders=[] if config.model == NO_MODEL else judges)
            for config in self.configs
        ]

    def budgets(self, total: int) -> list[int]:
        """In proportion to cost, so that a budget which runs out stops both sides at about the same task."""
        weights = [cost or 0 for cost in self.estimates]
        if None in self.estimates or not any(weights):
            weights = [1] * len(weights)
        return [total * weight // sum(weights) for weight in weights]


def start(plan: RunPlan, budget: int, author_name: str) -> EvalRun:
    close_dead_runs()
    sides = zip(plan.configs, plan.budgets(budget), strict=True)
    row = EvalRun(
        author_name=author_name[:255],
        language=translation.get_language() or "en",
        suite=TypeAdapter(Suite).dump_python(plan.suite, mode="json"),
        repeats=plan.repeats,
        judge=plan.judge,
        live=_answering_settings(plan.live),
        changes=plan.changes,
        sides=[{"model": config.model, "budget": share, "caveats": [], "stopped": ""} for config, share in sides],
        planned=len(plan.configs) * len(plan.suite.tasks) * plan.repeats,
    )
    try:
        with transaction.atomic():
            row.save()
    except IntegrityError:
        raise RunUnderWay from None
    old = list(EvalRun.objects.order_by("-pk").values_list("pk", flat=True)[KEPT_RUNS:])
    EvalRun.objects.filter(pk__in=old).delete()
    in_background(perform, row.pk)
    return row


def stop(pk: int) -> None:
    """The trial in progress is finished, since it is paid for."""
    _end(EvalRun.objects.filter(pk=pk), Status.STOPPED)


def drop_tasks(pk: int, task_ids: Collection[str]) -> None:
    """Takes erased tasks and their trials out of a run. One under way is stopped, since its process still has them."""
    with transaction.atomic():
        rows = EvalRun.objects.filter(pk=pk)
        if not (row := rows.select_for_update().first()):
            return
        if not (kept := [task for task in row.suite["tasks"] if task["id"] not in task_ids]):
            rows.delete()
            return
        stop(pk)
        rows.update(suite=row.suite | {"tasks": kept}, planned=len(row.sides) * len(kept) * row.repeats)
        trials = row.trials.values_list("pk", "data")
        row.trials.filter(pk__in=[trial for trial, data in trials if data["task_id"] in task_ids]).delete()


def close_dead_runs() -> None:
    now = timezone.now()
    silent = Q(status=Status.RUNNING, alive_at__lt=now - LONGEST_SILENCE) | Q(alive_at__lt=now - LONGEST_WAIT)
    if (dead := EvalRun.objects.filter(silent, is_active=True)).exists():
        _end(dead, Status.DIED)


@background
def perform(pk: int) -> None:
    rows = EvalRun.objects.filter(pk=pk)
    if not rows.filter(status=Status.WAITING).update(status=Status.RUNNING, alive_at=timezone.now()):
        return  # it was stopped while it waited, or a broker delivered it twice
    try:
        row = rows.get()
        with translation.override(row.language):
            for side in range(len(row.sides)):
                _SideRunner(row, side).run()
        _end(rows, Status.FINISHED)
    finally:
        _end(rows, Status.DIED)


def results(row: EvalRun) -> list[Run]:
    """The live side and then the unsaved one, as far as each has got."""
    suite = TypeAdapter(Suite).validate_python(row.suite)
    runs = [Run(suite=suite, repeats=row.repeats, **side) for side in row.sides]
    adapter = TypeAdapter(Trial)
    for side, data in row.trials.order_by("pk").values_list("side", "data"):
        runs[side].trials.append(adapter.validate_python(data))
    return runs


@dataclass
class _SideRunner:
    row: EvalRun
    number: int

    def run(self) -> None:
        if not self._heartbeat():
            return
        row, side = self.row, self.row.sides[self.number]
        settings = row.live | (row.changes if self.number else {}) | {"model": side["model"]}
        result = run_suite(
            TypeAdapter(Suite).validate_python(row.suite),
            with_settings(Config.load(), **settings),
            repeats=row.repeats,
            budget=side["budget"],
            graders=[Judge(row.judge)] if row.judge else [],
            progress=self._store,
            subject=ChatSubject(self._respond),
        )
        self._save_side(result)

    async def _respond(self, question: Question) -> AsyncIterator[object]:
        await in_thread(self._heartbeat)
        async for event in answer(question):
            yield event

    def _store(self, run: Run) -> None:
        if not self._heartbeat():
            run.stopped = run.stopped or "interrupted"
        trial = run.trials[-1]
        with transaction.atomic():  # saving locks the row, as `drop_tasks` does
            if self._save_side(run) and self._still_holds(trial.task_id):  # else the run or the task was deleted
                data = TypeAdapter(Trial).dump_python(trial, mode="json")
                EvalTrial.objects.create(run=self.row, side=self.number, data=data)

    def _still_holds(self, task_id: str) -> bool:
        suite = EvalRun.objects.values_list("suite", flat=True).get(pk=self.row.pk)
        return any(task["id"] == task_id for task in suite["tasks"])

    def _save_side(self, run: Run) -> bool:
        self.row.sides[self.number] |= {"caveats": run.caveats, "stopped": run.stopped}
        return bool(EvalRun.objects.filter(pk=self.row.pk).update(sides=self.row.sides))

    def _heartbeat(self) -> bool:
        """False once the run has been stopped or deleted."""
        return bool(EvalRun.objects.filter(pk=self.row.pk, status=Status.RUNNING).update(alive_at=timezone.now()))


def _end(rows: QuerySet[EvalRun], status: Status) -> None:
    rows.filter(is_active=True).update(status=status, is_active=None)


def _answering_settings(config: Config) -> Json:
    left_out = versions.LIMITS | versions.SECRETS
    return {name: value for name, value in versions.snapshot(config).items() if name not in left_out}
