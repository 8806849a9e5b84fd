"""Compares two runs task by task, since an equal pass rate can hide two tasks fixed and two broken."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .summary import pass_share
from .types import Run, Task, Trial


@dataclass(frozen=True, kw_only=True)
class TaskChange:
    task: Task
    before: float  # the share of its trials that passed
    after: float
    edited: bool  # the task itself is not what it was
    why: str  # what fails now


@dataclass(kw_only=True)
class Comparison:
    prior: Run
    run: Run
    broke: list[TaskChange] = field(default_factory=list)
    fixed: list[TaskChange] = field(default_factory=list)
    shifted: list[TaskChange] = field(default_factory=list)  # more or fewer repeats pass, to the same result
    unchanged: list[TaskChange] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    ungraded: list[str] = field(default_factory=list)  # an error, or unrun, on either side


def compare(prior: Run, run: Run) -> Comparison:
    """A task passes when more than half of its graded trials do."""
    earlier = {task.id: task for task in prior.suite.tasks}
    then, now = prior.by_task(), run.by_task()
    result = Comparison(prior=prior, run=run, removed=[task_id for task_id in earlier if task_id not in now])
    for task in run.suite.tasks:
        if task.id not in earlier:
            result.added.append(task.id)
            continue
        before, after = pass_share(then[task.id]), pass_share(now[task.id])
        if before is None or after is None:
            result.ungraded.append(task.id)
            continue
        edited = task != earlier[task.id]
        if (before > 0.5) != (after > 0.5):
            group = result.fixed if after > before else result.broke
        else:
            group = result.unchanged if before == after else result.shifted
        group.append(TaskChange(task=task, before=before, after=after, edited=edited, why=reasons(now[task.id])))
    return result


def are_comparable(runs: Sequence[Run]) -> bool:
    """Rates, costs and times compare only over the same tasks: a model that errors on the hard ones would win."""
    first, *others = map(_graded_tasks, runs)
    return all(first and graded == first for graded in others)


def _graded_tasks(run: Run) -> set[str]:
    return {trial.task_id for trial in run.trials if not trial.error}


def reasons(trials: Sequence[Trial]) -> str:
    return " ".join(dict.fromkeys(verdict.explanation for trial in trials for verdict in trial.failures))
