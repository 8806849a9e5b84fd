"""Writes that the database would not take. They are tried again until it does, however long that is.

Each also waits as a file in the data folder, so a process that ends meanwhile loses nothing: the next one to start, or
the scheduled jobs, make the write. Two processes may therefore make the same one, and each must be safe to repeat.
"""

import json
import logging
import os
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from django.core.signals import setting_changed
from django.db import DataError, IntegrityError, connection, connections
from django.db import Error as DatabaseFault
from django.dispatch import receiver

from sandy.conf import deployment
from sandy.core.failures import log_failure

from .database_watch import watched

logger = logging.getLogger(__name__)

F = TypeVar("F", bound=Callable[..., object])

FOLDER = "late-writes"
RETRY_SECONDS = 0.5
SECOND_TIME_AFTER_SECONDS = 5.0

_functions: dict[str, Callable[..., object]] = {}


def repeatable(name: str) -> Callable[[F], F]:
    """Marks a function that `keep` may be given. Files hold its name and arguments, so neither may change."""

    def register(function: F) -> F:
        _functions[name] = function
        return function

    return register


def keep(function: Callable[..., object], *json_args: object, twice: bool = False) -> None:
    """Calls the function once the database is back.

    `twice` is for undoing a write that ended in an error. A server that was frozen may still carry that one out as it
    wakes, just after the first undoing.
    """
    (name,) = [name for name, known in _functions.items() if known is function]
    _backlog.add(json.dumps({"function": name, "arguments": json_args, "twice": twice}))


def write_now() -> bool:
    """Makes the writes that wait, also those of other processes. Returns whether all were made."""
    _backlog.adopt_files()
    return _backlog.write()


def finish(seconds: float) -> None:
    """For a process that is ending, whose data folder may end with it."""
    deadline = time.monotonic() + seconds
    while not _backlog.write():
        if time.monotonic() > deadline:
            logger.error("The database is away, so some writes are left in %s", deployment().data_dir / FOLDER)
            return
        time.sleep(RETRY_SECONDS)


@dataclass(kw_only=True)
class _Write:
    function: Callable[..., object]
    arguments: list[object]
    twice: bool
    due: float = 0.0

    @classmethod
    def parse(cls, text: str) -> "_Write":
        fields = json.loads(text)
        return cls(function=_functions[fields["function"]], arguments=fields["arguments"], twice=fields["twice"])


class _Backlog:
    def __init__(self) -> None:
        self._waiting: dict[Path, _Write] = {}  # by file, which may be missing
        self._lock = threading.Lock()
        self._writing = threading.Lock()
        self._is_retrying = False

    def add(self, text: str) -> None:
        file = deployment().data_dir / FOLDER / f"{time.time_ns()}-{uuid.uuid4().hex}.json"
        try:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.with_suffix(".part").write_text(text, encoding="utf-8")
            file.with_suffix(".part").replace(file)
        except OSError as error:
            logger.error("A write waits in memory alone, since its file failed with %s", type(error).__name__)
            _remove(file.with_suffix(".part"))
        self._queue(file, _Write.parse(text))

    def adopt_files(self) -> None:
        for file in sorted((deployment().data_dir / FOLDER).glob("*.json")):
            try:
                if file not in self._waiting:
                    self._queue(file, _Write.parse(file.read_text(encoding="utf-8")))
            except FileNotFoundError:  # its own process has just made it
                pass
            except (OSError, ValueError, KeyError, TypeError) as error:
                logger.error("%s cannot be read (%s)", file, type(error).__name__)

    def write(self) -> bool:
        with self._writing, watched():
            with self._lock:
                due = [(file, write) for file, write in self._waiting.items() if write.due <= time.monotonic()]
            return all(self._make(file, write) for file, write in due)

    def forget(self) -> None:
        with self._lock:
            self._waiting.clear()

    def _make(self, file: Path, write: _Write) -> bool:
        try:
            write.function(*write.arguments)
        except Exception as error:
            if is_worth_another_try(error):
                if not connection.in_atomic_block:
                    connection.close_if_unusable_or_obsolete()
                with self._lock:  # to the back, so that one which keeps failing holds up no other
                    if self._waiting.pop(file, None):
                        self._waiting[file] = write
                return False
            log_failure(error, "A late write")
        if write.twice:
            write.twice, write.due = False, time.monotonic() + SECOND_TIME_AFTER_SECONDS
        else:
            _remove(file)
            with self._lock:
                self._waiting.pop(file, None)
        return True

    def _queue(self, file: Path, write: _Write) -> None:
        with self._lock:
            self._waiting[file] = write
            if not self._is_retrying:
                self._is_retrying = True
                threading.Thread(target=self._keep_retrying, name="sandy-late-writes", daemon=True).start()

    def _keep_retrying(self) -> None:
        while True:
            time.sleep(RETRY_SECONDS)
            self.write()
            with suppress(DatabaseFault):
                connections.close_all()
            with self._lock:
                if not self._waiting:
                    self._is_retrying = False
                    return


def is_worth_another_try(error: Exception) -> bool:
    """Whether the fault is in the database, and not in what was written."""
    return isinstance(error, DatabaseFault) and not isinstance(error, DataError | IntegrityError)


def _remove(file: Path) -> None:
    with suppress(OSError):
        file.unlink()


_backlog = _Backlog()


def _start_anew() -> None:
    global _backlog
    _backlog = _Backlog()


@receiver(setting_changed)
def _forget(setting: str, **_: object) -> None:
    if setting == "SANDY":
        _backlog.forget()
        _start_anew()


if hasattr(os, "register_at_fork"):  # Celery forks its workers, and a thread does not follow
    os.register_at_fork(after_in_child=_start_anew)
