"""A model behind Anthropic's wire format, in a process of its own. It reads one article, and then answers."""

import asyncio
import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web

from .processes import HOST, free_port, serving
from .script import Page, questions

PIECE_CHARS = 6  # about four tokens of Hebrew
TRICKLE_SECONDS = 1.0
PROMPT_USAGE = {"input_tokens": 600, "cache_read_input_tokens": 3000}
TOKENS_IN_A_PIECE = 4


@contextmanager
def loopback_model(*, pause: float = 0.025, gather: int = 0, reads: str = "") -> Iterator[str]:
    """Yields its URL. `pause` is the seconds between pieces; answers only trickle until `gather` are open at once.

    With `reads`, it asks for the article of that key whatever the question.
    """
    port = free_port()
    command = [sys.executable, "-m", __name__, port, pause, gather, reads]
    with TemporaryDirectory(prefix="sandy-bench-") as folder, serving(command, port, Path(folder, "model.log")):
        yield f"http://{HOST}:{port}"


@dataclass
class _Model:
    pause: float
    gather: int
    reads: str
    answering: int = 0
    billed: Counter[str] = field(default_factory=Counter)

    async def bill(self, _: web.Request) -> web.Response:
        """The calls that it has taken, and their tokens."""
        return web.json_response(self.billed)

    async def reply(self, request: web.Request) -> web.StreamResponse:
        messages = (await request.json())["messages"]
        answers = messages[-1]["content"][0]["type"] == "tool_result"
        page = questions()[messages[-3 if answers else -1]["content"][-1]["text"]]
        frames = _answer(page) if answers else _tool_call(page, self.reads or page.key)
        pieces = len(frames) - 2  # the first frame opens the reply, and the last ends it
        self.billed.update(PROMPT_USAGE, calls=1, output_tokens=TOKENS_IN_A_PIECE * pieces)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        await response.prepare(request)
        self.answering += answers
        if self.answering >= self.gather:
            self.gather = 0
        try:
            for frame in frames:
                await response.write(frame)
                await asyncio.sleep(TRICKLE_SECONDS if answers and self.gather else self.pause)
        finally:
            self.answering -= answers
        return response


@cache
def _tool_call(page: Page, key: str) -> list[bytes]:
    block = {"type": "tool_use", "id": "toolu_01", "name": "get_article", "input": {}}
    arguments = json.dumps({"key": key, "query": page.title}, ensure_ascii=False)
    return _frames(block, [{"type": "input_json_delta", "partial_json": p} for p in _pieces(arguments)], "tool_use")


@cache
def _answer(page: Page) -> list[bytes]:
    deltas = [{"type": "text_delta", "text": piece} for piece in _pieces(page.answer)]
    return _frames({"type": "text", "text": ""}, deltas, "end_turn")


def _pieces(text: str) -> list[str]:
    return [text[start : start + PIECE_CHARS] for start in range(0, len(text), PIECE_CHARS)]


def _frames(block: dict[str, object], deltas: list[dict[str, str]], stop: str) -> list[bytes]:
    usage = PROMPT_USAGE | {"output_tokens": 1}
    message = {"id": "msg_01", "type": "message", "role": "assistant", "model": "loopback", "content": []}
    return [
        _event("message_start", message=message | {"usage": usage})
        + _event("content_block_start", index=0, content_block=block)
        + _event("ping"),
        *(_event("content_block_delta", index=0, delta=delta) for delta in deltas),
        _event("content_block_stop", index=0)
        + _event("message_delta", delta={"stop_reason": stop}, usage={"output_tokens": TOKENS_IN_A_PIECE * len(deltas)})
        + _event("message_stop"),
    ]


def _event(kind: str, **data: object) -> bytes:
    return f"event: {kind}\ndata: {json.dumps({'type': kind} | data, ensure_ascii=False)}\n\n".encode()


if __name__ == "__main__":
    application = web.Application()
    model = _Model(pause=float(sys.argv[2]), gather=int(sys.argv[3]), reads=sys.argv[4])
    application.router.add_post("/v1/messages", model.reply)
    application.router.add_get("/bill", model.bill)
    web.run_app(application, host=HOST, port=int(sys.argv[1]), backlog=2048, access_log=None, shutdown_timeout=1)
