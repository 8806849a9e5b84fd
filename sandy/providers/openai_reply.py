"""A chat completion, put together from its stream, in the dialects of the servers that speak the format."""

from sandy.core.money import Usage
from sandy_text.storable import storable

from . import transport
from .base import Completion, Fault, Json, ProviderError, Stop, ToolCall, Turn
from .thinking import ThinkingFilter

STOPS = {"stop": Stop.FINISHED, "tool_calls": Stop.TOOL_USE, "length": Stop.LENGTH}
REASONING_FIELDS = ("reasoning_content", "reasoning")
READABLE_DETAILS = ("text", "summary")  # of `reasoning_details`, which also holds signatures and sealed data


class OpenAIReply:
    """`most_bytes` is where the reply is cut off, thinking and tool calls included."""

    def __init__(self, thinking: ThinkingFilter, most_bytes: float) -> None:
        self.thinking = thinking
        self.bytes_left = most_bytes
        self.began = False
        self.content = ""  # as it came, with any thinking tags
        self.thinking_part = ""
        self.reasoning: Json = {}  # by the server's own field names. It refuses a next call that lacks them
        self.calls: list[Json] = []
        self.by_index: dict[int, Json] = {}
        self.finish_reason: str | None = None
        self.refused = False
        self.usage: Json | None = None

    @property
    def is_cut_off(self) -> bool:
        return self.bytes_left < 0

    def take(self, chunk: Json) -> list[str]:
        """Returns the text that may be shown by now."""
        self.usage = chunk.get("usage") or self.usage
        self.began = self.began or bool(self.usage or chunk.get("choices"))
        if not chunk.get("choices"):
            return []
        choice = chunk["choices"][0]
        delta = choice.get("delta") or {}
        self.finish_reason = choice.get("finish_reason") or self.finish_reason
        self.refused = self.refused or bool(delta.get("refusal"))
        written = [delta.get("refusal") or ""]
        for piece in delta.get("tool_calls") or ():
            self._add_to_call(piece)
            written += [(piece.get("function") or {}).get(name) or "" for name in ("name", "arguments")]
        text, thought = _text_and_thought(delta.get("content"))
        self.content += text
        self.thinking_part += thought
        if thought := thought + self._add_reasoning(delta):
            self.thinking.thinks_apart()
        self.bytes_left -= len(storable("".join([text, thought, *written])).encode())
        if self.is_cut_off:
            self.finish_reason, self.usage = "length", None  # whatever was counted so far is not all
            return []
        return self.thinking.take(text)

    def last_text(self) -> list[str]:
        return self.thinking.finish(is_whole=self._stop() in (Stop.FINISHED, Stop.TOOL_USE))

    def _add_reasoning(self, delta: Json) -> str:
        """Returns it once, though a server may send it under several names."""
        pieces = {name: storable(delta[name]) for name in REASONING_FIELDS if isinstance(delta.get(name), str)}
        for name, piece in pieces.items():
            self.reasoning[name] = self.reasoning.get(name, "") + piece
        readable = ""
        for detail in transport.storable_json(delta.get("reasoning_details") or []):
            readable += "".join(detail.get(name) or "" for name in READABLE_DETAILS)
            _add_detail(self.reasoning.setdefault("reasoning_details", []), detail)
        return max([readable, *pieces.values()], key=len)

    def _add_to_call(self, piece: Json) -> None:
        function, index = piece.get("function") or {}, piece.get("index")
        latest = self.calls[-1] if self.calls else None
        call = latest if index is None else self.by_index.get(index)
        if call is None or _starts_another_call(piece, call):
            call = {"id": "", "type": "function", "function": {"name": "", "arguments": ""}}
            self.calls.append(call)
        if index is not None:
            self.by_index[index] = call
        call["id"] = storable(piece.get("id") or call["id"])
        call["function"]["name"] = storable(function.get("name") or call["function"]["name"])
        call["function"]["arguments"] += storable(function.get("arguments") or "")
        if piece.get("extra_content"):  # Gemini's thought signature, without which it refuses the next call
            call["extra_content"] = piece["extra_content"]

    def completion(self, call_prefix: str) -> Completion:
        calls = []
        for position, call in enumerate(self.calls):
            call["id"] = call["id"] or f"{call_prefix}_{position}"
            arguments = transport.tool_arguments(call["function"]["arguments"])
            if not arguments:  # some servers refuse a history that holds anything but a JSON object here
                call["function"]["arguments"] = "{}"
            calls.append(ToolCall(id=call["id"], name=call["function"]["name"], arguments=arguments))
        return Completion(
            turn=Turn(role="assistant", text=self.thinking.text, tool_calls=tuple(calls), wire=self._message()),
            stop=self._stop(),
            usage=_usage(self.usage) if self.usage else None,
        )

    def _stop(self) -> Stop:
        if self.finish_reason is None:
            raise ProviderError(Fault.BROKEN, "cut")
        return Stop.UNUSABLE if self.refused else STOPS.get(self.finish_reason, Stop.UNUSABLE)

    def _message(self) -> Json:
        """The reply as the server wants it back: its thinking is in the form that it came in."""
        text = self.content if self.content.strip() else None
        message: Json = {"role": "assistant", "content": text, **self.reasoning}
        if self.thinking_part:
            thought = {"type": "thinking", "thinking": [{"type": "text", "text": self.thinking_part}]}
            message["content"] = [thought, {"type": "text", "text": text}] if text else [thought]
        return message | ({"tool_calls": self.calls} if self.calls else {})


def _text_and_thought(content: str | Json | list[str | Json] | None) -> tuple[str, str]:
    """Content is a string, or parts. A part of any other type, such as a reference, is left out."""
    text = thought = ""
    for part in content if isinstance(content, list) else [content or ""]:
        if isinstance(part, str):
            text += part
        elif part.get("type") in ("text", "output_text"):
            text += part.get("text") or ""
        elif part.get("type") in ("thinking", "reasoning"):
            thought += "".join(_text_and_thought(part.get(part["type"]) or part.get("text")))
    return storable(text), storable(thought)


def _add_detail(details: list[Json], piece: Json) -> None:
    """A readable block comes in pieces, with its signature in the last, and must go back as one."""
    last = details[-1] if details else {}
    goes_on = all(last.get(name) == piece.get(name) for name in ("type", "index")) and not last.get("signature")
    if not (details and goes_on) or "data" in piece:
        details.append(piece)
        return
    for name, value in piece.items():
        if value:
            last[name] = (last.get(name) or "") + value if name in READABLE_DETAILS else value


def _starts_another_call(piece: Json, call: Json) -> bool:
    """Gemini may leave the index out, or give every call the same one."""
    if not (call["function"]["name"] and (piece.get("function") or {}).get("name")):
        return False
    if piece.get("id"):
        return bool(piece["id"] != call["id"])
    return piece.get("index") is None


def _usage(reported: Json) -> Usage:
    prompt, written = reported.get("prompt_tokens") or 0, reported.get("completion_tokens") or 0
    cache = reported.get("prompt_tokens_details") or {}
    cache_read, cache_write = cache.get("cached_tokens") or 0, cache.get("cache_write_tokens") or 0
    # OpenAI counts thinking within the completion. Others count it apart, in the total or in a field of its own.
    thinking = (reported.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0
    if thinking > written:
        written += thinking
    output = max(written, (reported.get("total_tokens") or 0) - prompt)
    return Usage(input=prompt - cache_read - cache_write, cache_write=cache_write, cache_read=cache_read, output=output)
