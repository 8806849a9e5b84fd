import threading
from contextlib import contextmanager

import pytest
from django.db import OperationalError
from django.db.backends.utils import CursorWrapper

from sandy.outages import late_writes


class Outage:
    """While it lasts, every statement of every thread fails."""

    def __init__(self, monkeypatch):
        self._is_on = threading.Event()
        self.refused_reads = 0  # of an exchange
        execute = CursorWrapper._execute

        def refuse_or_execute(cursor, sql, *arguments):
            if self._is_on.is_set():
                self.refused_reads += sql.startswith('SELECT "sandy_exchange"')
                raise OperationalError
            return execute(cursor, sql, *arguments)

        monkeypatch.setattr(CursorWrapper, "_execute", refuse_or_execute)
        self.begin, self.end = self._is_on.set, self._is_on.clear

    @contextmanager
    def lasting(self):
        self.begin()
        try:
            yield
        finally:
            self.end()


@pytest.fixture
def outage(transactional_db, monkeypatch):
    monkeypatch.setattr(late_writes, "RETRY_SECONDS", 3600)  # the tests say when
    database = Outage(monkeypatch)
    yield database
    database.end()
