"""Which functions are jobs, and when each is due."""

import calendar
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from django.utils import timezone
from django.utils.module_loading import import_string

from sandy.conf import deployment
from sandy.core.clock_windows import next_at
from sandy.models.alert_wording import JOB_LABELS

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Function = TypeVar("Function", bound=Callable[..., object])


class Schedule(StrEnum):
    EVERY_MINUTE = "every minute"
    NIGHTLY = "nightly"
    WEEKLY = "weekly"

    def next_after(self, moment: datetime) -> datetime:
        zone = timezone.get_default_timezone()
        if self is Schedule.NIGHTLY:
            return next_at(3, moment, zone)
        if self is Schedule.WEEKLY:
            return next_at(7, moment, zone, weekday=calendar.SUNDAY)
        return moment + timedelta(seconds=45)  # under a minute, so that a tick that comes early is not skipped


EVERY_MINUTE, NIGHTLY, WEEKLY = Schedule.EVERY_MINUTE, Schedule.NIGHTLY, Schedule.WEEKLY


@dataclass(frozen=True, kw_only=True)
class Job:
    name: str
    label: "StrOrPromise"
    when: Schedule
    function: Callable[[], object]


_scheduled: dict[str, Job] = {}
_background: dict[str, Callable[..., object]] = {}


def scheduled(name: str, *, label: "StrOrPromise", when: Schedule) -> Callable[[Function], Function]:
    """Registers a function of no arguments as a job. It may also be given to `in_background`."""

    def register(function: Function) -> Function:
        if name in _scheduled and path_of(_scheduled[name].function) != path_of(function):
            raise ValueError(f"Two jobs are named {name!r}.")
        _scheduled[name] = Job(name=name, label=label, when=when, function=function)
        JOB_LABELS[name] = label
        return background(function)

    return register


def background(function: Function) -> Function:
    """Lets `in_background` run this function. A message in the broker can name no other."""
    _background[path_of(function)] = function
    return function


def add_former_path(path: str, function: Callable[..., object]) -> None:
    _background[path] = function


def background_function(path: str) -> Callable[..., object]:
    if path not in _background:
        raise LookupError(f"{path} is not registered with @background or @scheduled.")
    return _background[path]


def path_of(function: Callable[..., object]) -> str:
    return f"{function.__module__}.{function.__qualname__}"


def jobs() -> dict[str, Job]:
    host_jobs = {
        path: Job(name=path, label=deployment().job_label(path), when=NIGHTLY, function=partial(_call, path))
        for path in deployment().nightly_jobs
    }
    return _scheduled | host_jobs


def _call(path: str) -> None:
    """Imports late, so that a wrong path fails its own job and no other."""
    import_string(path)()
