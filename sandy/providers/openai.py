"""OpenAI's chat completions, which Gemini and most self-hosted servers speak too."""

import json
import math
from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Self

import httpx2
import openai
from openai.types.chat import ChatCompletionChunk

from sandy.core import openai_models

from . import transport, vendor_errors
from .base import Fault, Json, ModelSpec, ProviderError, Request, StreamEvent, TextDelta, Turn
from .openai_reply import OpenAIReply
from .thinking import ThinkingFilter


def sdk_client(*, api_key: str, base_url: str) -> openai.AsyncOpenAI:
    client = openai.AsyncOpenAI(
        api_key=api_key,
        base_url=base_url,
        max_retries=0,  # a retry of the SDK's own would bypass the ledger
        timeout=httpx2.Timeout(None, connect=transport.CONNECT_SECONDS),
        http_client=openai.DefaultAioHttpClient(),
    )
    # The SDK fills these from OPENAI_* variables, which may be another program's, and has no switch for that.
    client.organization = client.project = client.admin_api_key = None
    client._custom_headers = {}
    return client


def failure(error: openai.APIStatusError | openai.APIConnectionError) -> ProviderError:
    if isinstance(error, openai.APIStatusError):
        return vendor_errors.refused_by_status(error.status_code, error.body, error.response.headers)
    return transport.connection_failure(error)


@dataclass
class _Habits:
    """What a model's replies have shown about its server."""

    cap_name: str
    may_begin_inside_thinking: bool

    @classmethod
    def assumed(cls, model: ModelSpec) -> Self:
        is_compatible = model.vendor == "compatible"
        # Ollama and DeepSeek read only the older name, and OpenAI's reasoning models refuse it, on Azure too.
        reads_older_name = is_compatible and not openai_models.refuses_max_tokens(model.id)
        return cls("max_tokens" if reads_older_name else "max_completion_tokens", is_compatible)


class OpenAIProvider:
    def __init__(self, *, api_key: str, base_url: str) -> None:
        self._client = sdk_client(api_key=api_key, base_url=base_url)
        self._habits: dict[tuple[str, str], _Habits] = {}

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        model = request.model
        habits = self._habits.setdefault((model.vendor, model.id), _Habits.assumed(model))
        thinking = ThinkingFilter(may_begin_inside=habits.may_begin_inside_thinking)
        reply = OpenAIReply(thinking, request.most_output_tokens() if model.may_ignore_cap else math.inf)
        async with await self._open(request, habits) as stream:
            try:
                while not reply.is_cut_off and (chunk := await transport.unless_stalled(anext(stream, None), request)):
                    pieces = reply.take(chunk.to_dict(warnings=False))
                    if thinking.leaked:  # quotes replace what was shown, and the next reply is held
                        habits.may_begin_inside_thinking = True
                        raise ProviderError(Fault.BROKEN, "thinking with no opening tag")
                    for piece in pieces:
                        yield TextDelta(piece)
            except (httpx2.HTTPError, openai.APIError) as error:
                if isinstance(error, openai.APIError) and error.body and not reply.began:
                    raise vendor_errors.refused_in_stream(error.body) from None
                raise ProviderError(Fault.BROKEN, type(error).__name__) from None
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise transport.unreadable_stream(error) from None
        for piece in reply.last_text():
            yield TextDelta(piece)
        if thinking.began_inside is not None:
            habits.may_begin_inside_thinking = thinking.began_inside
        yield reply.completion(call_prefix=f"call_{len(request.turns)}")

    async def _open(self, request: Request, habits: _Habits) -> openai.AsyncStream[ChatCompletionChunk]:
        body: Json = {**_body(request), habits.cap_name: request.max_tokens}
        try:
            opening = self._client.chat.completions.create(**body, stream=True)
            stream: openai.AsyncStream[ChatCompletionChunk] = await transport.unless_stalled(opening, request)
            return stream
        except (openai.APIStatusError, openai.APIConnectionError) as error:
            refusal = failure(error)
        if refusal.detail == vendor_errors.OTHER_CAP_NAME:  # on Azure, a deployment's name need not tell its model
            habits.cap_name = "max_completion_tokens"
        raise refusal

    async def close(self) -> None:
        await self._client.close()


def _body(request: Request) -> Json:
    # These vendors cache a repeated prefix by themselves, so the order of the blocks is all that it takes.
    system = {"role": "system", "content": "\n\n".join(block.text for block in request.system)}
    body: Json = {
        "model": request.model.id,
        "messages": [system, *_messages(request.turns)],
        "stream_options": {"include_usage": True},
        "extra_body": dict(request.model.options),
    }
    if request.tools:
        body["tools"] = [
            {"type": "function", "function": {"name": t.name, "description": t.description, "parameters": t.schema}}
            for t in request.tools
        ]
        body["tool_choice"] = "required" if request.force_tool else "auto"
    return body


def _messages(turns: tuple[Turn, ...]) -> list[Json]:
    messages: list[Json] = []
    for turn in turns:
        for result in turn.tool_results:
            content = f"Error: {result.text}" if result.is_error else result.text
            messages.append({"role": "tool", "tool_call_id": result.call_id, "content": content})
        if turn.role == "assistant":
            messages.append(turn.wire or _assistant(turn))
        elif turn.text and messages and messages[-1]["role"] == "user":  # many servers need roles to alternate
            messages[-1]["content"] += f"\n\n{turn.text}"
        elif turn.text:
            messages.append({"role": "user", "content": turn.text})
    return messages


def _assistant(turn: Turn) -> Json:
    calls = [
        {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": json.dumps(c.arguments or {})}}
        for c in turn.tool_calls
    ]
    return {"role": "assistant", "content": turn.text or None} | ({"tool_calls": calls} if calls else {})
