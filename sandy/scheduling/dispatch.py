"""Starts work outside a request: a function that was asked for, and the scheduled jobs each minute."""

import asyncio
import json
import math
import sys
import threading
from collections.abc import Callable, Sequence

from celery import shared_task
from django.core import mail
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import get_commands
from django.db import connections

import sandy_background
from sandy.core.failures import log_failure
from sandy.outages.database_watch import watched

from .leases import report_failure, run_due_jobs, run_neglected_jobs
from .registry import background_function, path_of

DUE_JOBS_TASK = "sandy.run_due_jobs"
TICK_SECONDS = 60.0

_timer_lock = threading.Lock()
_stop_timer: threading.Event | None = None  # None: this process has no timer


def in_background(function: Callable[..., object], *json_args: object, is_long: bool = False) -> None:
    """Runs a registered function once the current transaction commits. The caller waits for no broker."""
    path = path_of(function)
    background_function(path)  # raises here, where the caller can see it
    arguments = json.loads(json.dumps(json_args))  # the function gets the same values with or without a broker
    sandy_background.start_task(run_in_background, path, arguments, is_long=is_long)


@watched()
def run_named(path: str, arguments: Sequence[object]) -> None:
    try:
        background_function(path)(*arguments)
    except Exception as error:
        report_failure(path, error)


@shared_task(name="sandy.run_in_background", ignore_result=True)
def run_in_background(path: str, arguments: Sequence[object]) -> None:
    run_named(path, arguments)


def beat_runs_jobs() -> bool:
    entries = (sandy_background.celery_app.conf.beat_schedule or {}).values()
    return sandy_background.has_broker() and any(entry.get("task") == DUE_JOBS_TASK for entry in entries)


async def keep_running_jobs() -> None:
    """Stands in for Celery beat, or watches it, until cancelled. Shutdown waits for no job; a lease runs out."""
    _start_timer()
    try:
        await asyncio.sleep(math.inf)
    finally:
        _end_timer()


def start_jobs_on_request(sender: object, **_: object) -> None:
    """Receives `request_started`. Daphne and WSGI servers send no lifespan event, so a request starts their jobs."""
    if _stop_timer is None and _is_real_server(sender):
        _start_timer()


def _is_real_server(handler: object) -> bool:
    # The test client has handlers of its own.
    if not (isinstance(handler, type) and issubclass(handler, ASGIHandler | WSGIHandler)):
        return False
    in_test_run = hasattr(mail, "outbox")  # Django's test environment adds it
    in_command = len(sys.argv) > 1 and sys.argv[1] in (*get_commands(), "manage")  # the last is `sandy manage`
    return not in_test_run and not in_command


def _start_timer() -> None:
    global _stop_timer
    with _timer_lock:
        if _stop_timer is None:
            _stop_timer = threading.Event()
            threading.Thread(target=_keep_ticking, args=[_stop_timer], name="sandy-timer", daemon=True).start()


def _end_timer() -> None:
    global _stop_timer
    with _timer_lock:
        if _stop_timer:
            _stop_timer.set()
        _stop_timer = None


def _keep_ticking(stop: threading.Event) -> None:
    while not stop.is_set():
        # Each tick has a thread of its own, so that a long job does not delay the next minute's jobs.
        threading.Thread(target=_tick, name="sandy-jobs", daemon=True).start()
        stop.wait(TICK_SECONDS)


@watched()
def _tick() -> None:
    try:
        if beat_runs_jobs():
            run_neglected_jobs()
        else:
            run_due_jobs()
    except Exception as error:
        log_failure(error, "Starting the scheduled jobs")
    finally:
        connections.close_all()
