"""A question to the analyst, and her reply."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from enum import StrEnum

from pydantic import TypeAdapter

from sandy.llm.trace import Trace
from sandy.models import Config, Purpose
from sandy.providers.base import Json


class ReplyOutcome(StrEnum):
    ANSWERED = "answered"
    CLARIFY = "clarify"
    NO_ANSWER = "no_answer"  # the model did not get as far as an answer
    NO_MODEL = "no_model"


@dataclass(frozen=True, kw_only=True)
class ToolStep:
    """A tool call that has run."""

    tool: str
    arguments: Json
    result: Json  # empty if it was refused
    error: str = ""


@dataclass(frozen=True, kw_only=True)
class Figure:
    """A number or an id in an answer, and where it came from."""

    start: int
    end: int
    verified: bool
    step: int | None = None  # None, if it is verified: it stands in the question
    path: str = ""  # within that step's result, such as `items.0.score`


@dataclass(kw_only=True)
class Reply:
    outcome: ReplyOutcome
    text: str
    steps: list[ToolStep] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    choices: list[Json] = field(default_factory=list)  # {id, title}
    titles: dict[str, str] = field(default_factory=dict)  # of every item that a tool returned, by id
    quotes: list[str] = field(default_factory=list)  # the titles that may be visitors' words
    permissions: list[str] = field(default_factory=list)  # what it took to see these results
    sent_back: bool = False
    model: str = ""
    cost: int = 0  # nanodollars
    total_ms: int = 0
    trace: Trace = field(default_factory=Trace)  # for the terminal and evals; it is not stored

    @property
    def unverified(self) -> list[str]:
        return list(dict.fromkeys(self.text[each.start : each.end] for each in self.figures if not each.verified))

    @property
    def periods(self) -> list[str]:
        """What the results cover. It is shown under the answer, whether or not the model says so."""
        return list(dict.fromkeys(str(step.result["period"]) for step in self.steps if step.result.get("period")))

    def as_json(self) -> Json:
        return {name: value for name, value in asdict(self).items() if name != "trace"}

    @staticmethod
    def from_json(stored: Json) -> "Reply":
        return _REPLY.validate_python(stored)


_REPLY = TypeAdapter(Reply)


@dataclass(frozen=True, kw_only=True)
class PastTurn:
    question: str
    reply: Reply


@dataclass(frozen=True, kw_only=True)
class AnalystQuestion:
    text: str  # masked
    config: Config
    may: Callable[[str], bool]  # whether the asker holds a permission
    language: str
    history: tuple[PastTurn, ...] = ()
    purpose: Purpose = Purpose.ANALYST
