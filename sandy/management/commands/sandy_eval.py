"""Runs an eval suite, and reports the result."""

import io
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import TypedDict, Unpack

from django.core.management.base import CommandError
from django.utils import translation

from sandy.core.money import to_nanos
from sandy.evals.comparing import Comparison, compare
from sandy.evals.judge.grader import Judge, NoJudge
from sandy.evals.reports import dollars, markdown, printable
from sandy.evals.run_files import FormatError, dump_runs, load_runs
from sandy.evals.runner import estimate, run_suite, staff_ceiling_left, with_settings
from sandy.evals.starter import missing_articles, starter_suite
from sandy.evals.stored.admin_tasks import stored_suite
from sandy.evals.task_files import MAX_FILE_BYTES, TaskError, read_suite
from sandy.evals.types import NO_MODEL, Grader, Run, Subject, Suite
from sandy.llm.availability import has_key, known_models, usable_model, why_unfit
from sandy.management.base import SandyCommand
from sandy.models import Config

MAX_REPEATS = 100
MAX_BUDGET_USD = 10**6


class Options(TypedDict):
    tasks: Path | None
    model: list[str] | None
    out: Path | None
    compare: Path | None
    budget: int | None
    repeat: int
    judge: str | None
    admin_tasks: bool
    estimate: bool


def _budget(text: str) -> int:
    try:
        if 0 <= (amount := Decimal(text.removeprefix("$"))) <= MAX_BUDGET_USD:
            return to_nanos(amount)
    except InvalidOperation:
        pass
    raise ArgumentTypeError("give dollars, such as 0.50")


def _repeats(text: str) -> int:
    if text.isdecimal() and 1 <= int(text) <= MAX_REPEATS:
        return int(text)
    raise ArgumentTypeError(f"give a whole number from 1 to {MAX_REPEATS}")


class Command(SandyCommand):
    help = "Runs a suite of tasks through the loop that visitors use. It spends under the staff ceiling."
    subject: Subject | None = None  # None: the questions are typed

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("tasks", nargs="?", type=Path, metavar="TASKS", help="JSON Lines. Leave it out for the starter suite.")
        add("--model", nargs="+", action="extend", metavar="ID", help="Several give a bake-off; `none` scores quotes.")
        add("--out", type=Path, metavar="RUN.json", help="Writes the JSON here, and the Markdown beside it.")
        add("--compare", type=Path, metavar="PRIOR.json", help="Lists what was fixed and what broke since that run.")
        add("--budget", type=_budget, metavar="USD", help="For all the models together.")
        add("--repeat", type=_repeats, default=1, metavar="N", help="Trials of each task.")
        add("--judge", metavar="MODEL", help="A model that also grades each written answer, at an added cost.")
        add("--admin-tasks", action="store_true", help="Runs the tasks that staff keep in the admin.")
        add("--estimate", action="store_true", help="Prints the likely cost, and runs nothing.")

    @translation.override("en")
    def handle(self, *args: object, **options: Unpack[Options]) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal that lacks a character must not lose a paid run
            sys.stdout.reconfigure(errors="backslashreplace")
        suite, live = self._suite(options["tasks"], options["admin_tasks"]), Config.load()
        configs = [
            with_settings(live, model=model) for model in self._models(options["model"], live, options["estimate"])
        ]
        graders = self._graders(options["judge"])
        priors = _priors(options["compare"], suite, configs) if options["compare"] else {}
        if options["out"]:
            _check_out(options["out"], options["tasks"])
        self._estimate(suite, configs, graders, options)
        if options["estimate"]:
            return
        runs = self._run(suite, configs, graders, options["repeat"], options["budget"])
        comparisons = [compare(priors[run.model], run) for run in runs if run.model in priors]
        report = markdown(runs, comparisons)
        self.stdout.write(report)
        if options["out"]:
            _write(options["out"], dump_runs(runs))
            _write(options["out"].with_suffix(".md"), report)
        if problems := _problems(runs, comparisons):
            raise CommandError(printable(" ".join(problems)))

    def _graders(self, judge: str | None) -> list[Grader]:
        """Those that run beside the deterministic ones."""
        try:
            return [Judge(judge)] if judge else []
        except NoJudge as error:
            raise CommandError(printable(str(error))) from None

    def _suite(self, path: Path | None, stored: bool) -> Suite:
        if path and stored:
            raise CommandError("Give either a task file or --admin-tasks.")
        built_in = stored_suite if stored else starter_suite
        try:
            suite = read_suite(printable(path.stem), _read(path, MAX_FILE_BYTES + 1)) if path else built_in()
        except TaskError as error:
            raise CommandError(printable(f"{path or '--admin-tasks'}: {error}")) from None
        if missing := ", ".join(missing_articles(suite)[:5]):
            if not (path or stored):
                raise CommandError(
                    f"The starter suite asks about the sample site, which is not loaded (missing: {missing}). "
                    "Run `content_sample` on a site with no articles, or name a task file of your own."
                )
            self.note(f"Warning: tasks name articles that are not published, such as {missing}.")
        return suite

    def _models(self, named: list[str] | None, live: Config, estimate_only: bool) -> list[str]:
        if not named and not estimate_only and usable_model(live.model) is None:
            self.note(f"{live.model} has no key, so this run scores the quotes that visitors get.")
            return [NO_MODEL]
        known, models = known_models(), list(dict.fromkeys(named or [live.model]))
        for model in models:
            if model == NO_MODEL:
                continue
            if model not in known:
                raise CommandError(f"There is no model {model!r}. Choose from: {', '.join([*known, NO_MODEL])}.")
            if reason := why_unfit(known[model]):
                raise CommandError(reason)
            if not estimate_only and not has_key(known[model]):
                raise CommandError(f"{model} has no key. Set SANDY_{known[model].vendor.upper()}_API_KEY.")
        return models

    def _estimate(self, suite: Suite, configs: list[Config], graders: list[Grader], options: Options) -> None:
        repeats, budget = options["repeat"], options["budget"]
        room, total = staff_ceiling_left(), 0
        if budget is not None and budget > room:
            raise CommandError(f"The budget is more than the {dollars(room)} left under today's staff ceiling.")
        say = self.stdout.write if options["estimate"] else self.note
        for config in configs:
            cost = estimate(suite, config, repeats=repeats, graders=graders)
            total += cost or 0
            say(f"{config.model}: {len(suite.tasks) * repeats} trials, estimated cost {dollars(cost)}.")
        limit, name = (room, "What is left of the staff ceiling") if budget is None else (budget, "The budget")
        if total > limit:
            self.note(f"{name}, {dollars(limit)}, may end the run early.")

    def _run(
        self, suite: Suite, configs: list[Config], graders: list[Grader], repeats: int, budget: int | None
    ) -> list[Run]:
        self._runs: dict[str, Run] = {}
        for config in configs:
            left = None if budget is None else max(budget - sum(run.spent for run in self._runs.values()), 0)
            self._runs[config.model] = Run(suite=suite, model=config.model, repeats=repeats)
            try:
                self._runs[config.model] = run_suite(
                    suite,
                    config,
                    repeats=repeats,
                    budget=left,
                    graders=graders,
                    progress=self._progress,
                    subject=self.subject,
                )
            except KeyboardInterrupt:  # what was paid for is still reported
                self._runs[config.model].stopped = "interrupted"
                break
        return list(self._runs.values())

    def _progress(self, run: Run) -> None:
        self._runs[run.model] = run
        trial = run.trials[-1]
        self.note(f"[{len(run.trials)}/{run.planned}] {run.model} {trial.task_id}: {trial.status} {trial.error}")


def _read(path: Path, limit: int = -1) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(limit)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise CommandError(f"Cannot write {path}: {error.strerror}.") from None


def _check_out(out: Path, tasks: Path | None) -> None:
    if out.is_dir() or out.suffix.lower() == ".md":
        raise CommandError("--out names the JSON file, such as run.json. The Markdown is written beside it.")
    for path in (out, out.with_suffix(".md")):
        if tasks and path.resolve() == tasks.resolve():
            raise CommandError(f"--out would overwrite the tasks in {tasks}.")
        if path.is_dir() or not path.parent.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
            raise CommandError(f"Cannot write {path}.")


def _priors(path: Path, suite: Suite, configs: Sequence[Config]) -> dict[str, Run]:
    """A file with one run is compared with every model. In a bake-off's file, each model is compared with itself."""
    try:
        runs = load_runs(_read(path))
    except FormatError as error:
        raise CommandError(printable(f"Cannot compare with {path}. {error}")) from None
    priors = {config.model: runs[0] for config in configs} if len(runs) == 1 else {run.model: run for run in runs}
    for config in configs:
        if config.model not in priors:
            raise CommandError(f"{path} holds several runs, and none of {config.model}.")
        if {task.id for task in suite.tasks}.isdisjoint(priors[config.model].by_task()):
            raise CommandError(f"{path} shares no task with this suite.")
    return priors


def _problems(runs: Sequence[Run], comparisons: Sequence[Comparison]) -> list[str]:
    problems = ["Interrupted." for run in runs if run.stopped == "interrupted"]
    for run in runs:
        if errors := [trial.error for trial in run.trials if trial.error]:
            problems.append(f"{run.model} had an error in {len(errors)} of its trials. {errors[-1]}")
    for comparison in comparisons:
        if broke := [change.task.id for change in comparison.broke]:
            problems.append(f"Broke on {comparison.run.model}: {', '.join(broke)}.")
    return problems
