"""Each answer runs as a task of its own, so that it is finished, stored and paid for whoever is still listening."""

import asyncio
import contextvars
import math
import time
from collections.abc import Callable, Coroutine
from contextlib import aclosing
from typing import ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from sandy.core.failures import log_failure
from sandy.threads import in_thread

from . import exchanges
from .answering import answer
from .values import Answer, AnswerEvent, Delta, Question

P = ParamSpec("P")
T = TypeVar("T")

SAVE_EVERY_SECONDS = 0.5
PULSE_SECONDS = 2.0

_tasks: set[asyncio.Task[object]] = set()  # the event loop holds tasks only weakly
_written: dict[int, str] = {}  # by exchange, while it runs


def detach(work: Coroutine[object, None, T]) -> asyncio.Task[T]:
    # A request's context would keep its database connection open after a hang-up.
    task = asyncio.create_task(work, context=contextvars.Context())
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    return task


async def drain() -> None:
    """Waits for every run of this event loop."""
    while running := [task for task in list(_tasks) if task.get_loop() is asyncio.get_running_loop()]:
        await asyncio.wait(running)
        await asyncio.sleep(0)  # lets the finished ones leave the set


def start(question: Question, exchange_id: int) -> asyncio.Queue[AnswerEvent]:
    """The answer's events, ending with the `Answer` once it is stored, or kept until the database is back."""
    events: asyncio.Queue[AnswerEvent] = asyncio.Queue()
    _written[exchange_id] = ""
    detach(_run(question, exchange_id, events)).add_done_callback(lambda _: _written.pop(exchange_id, None))
    _drafts.setdefault(asyncio.get_running_loop(), _Drafts()).keep_alive(exchange_id)
    return events


def so_far(exchange_id: int) -> str | None:
    """The text of an answer that this process is writing, which is newer than its saved draft."""
    return _written.get(exchange_id)


async def _run(question: Question, exchange_id: int, listener: asyncio.Queue[AnswerEvent]) -> None:
    text, drafts = "", _drafts[asyncio.get_running_loop()]
    async with aclosing(answer(question)) as events:
        async for event in events:
            if isinstance(event, Answer):
                drafts.unsaved.pop(exchange_id, None)
                await try_to_store(exchanges.save_answer_now_or_later, exchange_id, event)
                listener.put_nowait(event)
                return
            listener.put_nowait(event)
            if isinstance(event, Delta):
                _written[exchange_id] = text = text + event.text
                drafts.note(exchange_id, text)


class _Drafts:
    """Answers in progress, from which a reloaded page catches up through any process.

    They are saved together, so however many there are, they take one thread from the questions that need it.
    """

    def __init__(self) -> None:
        self.unsaved: dict[int, str] = {}
        self._elapsed_ms: dict[int, int] = {}
        self._due = time.monotonic() + SAVE_EVERY_SECONDS

    def note(self, exchange_id: int, text: str) -> None:
        self.unsaved[exchange_id] = text
        self._save_if_due()

    def keep_alive(self, exchange_id: int) -> None:
        """While the model is silent, notes how long the run has taken, so that other processes know it to be alive."""
        loop, began = asyncio.get_running_loop(), time.monotonic()

        def pulse(text_before: str) -> None:
            if (text := _written.get(exchange_id)) is None:
                return
            if text == text_before:
                self._elapsed_ms[exchange_id] = round((time.monotonic() - began) * 1000)
                self._save_if_due()
            loop.call_later(PULSE_SECONDS, pulse, text)

        loop.call_later(PULSE_SECONDS, pulse, "", context=contextvars.Context())

    def _save_if_due(self) -> None:
        if time.monotonic() > self._due:
            self._due = math.inf
            detach(self._save())

    async def _save(self) -> None:
        texts, self.unsaved = self.unsaved, {}
        elapsed_ms, self._elapsed_ms = self._elapsed_ms, {}
        await try_to_store(exchanges.save_drafts, texts, elapsed_ms)
        self._due = time.monotonic() + SAVE_EVERY_SECONDS


_drafts: WeakKeyDictionary[asyncio.AbstractEventLoop, _Drafts] = WeakKeyDictionary()


async def try_to_store(save: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> bool:
    try:
        await in_thread(save, *args, **kwargs)
    except Exception as error:
        log_failure(error, "Storing an answer")
        return False
    return True
