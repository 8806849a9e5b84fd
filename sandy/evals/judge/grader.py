"""A model as grader, for what no rule can check."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from sandy.core import tokens
from sandy.core.money import Usage, bill
from sandy.evals.subject import LASTING_FAULTS
from sandy.evals.types import Case, Grader, GraderError, Task, Verdict
from sandy.llm.availability import has_key, known_models, why_unfit
from sandy.llm.estimates import ANSWER_TOKENS, HEBREW_CHARS_PER_TOKEN, QUESTION_TOKENS, THINKING_SHARE
from sandy.llm.fault_wording import fault_in_words
from sandy.llm.session import open_session
from sandy.models import Config, Purpose
from sandy.providers.base import Completion, ModelSpec, ProviderError
from sandy.providers.catalog import DEMO
from sandy.providers.clients import closing_clients

from . import grading_prompt, validation
from .grading_prompt import RUBRICS, JudgeInput, Ruling, UnreadableReply
from .labels import Label

LIKELY_RULING_TOKENS = 300
TURN_TOKENS = QUESTION_TOKENS + ANSWER_TOKENS


class NoJudge(ValueError):
    pass


class JudgeDown(GraderError):
    """Every later call would fail the same way."""

    fatal = True


@dataclass(frozen=True)
class Judgement:
    rulings: dict[str, Ruling]
    cost: int


def judge_models() -> dict[str, ModelSpec]:
    """`demo` follows rules and reads nothing, so it is no judge."""
    ready = [each for each in known_models().values() if each.prices and has_key(each) and not why_unfit(each)]
    return {each.id: each for each in ready if each.vendor != DEMO}


class Judge(Grader):
    name = "judge"

    def __init__(self, model_id: str) -> None:
        if model_id not in (models := judge_models()):
            message = _("%(model)s cannot judge: that takes a vendor's model with a key and a price. Ready: %(ready)s.")
            raise NoJudge(message % {"model": model_id, "ready": ", ".join(models) or "-"})
        self.model = models[model_id]
        self.config = Config.load()  # the saved ceiling holds, whatever settings are being tried
        self.caveat = validation.status_line(model_id)

    async def grade(self, case: Case) -> Sequence[Verdict] | None:
        if not case.outcome.written:  # a fixed reply or a quote was not written by a model
            return None
        *earlier, last = case.trace.turns
        earlier = [turn for turn in earlier if turn.steps]  # a sensitive question reaches no model, judges included
        texts = JudgeInput(
            question=grading_prompt.conversation([(turn.question, turn.answer) for turn in earlier], last.question),
            source=grading_prompt.source_of(case.outcome.read),
            answer=case.outcome.written,
        )
        judgement = await self.judge(texts)
        return [
            Verdict(
                grader=f"{self.name}:{rubric}",
                passed=judgement.rulings[rubric].passed,
                explanation=judgement.rulings[rubric].reason,
                cost=0 if position else judgement.cost,  # one call ruled on all of them
            )
            for position, rubric in enumerate(dict.fromkeys(case.task.rubrics or RUBRICS))
        ]

    async def judge(self, texts: JudgeInput) -> Judgement:
        session = open_session(self.model, self.config, Purpose.EVAL)
        try:
            events = [event async for event in session.provider.stream(grading_prompt.request_for(self.model, texts))]
            await session.finish()
            assert isinstance(events[-1], Completion)
            return Judgement(grading_prompt.rulings_in(events[-1]), session.meter.cost)
        except ProviderError as error:
            await session.finish(error)
            kind = JudgeDown if error.fault in LASTING_FAULTS else GraderError
            raise kind(fault_in_words(error.fault, error.detail), cost=session.meter.cost) from None
        except UnreadableReply as error:
            raise GraderError(
                _("Its reply could not be read (%(why)s).") % {"why": error}, cost=session.meter.cost
            ) from None

    def estimate(self, task: Task) -> int:
        read = round(self.config.slice_chars / HEBREW_CHARS_PER_TOKEN)
        return self.likely_cost(JudgeInput(question="", source="", answer=""), read + len(task.turns) * TURN_TOKENS)

    def likely_cost(self, texts: JudgeInput, more_tokens: int = 0) -> int:
        prompt = sum(map(tokens.estimate, grading_prompt.request_for(self.model, texts).texts())) + more_tokens
        output = LIKELY_RULING_TOKENS + round(self.model.thinking_tokens * THINKING_SHARE)
        prices = self.model.prices_for(prompt) or self.model.prices
        assert prices
        return bill(Usage(input=round(prompt), output=output), prices).total

    @closing_clients()
    async def judge_labels(
        self, labels: Sequence[Label], progress: Callable[[Label, Judgement | GraderError], None]
    ) -> list[validation.Judged]:
        """The judge never sees a label's verdicts. Raises `JudgeDown`."""
        judged: list[validation.Judged] = []
        for label in labels:
            judgement: Judgement | GraderError
            try:
                judgement = await self.judge(label.texts)
            except JudgeDown:
                raise
            except GraderError as error:
                judgement = error
            judged.append((label, judgement.rulings if isinstance(judgement, Judgement) else None))
            progress(label, judgement)
        return judged
