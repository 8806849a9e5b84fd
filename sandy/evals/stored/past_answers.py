"""Checks a task against an answer that a visitor already got."""

from sandy.evals.graders import CitedSource, ExpectedOutcome, ForbiddenFacts, RequiredFacts
from sandy.evals.types import NO_MODEL, Case, Task, TrialOutcome, TrialTrace
from sandy.models import Config, Exchange, Outcome

GRADERS = (ExpectedOutcome(), CitedSource(), RequiredFacts(), ForbiddenFacts())


def went_badly(exchange: Exchange) -> bool:
    return exchange.helpful is False or exchange.outcome == Outcome.UNANSWERED


def cited_keys(exchange: Exchange) -> list[str]:
    return [source["key"] for source in exchange.sources if source["key"]]


def would_pass(exchange: Exchange, task: Task) -> bool:
    """By what the visitor saw. A quote counts as an answer, as it does in a run with no model."""
    outcome = TrialOutcome(
        kind=exchange.outcome, text=exchange.answer, reason=exchange.reason, sources=tuple(cited_keys(exchange))
    )
    case = Case(task=task, config=Config(model=NO_MODEL), trace=TrialTrace(), outcome=outcome)
    return all(verdict.passed for grader in GRADERS if (verdict := grader.grade(case)))
