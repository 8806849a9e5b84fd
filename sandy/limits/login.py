"""Slows down the guessing of staff passwords."""

import threading
import unicodedata
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import cast

from asgiref.sync import iscoroutinefunction, markcoroutinefunction
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve
from django.utils.translation import gettext as _

from sandy.core.rate_notation import Rate
from sandy.threads import in_thread

from .callers import keyed_hash, web_caller
from .rate_limits import Bucket, window_counts

BY_IP = Rate(layer="address", count=10, seconds=15 * 60)  # the layer's name is part of a cache key
# Higher, so that one IP cannot lock a member of staff out.
BY_NAME = Rate(layer="name", count=30, seconds=15 * 60)


class LoginThrottleMiddleware:
    sync_capable = async_capable = True

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse | Awaitable[HttpResponse]]) -> None:
        self.get_response = get_response
        self.is_async = iscoroutinefunction(get_response)
        self._lock = threading.Lock()
        self._under_way: Counter[Bucket] = Counter()
        if self.is_async:
            markcoroutinefunction(self)

    def __call__(self, request: HttpRequest) -> HttpResponse | Awaitable[HttpResponse]:
        if not _is_admin_login(request):
            return self.get_response(request)
        return self._throttle_async(request) if self.is_async else self._throttle(request)

    def _throttle(self, request: HttpRequest) -> HttpResponse:
        with self._attempt(request) as ahead:
            if wait := _seconds_to_wait(ahead):
                return _too_many_attempts(wait)
            response = cast(HttpResponse, self.get_response(request))
            _count_failure(response, ahead)
            return response

    async def _throttle_async(self, request: HttpRequest) -> HttpResponse:
        with self._attempt(request) as ahead:
            if wait := await in_thread(_seconds_to_wait, ahead):
                return _too_many_attempts(wait)
            response = await cast(Awaitable[HttpResponse], self.get_response(request))
            await in_thread(_count_failure, response, ahead)
            return response

    @contextmanager
    def _attempt(self, request: HttpRequest) -> Iterator[dict[Bucket, int]]:
        """Yields the attempts already under way in each bucket. They count, or guesses sent at once would all pass."""
        name = unicodedata.normalize("NFKC", request.POST.get("username", "").strip()[:300]).casefold()
        buckets = [
            Bucket(group="login", rate=BY_IP, key=web_caller(request).subscriber),
            Bucket(group="login", rate=BY_NAME, key=keyed_hash(name)),
        ]
        with self._lock:
            ahead = {bucket: self._under_way[bucket] for bucket in buckets}
            self._under_way += Counter(buckets)
        try:
            yield ahead
        finally:
            with self._lock:
                self._under_way -= Counter(buckets)


def _is_admin_login(request: HttpRequest) -> bool:
    if request.method != "POST" or not request.path_info.endswith("/login/"):
        return False
    try:
        match = resolve(request.path_info, getattr(request, "urlconf", None))
    except Resolver404:
        return False
    return match.url_name == "login" and "admin" in match.app_names


def _seconds_to_wait(ahead: dict[Bucket, int]) -> int:
    waits = [
        window.seconds_left
        for bucket, under_way in ahead.items()
        for window in window_counts(bucket, increment=False)
        if window.count + under_way >= bucket.rate.count
    ]
    return max(waits, default=0)


def _count_failure(response: HttpResponse, buckets: dict[Bucket, int]) -> None:
    if response.status_code == HTTPStatus.OK:  # the form again; a login that succeeds redirects
        for bucket in buckets:
            window_counts(bucket, increment=True)


def _too_many_attempts(wait: int) -> HttpResponse:
    return HttpResponse(
        _("Too many failed attempts to log in. Try again in a quarter of an hour."),
        status=HTTPStatus.TOO_MANY_REQUESTS,
        content_type="text/plain; charset=utf-8",
        headers={"Retry-After": str(wait), "Cache-Control": "no-store"},
    )
