"""Tells waiting visitors of changes, whichever process made them. One query serves all who wait on this one."""

import asyncio
import signal
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

from sandy.chat.runs import detach
from sandy.core.failures import log_failure
from sandy.models import InboxThread
from sandy.threads import in_thread

LOOK_EVERY_SECONDS = 0.7
MOST_THREADS = 5000
MOST_WATCHES_OF_A_THREAD = 10


class Watch:
    def __init__(self, revision: int) -> None:
        self.revision: int | None = revision  # None: the thread was erased
        self.is_over = False
        self.changed = asyncio.Event()

    def tell(self, revision: int | None) -> None:
        # A look that began before this watch may bring an older revision.
        if revision is None or (self.revision is not None and revision > self.revision):
            self.revision = revision
            self.changed.set()

    def end(self) -> None:
        self.is_over = True
        self.changed.set()


@contextmanager
def watching(thread_id: int, revision: int) -> Iterator[Watch]:
    """Past the limits the watch is over at once, and that visitor asks again every few seconds."""
    watcher = _watchers.setdefault(asyncio.get_running_loop(), _Watcher())
    watch = Watch(revision)
    watcher.add(thread_id, watch)
    try:
        yield watch
    finally:
        watcher.remove(thread_id, watch)


def revisions_of(thread_ids: list[int]) -> dict[int, int]:
    threads = InboxThread.objects.filter(pk__in=thread_ids, conversation__erased_at=None)
    return dict(threads.values_list("pk", "revision"))


class _Watcher:
    def __init__(self) -> None:
        self._watches: defaultdict[int, set[Watch]] = defaultdict(set)
        self._is_looking = False

    def add(self, thread_id: int, watch: Watch) -> None:
        if len(self._watches) >= MOST_THREADS or len(self._watches[thread_id]) >= MOST_WATCHES_OF_A_THREAD:
            watch.end()
            return
        self._watches[thread_id].add(watch)
        if not self._is_looking:
            self._is_looking = True
            detach(self._keep_looking())

    def remove(self, thread_id: int, watch: Watch) -> None:
        self._watches[thread_id].discard(watch)
        if not self._watches[thread_id]:
            del self._watches[thread_id]

    async def _keep_looking(self) -> None:
        try:
            while self._watches:
                await asyncio.sleep(LOOK_EVERY_SECONDS)
                if _server_is_stopping() or not await self._look():
                    self._end_all()
        finally:
            self._is_looking = False

    async def _look(self) -> bool:
        thread_ids = list(self._watches)
        try:
            revisions = await in_thread(revisions_of, thread_ids)
        except Exception as error:  # a stream that stayed open would claim that nothing is new
            log_failure(error, "Looking for replies")
            return False
        for thread_id in thread_ids:
            for watch in self._watches.get(thread_id, ()):
                watch.tell(revisions.get(thread_id))
        return True

    def _end_all(self) -> None:
        watches, self._watches = self._watches, defaultdict(set)
        for each in watches.values():
            for watch in each:
                watch.end()


def _server_is_stopping() -> bool:
    """Uvicorn waits for open responses before it tells the application, so its signal handler is asked instead."""
    server = getattr(signal.getsignal(signal.SIGTERM), "__self__", None)
    return bool(getattr(server, "should_exit", False))


_watchers: WeakKeyDictionary[asyncio.AbstractEventLoop, _Watcher] = WeakKeyDictionary()
