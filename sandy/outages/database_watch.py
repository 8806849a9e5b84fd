"""Ends the waits for a PostgreSQL that has stopped answering, whatever the project's database settings are.

A frozen server enforces no `statement_timeout`, and its kernel still answers keep-alives, so only the client can give
up. A plain timeout would also end a query that is merely slow. So when a wait gets long, a new connection asks whether
the server is there, and only if it is not are the waits cut.
"""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any
from weakref import WeakSet

from django.db import DEFAULT_DB_ALIAS, OperationalError, connections

from sandy.core.failures import log_failure

from .daemon_threads import DaemonThreads

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 0.25
SUSPECT_AFTER_SECONDS = 1.0
PROBE_SECONDS = 3
QUERY_IN_PROGRESS = 1  # libpq's PQTRANS_ACTIVE

# Django's wrapper of a connection, and the driver's own connection. The driver may be psycopg 2 or 3.
Wrapper = Any
DriverConnection = Any


class DatabaseAway(OperationalError):
    """Raised in place of a wait."""


@contextmanager
def watched() -> Iterator[None]:
    """Inside it, this thread's use of the database fails within seconds if the server is down or frozen."""
    wrapper = connections[DEFAULT_DB_ALIAS]
    if wrapper.vendor != "postgresql" or wrapper in _watch.wrappers:
        yield
    else:
        with _watch.over(wrapper):
            yield


def is_away() -> bool:
    return _watch.is_away


class _Watch:
    def __init__(self) -> None:
        self.is_away = False
        self.wrappers: WeakSet[Wrapper] = WeakSet()
        self._connecting: set[Wrapper] = set()
        self._answered_at = 0.0
        self._interruption: Future[None] = Future()  # done when those who are connecting should stop waiting
        self._usual_query: Future[None] | None = None
        self._lock = threading.Lock()
        self._threads = DaemonThreads("sandy-connect")
        self._thread = threading.Thread(target=self._keep_looking, name="sandy-database-watch", daemon=True)

    @contextmanager
    def over(self, wrapper: Wrapper) -> Iterator[None]:
        with self._lock:
            self.wrappers.add(wrapper)
            if not self._thread.ident:
                self._thread.start()
        if self.is_away:
            _cut(wrapper.connection)  # a persistent one, whose health check would hang
        wrapper.get_new_connection = partial(self._connect, wrapper, wrapper.get_new_connection)
        wrapper.execute_wrappers.insert(0, self._execute)
        try:
            yield
        finally:
            wrapper.execute_wrappers.remove(self._execute)
            del wrapper.get_new_connection
            with self._lock:
                self.wrappers.discard(wrapper)

    def _execute(self, execute: Callable[..., object], sql: str, values: object, many: bool, context: Any) -> object:
        if self.is_away:
            _cut(context["connection"].connection)  # or the rollback would hang
            raise DatabaseAway
        result = execute(sql, values, many, context)
        self._answered_at = time.monotonic()
        return result

    def _connect(self, wrapper: Wrapper, connect: Callable[..., DriverConnection], params: object) -> DriverConnection:
        """On another thread, since a wait inside the driver or its pool has no socket that could be cut."""
        while True:
            interruption = self._interruption
            if self.is_away:
                raise DatabaseAway
            attempt = self._threads.submit(partial(connect, params))
            self._connecting.add(wrapper)
            try:
                wait([attempt, interruption], return_when=FIRST_COMPLETED)
            finally:
                self._connecting.discard(wrapper)
            with self._lock:  # a pool that is being replaced fails its waiters before they are interrupted
                if not interruption.done():
                    return attempt.result()
            attempt.add_done_callback(_close_unwanted)

    def _keep_looking(self) -> None:
        calm_at = time.monotonic()
        while True:
            time.sleep(LOOK_EVERY_SECONDS)
            try:
                if self.is_away:
                    self._look_for_its_return()
                elif self._connecting or self._in_a_query():
                    if time.monotonic() - max(calm_at, self._answered_at) < SUSPECT_AFTER_SECONDS:
                        continue
                    self._examine()
            except Exception as error:
                log_failure(error, "Watching the database")
            calm_at = time.monotonic()

    def _examine(self) -> None:
        began = time.monotonic()
        if _server_answers():
            if self._connecting and _pool_has_had_failures():
                self._replace_pool()
            return
        # A server that is full refuses the probe at once, and still serves the connections that it has.
        was_refused = time.monotonic() - began < PROBE_SECONDS
        if self._answered_at > began or (was_refused and self._in_a_query()):
            return
        logger.error("The database does not answer. Until it does, work that needs it fails at once.")
        with self._lock:
            self.is_away, self._usual_query = True, None
            self._interrupt()
        self._cut_queries()

    def _look_for_its_return(self) -> None:
        self._cut_queries()
        if _server_answers() or self._usual_query_was_answered():
            self._replace_pool()
            self.is_away = False
            logger.warning("The database answers again.")

    def _usual_query_was_answered(self) -> bool:
        """The probe may be refused where the project's own pool is not. One such query is out at a time."""
        if self._usual_query and not self._usual_query.done():
            return False
        if self._usual_query and not self._usual_query.exception():
            return True
        self._usual_query = self._threads.submit(_query_as_usual)
        return False

    def _replace_pool(self) -> None:
        """psycopg's pool doubles its pause after each failure, and so may sleep on for a minute after the return."""
        wrapper: Wrapper = connections[DEFAULT_DB_ALIAS]
        if wrapper.pool:
            with self._lock:
                wrapper.pool.close(timeout=0)  # its workers may be stuck
                wrapper.close_pool()
                self._interrupt()

    def _interrupt(self) -> None:
        interruption, self._interruption = self._interruption, Future()
        interruption.set_result(None)

    def _in_a_query(self) -> list[DriverConnection]:
        with self._lock:
            open_ones = [each for wrapper in self.wrappers if (each := wrapper.connection) and not each.closed]
        return [each for each in open_ones if each.info.transaction_status == QUERY_IN_PROGRESS]

    def _cut_queries(self) -> None:
        for each in self._in_a_query():
            _cut(each)


def _server_answers() -> bool:
    """It takes a query to tell, since PgBouncer lets a client in without its server."""
    wrapper: Wrapper = connections[DEFAULT_DB_ALIAS]
    params = wrapper.get_connection_params() | {"connect_timeout": PROBE_SECONDS}
    try:
        with closing(wrapper.Database.connect(**params)) as probe:
            probe.autocommit = True
            deadline = threading.Timer(PROBE_SECONDS, _cut, [probe])
            deadline.start()
            try:
                probe.cursor().execute("SELECT 1")
            finally:
                deadline.cancel()
    except wrapper.Database.Error:
        return False
    return True


def _query_as_usual() -> None:
    with closing(connections[DEFAULT_DB_ALIAS]) as wrapper, wrapper.cursor() as cursor:
        cursor.execute("SELECT 1")


def _pool_has_had_failures() -> bool:
    wrapper: Wrapper = connections[DEFAULT_DB_ALIAS]
    counts = wrapper.pool.get_stats() if wrapper.pool else {}
    return bool(counts.get("connections_lost") or counts.get("connections_errors"))


def _cut(connection: DriverConnection | None) -> None:
    """Whoever waits on the connection gets an error. Only its own thread may close it."""
    if connection is None:
        return
    wrapper: Wrapper = connections[DEFAULT_DB_ALIAS]
    with suppress(OSError, wrapper.Database.Error), socket.socket(fileno=socket.dup(connection.fileno())) as copy:
        if not connection.closed:  # else the number may already be another socket's
            copy.shutdown(socket.SHUT_RDWR)


def _close_unwanted(attempt: Future[DriverConnection]) -> None:
    if not attempt.exception():
        attempt.result().close()


_watch = _Watch()


def _start_anew() -> None:
    global _watch
    _watch = _Watch()


if hasattr(os, "register_at_fork"):  # Celery forks its workers, and a thread does not follow
    os.register_at_fork(after_in_child=_start_anew)
