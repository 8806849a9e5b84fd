"""Anthropic's Messages API."""

from collections.abc import AsyncGenerator

import anthropic
import httpx2

from sandy.core.money import Usage
from sandy_text.storable import storable

from . import transport, vendor_errors
from .base import (
    Completion,
    Fault,
    Json,
    PromptCounted,
    ProviderError,
    Request,
    Stop,
    StreamEvent,
    TextDelta,
    ToolCall,
    Turn,
)

STOPS = {
    "end_turn": Stop.FINISHED,
    "stop_sequence": Stop.FINISHED,
    "tool_use": Stop.TOOL_USE,
    "max_tokens": Stop.LENGTH,
    "pause_turn": Stop.PAUSED,
}
DELTA_FIELDS = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}


class AnthropicProvider:
    def __init__(self, *, api_key: str, base_url: str) -> None:
        self._client = anthropic.AsyncAnthropic(
            api_key=api_key,
            base_url=base_url,
            # The SDK's own retries obey Retry-After however long it is, and would bypass the ledger.
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=transport.CONNECT_SECONDS),
            http_client=anthropic.DefaultAioHttpClient(),
            open_telemetry=False,
        )
        # The SDK reads ANTHROPIC_CUSTOM_HEADERS, which can carry another key, and has no switch for that.
        self._client._custom_headers = {}

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        try:
            opening = self._client.messages.create(**_body(request), stream=True)
            stream = await transport.unless_stalled(opening, request)
        except anthropic.APIStatusError as error:
            raise vendor_errors.refused_by_status(error.status_code, error.body, error.response.headers) from None
        except anthropic.APIConnectionError as error:
            raise transport.connection_failure(error) from None
        reply = _AnthropicReply()
        async with stream:
            # Plain JSON: the blocks go back whole on the next call, and typed events cost most of the CPU.
            events = (event.json() async for event in stream.raw_events(stream.response) if event.event != "ping")
            try:
                while event := await transport.unless_stalled(anext(events, None), request):
                    if progress := reply.take(event):
                        yield progress
            except (httpx2.HTTPError, anthropic.APIError) as error:
                raise ProviderError(Fault.BROKEN, type(error).__name__) from None
            except (ValueError, LookupError, TypeError) as error:
                raise transport.unreadable_stream(error) from None
        yield reply.completion()

    async def close(self) -> None:
        await self._client.close()


class _AnthropicReply:
    """A reply, put together from its stream."""

    def __init__(self) -> None:
        self.blocks: dict[int, Json] = {}
        self.usage: Json = {}
        self.stop_reason: str | None = None
        self.began = False
        self.ended = False

    def take(self, event: Json) -> StreamEvent | None:
        if event["type"] == "error" and not self.began:
            raise vendor_errors.refused_in_stream(event)
        self.began = True
        match event["type"]:
            case "message_start":
                self.usage = event["message"].get("usage") or {}
                return PromptCounted(self._usage()) if self.usage else None
            case "content_block_start":
                block = self.blocks[event["index"]] = event["content_block"]
                return TextDelta(storable(block["text"])) if block.get("text") else None
            case "content_block_delta" if name := DELTA_FIELDS.get(event["delta"]["type"]):
                block, piece = self.blocks[event["index"]], storable(event["delta"][name])
                block[name] = (block.get(name) or "") + piece
                return TextDelta(piece) if name == "text" and piece else None
            case "message_delta":
                self.stop_reason = event["delta"].get("stop_reason") or self.stop_reason
                # The counts are cumulative, and null where nothing changed.
                self.usage |= {name: count for name, count in (event.get("usage") or {}).items() if count is not None}
            case "message_stop":
                self.ended = True
            case "error":
                raise ProviderError(Fault.BROKEN, "error in mid-stream")
        return None

    def completion(self) -> Completion:
        if not self.ended or self.stop_reason is None:
            raise ProviderError(Fault.BROKEN, "cut")
        # The API refuses a blank text block, though it sometimes writes one.
        blocks = [block for block in self.blocks.values() if block["type"] != "text" or block["text"].strip()]
        calls = []
        for block in blocks:
            if block["type"] == "tool_use":
                streamed = block.pop("partial_json", "")
                arguments = transport.tool_arguments(streamed) if streamed else block.get("input", {})
                block["input"] = arguments or {}
                calls.append(ToolCall(id=block["id"], name=block["name"], arguments=arguments))
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        return Completion(
            turn=Turn(role="assistant", text=text, tool_calls=tuple(calls), wire=blocks),
            stop=STOPS.get(self.stop_reason, Stop.UNUSABLE),
            usage=self._usage() if self.usage else None,
        )

    def _usage(self) -> Usage:
        for_an_hour = (self.usage.get("cache_creation") or {}).get("ephemeral_1h_input_tokens") or 0
        return Usage(
            input=self.usage.get("input_tokens") or 0,
            cache_write=(self.usage.get("cache_creation_input_tokens") or 0) - for_an_hour,
            cache_write_1h=for_an_hour,
            cache_read=self.usage.get("cache_read_input_tokens") or 0,
            output=self.usage.get("output_tokens") or 0,
        )


def _body(request: Request) -> Json:
    body: Json = {
        "model": request.model.id,
        "max_tokens": request.max_tokens,
        "system": [
            {"type": "text", "text": block.text} | ({"cache_control": {"type": "ephemeral"}} if block.cached else {})
            for block in request.system
        ],
        "messages": _messages(request.turns),
        "extra_body": dict(request.model.options),
    }
    if request.tools:
        body["tools"] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema} for tool in request.tools
        ]
        body["tool_choice"] = {"type": "any" if request.force_tool else "auto", "disable_parallel_tool_use": True}
    return body


def _messages(turns: tuple[Turn, ...]) -> list[Json]:
    messages: list[Json] = []
    for turn in turns:
        if not messages or messages[-1]["role"] != turn.role:
            messages.append({"role": turn.role, "content": []})
        messages[-1]["content"] += turn.wire or _blocks(turn)
    return messages


def _blocks(turn: Turn) -> list[Json]:
    blocks: list[Json] = [
        {"type": "tool_result", "tool_use_id": result.call_id, "content": result.text, "is_error": result.is_error}
        for result in turn.tool_results
    ]
    if turn.text.strip():
        blocks.append({"type": "text", "text": turn.text})
    for call in turn.tool_calls:
        blocks.append({"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments or {}})
    return blocks
