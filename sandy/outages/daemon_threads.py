"""Threads for waits that may never end. An executor's would keep the process from ending while they are stuck."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

IDLE_SECONDS = 30.0


class DaemonThreads:
    """No function waits for another: it gets an idle thread, or else a new one."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._work: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._idle = threading.Semaphore(0)

    def submit(self, function: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        if not self._idle.acquire(blocking=False):
            threading.Thread(target=self._serve, name=self._name, daemon=True).start()
        self._work.put((function, future))
        return future

    def _serve(self) -> None:
        while True:
            try:
                _run(*self._work.get(timeout=IDLE_SECONDS))
            except Empty:
                if self._idle.acquire(blocking=False):  # else work is on its way
                    return
            else:
                self._idle.release()


def _run(function: Callable[[], T], future: Future[T]) -> None:
    try:
        future.set_result(function())
    except Exception as error:
        future.set_exception(error)
