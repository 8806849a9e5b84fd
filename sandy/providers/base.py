"""What a provider takes and gives, whatever its wire format."""

import json
import math
from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import Any, Literal, Protocol

from sandy.core.money import Prices, Usage

Json = dict[str, Any]

# What a vendor adds around tools and turns. Anthropic documents under 700 tokens for tools.
FRAMING_TOKENS = 1000
FRAMING_TOKENS_PER_TURN = 50
# What a server that may ignore `max_tokens` may send for each of them. Prose takes 3 to 5 bytes a token.
BYTES_PER_OUTPUT_TOKEN = 5


@dataclass(frozen=True, kw_only=True)
class ModelSpec:
    id: str
    vendor: str
    prices: Prices | None  # None: unknown, so the model is never called
    long_prompt_tokens: int | None = None  # past this, `long_prompt_prices` hold for the whole request
    long_prompt_prices: Prices | None = None
    retires_on: date | None = None  # from this day it is never called
    can_use_tools: bool = True
    can_force_tool: bool = True
    min_cached_tokens: int | None = None
    thinking_tokens: int = 0  # room added to `max_tokens` where thinking cannot be switched off
    may_ignore_cap: bool = False  # its server is not known to obey `max_tokens`, so Sandy cuts a long reply off
    options: Mapping[str, object] = field(default_factory=dict)  # sent with every request

    def prices_for(self, prompt_tokens: int) -> Prices | None:
        if self.long_prompt_tokens is not None and prompt_tokens > self.long_prompt_tokens:
            return self.long_prompt_prices
        return self.prices


@dataclass(frozen=True, kw_only=True)
class ToolSpec:
    name: str
    description: str
    schema: Json


@dataclass(frozen=True, kw_only=True)
class ToolCall:
    id: str
    name: str
    arguments: Json | None  # None: the model sent something that is no JSON object


@dataclass(frozen=True, kw_only=True)
class ToolResult:
    call_id: str
    text: str
    is_error: bool = False


@dataclass(frozen=True, kw_only=True)
class Turn:
    role: Literal["user", "assistant"]
    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_results: tuple[ToolResult, ...] = ()
    wire: Any = None  # the vendor's own form, sent back whole: it may hold signed thinking


@dataclass(frozen=True, kw_only=True)
class SystemBlock:
    text: str
    cached: bool = False  # a cache breakpoint follows it


@dataclass(frozen=True, kw_only=True)
class Request:
    model: ModelSpec
    system: tuple[SystemBlock, ...]
    turns: tuple[Turn, ...]
    tools: tuple[ToolSpec, ...] = ()
    force_tool: bool = False
    max_tokens: int
    deadline: float = math.inf  # on the monotonic clock
    patient: bool = False  # nobody waits for it, and a vendor may hold back a long tool argument until it is whole

    def texts(self) -> list[str]:
        """Everything that the model will read."""
        texts = [block.text for block in self.system]
        texts += [json.dumps([tool.name, tool.description, tool.schema], ensure_ascii=False) for tool in self.tools]
        for turn in self.turns:
            said = turn.wire or [turn.text, *([call.id, call.name, call.arguments] for call in turn.tool_calls)]
            texts.append(json.dumps(said, ensure_ascii=False) if turn.tool_calls or turn.wire else turn.text)
            texts += [result.call_id + result.text for result in turn.tool_results]
        return texts

    def most_prompt_tokens(self) -> int:
        """A true upper bound: no tokenizer makes more than a token of a byte."""
        texts = self.texts()
        return sum(len(text.encode()) for text in texts) + FRAMING_TOKENS + FRAMING_TOKENS_PER_TURN * len(texts)

    def most_output_tokens(self) -> int:
        """Where the server may ignore the cap, the reply is cut off at this many bytes, which bounds its tokens."""
        return self.max_tokens * (BYTES_PER_OUTPUT_TOKEN if self.model.may_ignore_cap else 1)


@dataclass(frozen=True)
class TextDelta:
    text: str


@dataclass(frozen=True)
class PromptCounted:
    """The vendor has told the prompt's tokens, so only the output is unknown if the stream now breaks."""

    usage: Usage


class Stop(StrEnum):
    FINISHED = "finished"
    TOOL_USE = "tool_use"
    LENGTH = "length"
    PAUSED = "paused"
    UNUSABLE = "unusable"  # a refusal, an overflowed context, a failed schema or a reason that we do not know


@dataclass(frozen=True, kw_only=True)
class Completion:
    turn: Turn
    stop: Stop
    usage: Usage | None  # None: the vendor reported none


StreamEvent = TextDelta | PromptCounted | Completion


class Fault(StrEnum):
    KEY = "key"  # the key was rejected, or its account cannot pay
    REQUEST = "request"  # this request was refused, and would be again
    BUSY = "busy"  # rate-limited, overloaded or failing
    UNREACHABLE = "unreachable"  # no connection was made
    BROKEN = "broken"  # cut, stalled or timed out after it was sent
    CEILING = "ceiling"  # Sandy declined: the call does not fit under a ceiling
    VISITOR_LIMIT = "visitor_limit"  # Sandy declined: this visitor has spent their own dollars
    NO_COUNTERS = "no_counters"  # Sandy declined: Redis is away
    NO_PRICE = "no_price"  # Sandy declined: the model has no price
    RETIRED = "retired"  # Sandy declined: the vendor has shut the model down
    RESTING = "resting"  # Sandy declined: the vendor failed again and again


class ProviderError(Exception):
    """A call gave no completion. `detail` is a code for operators; it never holds the vendor's own words."""

    def __init__(self, fault: Fault, detail: str = "", *, retry_after: float | None = None) -> None:
        super().__init__(f"{fault}: {detail}" if detail else str(fault))
        self.fault = fault
        self.detail = detail
        self.retry_after = retry_after

    @property
    def may_be_billed(self) -> bool:
        return self.fault is Fault.BROKEN


class Provider(Protocol):
    def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Ends with one `Completion`, or raises `ProviderError`."""
