"""Runs a suite one trial at a time, so that no trial slows another."""

import asyncio
import copy
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

from django.utils import timezone
from django.utils.translation import gettext as _

from sandy import knowledge
from sandy.core.failures import log_failure
from sandy.llm.estimates import estimates
from sandy.llm.session import import_sdks
from sandy.models import Config
from sandy.providers.catalog import DEMO
from sandy.providers.clients import closing_clients
from sandy.spend import Ceiling, standing
from sandy.threads import in_thread
from sandy.tuning.question_size import question_size
from sandy.tuning.versions import snapshot

from .code_words import in_words
from .graders import DETERMINISTIC
from .subject import ChatSubject
from .task_files import OVERRIDABLE
from .types import NO_MODEL, Attempt, Case, Grader, GraderError, Run, Subject, Suite, Task, Trial, TrialTrace, Verdict

Progress = Callable[[Run], object]


def run_suite(
    suite: Suite,
    config: Config,
    *,
    repeats: int = 1,
    budget: int | None = None,
    graders: Sequence[Grader] = (),
    progress: Progress | None = None,
    subject: Subject | None = None,
    standard_graders: Sequence[Grader] = DETERMINISTIC,
) -> Run:
    """Call it from sync code, outside a transaction. `config` need not be saved, and its model may be `NO_MODEL`.

    `progress` gets the run after each trial, on a thread that may use the database. To end the run early, it sets
    `run.stopped`. Explanations are in the active language.
    """
    # Unsaved settings cannot raise the ceiling that they spend under.
    config = with_settings(
        config, staff_daily_cap_usd=min(config.staff_daily_cap_usd, Config.load().staff_daily_cap_usd)
    )
    caveats = [*suite.caveats, *(grader.caveat for grader in graders)]
    if config.model == DEMO:
        caveats.append(_("The demo model is a rule-based stand-in. Its score says nothing of answer quality."))
    run = Run(
        suite=suite,
        model=config.model,
        repeats=repeats,
        started_at=timezone.now().isoformat(timespec="seconds"),
        settings={name: value for name, value in snapshot(config).items() if name in OVERRIDABLE},
        budget=budget,
        caveats=[str(caveat) for caveat in dict.fromkeys(caveats) if caveat],
    )
    # Neither belongs in the first trial's latency.
    knowledge.warm_up()
    import_sdks()
    likely = _likely_costs(suite, config, graders)
    runner = _Runner(run, config, subject or ChatSubject(), (*standard_graders, *graders), likely)
    asyncio.run(runner.run_trials(progress))
    return run


def estimate(suite: Suite, config: Config, *, repeats: int = 1, graders: Sequence[Grader] = ()) -> int | None:
    """What the run is likely to cost if no prompt is cached, or None if that is unknown."""
    likely = _likely_costs(suite, config, graders)
    return None if likely is None else sum(likely.values()) * repeats


def staff_ceiling_left() -> int:
    today = standing(Config.load())[Ceiling.STAFF]
    return max(today.cap - today.spent, 0)


def with_settings(config: Config, **settings: object) -> Config:
    clone = copy.copy(config)
    for name, value in settings.items():
        setattr(clone, name, value)
    return clone


def _unexpected(error: Exception) -> str:
    return _("An unexpected error (%(name)s). The server's log shows where.") % {"name": type(error).__name__}


def _likely_costs(suite: Suite, config: Config, graders: Sequence[Grader]) -> dict[str, int] | None:
    per_turn: int | None = 0
    if config.model == NO_MODEL:
        graders = ()  # the judge is paid only for what a model wrote
    elif config.model != DEMO:
        per_turn = {each.model.id: each.cold for each in estimates(question_size(config))}.get(config.model)
    if per_turn is None:
        return None
    return {task.id: per_turn * len(task.turns) + sum(each.estimate(task) for each in graders) for task in suite.tasks}


@dataclass
class _Runner:
    run: Run
    config: Config
    subject: Subject
    graders: Sequence[Grader]
    likely: dict[str, int] | None
    spent: int = 0
    costliest_turn: int = 0

    @closing_clients()
    async def run_trials(self, progress: Progress | None) -> None:
        # Every task gets its first trial before any gets a second, in case the budget runs out.
        for repeat, task in product(range(1, self.run.repeats + 1), self.run.suite.tasks):
            if not self.run.stopped and not self._affords(task):
                self.run.stopped = "budget"
            if self.run.stopped:
                break
            trial = await self._trial(task, repeat)
            self.run.trials.append(trial)
            self.spent += trial.spent
            self.costliest_turn = max(self.costliest_turn, trial.spent // len(task.turns))
            if progress:
                await in_thread(progress, self.run)

    def _affords(self, task: Task) -> bool:
        if self.run.budget is None:
            return True
        likely = 1 if self.likely is None else self.likely[task.id]  # an unknown cost is not nothing
        return self.spent + max(likely, self.costliest_turn * len(task.turns)) <= self.run.budget

    async def _trial(self, task: Task, repeat: int) -> Trial:
        config = with_settings(
            self.config, **{name: value for name, value in task.settings.items() if name in OVERRIDABLE}
        )
        try:
            attempt = await self.subject(task, config)
        except Exception as error:
            log_failure(error, "An eval trial")
            attempt = Attempt(trace=TrialTrace(), error=_unexpected(error))
        if attempt.fatal:
            self.run.stopped = "error"
        if attempt.error or attempt.outcome is None:
            return Trial(task_id=task.id, repeat=repeat, trace=attempt.trace, error=attempt.error or "no outcome")
        return await self._graded(Case(task=task, config=config, trace=attempt.trace, outcome=attempt.outcome), repeat)

    async def _graded(self, case: Case, repeat: int) -> Trial:
        verdicts: list[Verdict] = []
        errors, wasted = [], 0
        for grader in self.graders:
            try:
                given = grader.grade(case)
                graded = await given if inspect.isawaitable(given) else given
                if graded:
                    verdicts += [graded] if isinstance(graded, Verdict) else graded
            except GraderError as error:
                errors.append(f"{in_words(grader.name)}: {error}")
                wasted += error.cost
                if error.fatal:
                    self.run.stopped = "error"
            except Exception as error:
                log_failure(error, f"The {grader.name} grader")
                errors.append(f"{in_words(grader.name)}: {_unexpected(error)}")
        return Trial(
            task_id=case.task.id,
            repeat=repeat,
            trace=case.trace,
            outcome=case.outcome,
            verdicts=tuple(verdicts),
            error=" ".join(errors),
            grading_cost=wasted + sum(verdict.cost for verdict in verdicts),
        )
