import threading

import pytest

from sandy.outages import daemon_threads
from sandy.outages.daemon_threads import DaemonThreads
from tests.support.waiting import wait_until


def test_a_stuck_function_keeps_no_other_waiting():
    threads, freed = DaemonThreads("test"), threading.Event()
    stuck = [threads.submit(freed.wait) for _ in range(3)]

    threads.submit(freed.set)

    assert all(each.result(10) for each in stuck)


def test_an_idle_thread_is_used_again_even_after_a_failure():
    threads = DaemonThreads("test")
    with pytest.raises(ZeroDivisionError):
        threads.submit(lambda: 1 / 0).result(10)

    used = {threads.submit(threading.current_thread).result(10) for _ in range(200)}

    assert len(used) < 20 and all(thread.daemon for thread in used)


def test_a_thread_that_stays_idle_ends_and_later_work_gets_another(monkeypatch):
    monkeypatch.setattr(daemon_threads, "IDLE_SECONDS", 0.01)
    threads = DaemonThreads("test")
    first = threads.submit(threading.current_thread).result(10)

    wait_until(lambda: not first.is_alive())

    assert threads.submit(threading.current_thread).result(10) is not first
