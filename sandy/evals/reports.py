"""Runs as Markdown, in English. Nothing that a visitor, a task or a model wrote can become markup."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import mean

from sandy.core.money import to_dollars

from .comparing import Comparison, TaskChange, are_comparable, reasons
from .summary import Summary, pass_share, summarize
from .types import NO_MODEL, Run

MAX_QUOTED_CHARS = 400
# Controls, halves of a character, and the marks that reorder the text after them.
UNPRINTABLE = ("Cc", "Cf", "Cs")
STOPPED = {"budget": "Stopped by its budget", "error": "Stopped by an error", "interrupted": "Interrupted"}


def markdown(runs: Sequence[Run], comparisons: Sequence[Comparison] = ()) -> str:
    blocks = [f"# Suite {code_span(runs[0].suite.name)}", _models_table(runs)]
    if not are_comparable(runs):
        blocks.append("**These figures cannot be compared:** the models were not graded on the same tasks.")
    blocks.append(
        "The interval is Wilson's, over tasks: repeats of one task are not independent. Errors are in no rate. "
        "Latency and cost leave out grading."
    )
    blocks += [f"> {printable(caveat)}" for caveat in dict.fromkeys(c for run in runs for c in run.caveats)]
    blocks += [note for run in runs for note in _notes(run)]
    blocks += _by_kind(runs)
    for comparison in comparisons:
        blocks += _compared(comparison)
    for run in runs:
        blocks += _errors_and_failures(run)
    return "\n\n".join(blocks) + "\n"


def printable(text: str) -> str:
    """One line, with no character that could control a terminal."""
    return "".join(char for char in " ".join(text.split()) if unicodedata.category(char) not in UNPRINTABLE)


def code_span(text: str) -> str:
    """No Markdown renderer finds a link, a tag or the end of a table cell in the result."""
    line = printable(text[: 2 * MAX_QUOTED_CHARS]).replace("|", "¦").replace("<", "‹") or "-"
    if len(line) > MAX_QUOTED_CHARS:
        line = line[:MAX_QUOTED_CHARS] + "…"
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if "`" in line else f"`{line}`"


def dollars(nanos: int | None) -> str:
    if nanos is None:
        return "unknown"
    return f"${to_dollars(nanos):.6f}" if nanos else "$0"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))


def _models_table(runs: Sequence[Run]) -> str:
    header = ("Model", "Pass rate (95% interval)", "Passed", "Failed", "Errors", "Unrun", "p50", "p95")
    rows = [(code_span(run.model), *_figures(summarize(run))) for run in runs]
    return _table((*header, "Tokens in / out", "Cost of a trial", "Cost"), rows)


def _figures(summary: Summary) -> list[object]:
    rate = "-"
    if summary.interval:
        rate = f"{summary.pass_rate:.0%} ({summary.interval[0]:.0%} to {summary.interval[1]:.0%})"
    return [
        *(rate, summary.passed, summary.failed, summary.errors, summary.unrun),
        *("-" if ms is None else f"{ms:,} ms" for ms in (summary.p50_ms, summary.p95_ms)),
        f"{summary.usage.prompt:,} / {summary.usage.output:,}" if summary.usage else "unknown",
        *map(dollars, (summary.cost_per_trial, summary.cost)),
    ]


def _notes(run: Run) -> Iterator[str]:
    summary, model = summarize(run), code_span(run.model)
    if run.model == NO_MODEL:
        yield f"{model} calls no model: it scores the quotes that visitors get without one."
    if run.stopped and run.unrun:
        untried = sum(not trials for trials in run.by_task().values())
        yield (
            f"**{STOPPED[run.stopped]}:** {model} left {run.unrun} of {run.planned} trials unrun, "
            f"and {untried} of {len(run.suite.tasks)} tasks untried. Its figures cover only what ran."
        )
    if summary.grading_cost:
        yield f"Grading {model} cost a further {dollars(summary.grading_cost)}."
    if summary.cost is None and summary.spent:
        yield f"Some usage of {model} went unreported. The ledger holds an upper bound of {dollars(summary.spent)}."


def _by_kind(runs: Sequence[Run]) -> list[str]:
    kinds: dict[str, list[str]] = defaultdict(list)
    for task in runs[0].suite.tasks:
        kinds[task.kind].append(task.id)
    if len(kinds) < 2:
        return []
    shares = [{task_id: pass_share(trials) for task_id, trials in run.by_task().items()} for run in runs]

    def rate(values: Iterable[float | None]) -> str:
        graded = [value for value in values if value is not None]
        return f"{mean(graded):.0%} of {len(graded)}" if graded else "-"

    rows = [(code_span(kind), *(rate(map(share.get, ids)) for share in shares)) for kind, ids in kinds.items()]
    return ["## By kind of task", _table(("Kind", *(code_span(run.model) for run in runs)), rows)]


def _compared(comparison: Comparison) -> Iterator[str]:
    prior, run = comparison.prior, comparison.run
    yield f"## {code_span(run.model)} against the prior run of {code_span(prior.model)}"
    yield f"{len(comparison.broke)} broke, {len(comparison.fixed)} fixed, {len(comparison.unchanged)} unchanged."
    if settings := [name for name, value in run.settings.items() if prior.settings.get(name, value) != value]:
        yield f"Settings that differ: {', '.join(map(code_span, settings))}."
    changes = {"Broke": comparison.broke, "Fixed": comparison.fixed, "Shifted, to the same result": comparison.shifted}
    for title, group in changes.items():
        if group:
            yield f"### {title}\n\n" + "\n".join(map(_change, group))
    apart = {"New": comparison.added, "Gone": comparison.removed, "Ungraded in a run": comparison.ungraded}
    for title, ids in apart.items():
        if ids:
            yield f"{title}, so not compared: {', '.join(map(code_span, ids))}."


def _change(change: TaskChange) -> str:
    edited = " (the task was edited)" if change.edited else ""
    why = f". {code_span(change.why)}" if change.why else ""
    return f"- {code_span(change.task.id)}{edited}: {change.before:.0%} to {change.after:.0%}{why}"


def _errors_and_failures(run: Run) -> Iterator[str]:
    if errors := [f"- {code_span(trial.task_id)}: {code_span(trial.error)}" for trial in run.trials if trial.error]:
        yield f"## Errors of {code_span(run.model)}\n\n" + "\n".join(errors)
    lines = []
    for task_id, trials in run.by_task().items():
        if failed := [trial for trial in trials if trial.status == "failed"]:
            count = f" ({len(failed)} of {len(trials)} trials)" if len(trials) > 1 else ""
            lines.append(f"- {code_span(task_id)}{count}: {code_span(reasons(failed))}")
            if turns := failed[0].trace.turns:
                lines += [f"  - Asked: {code_span(turns[-1].question)}", f"  - Answered: {code_span(turns[-1].answer)}"]
    if lines:
        yield f"## Failures of {code_span(run.model)}\n\n" + "\n".join(lines)
