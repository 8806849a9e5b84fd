"""Retries where they are safe, and a rest for a vendor that keeps failing."""

import asyncio
import random
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import replace

from .base import Completion, Fault, Provider, ProviderError, Request, StreamEvent
from .transport import DISCONNECTED, TOO_SLOW
from .vendor_errors import OTHER_CAP_NAME

RETRY_PAUSES = (0.3, 1.0)
# No attempt starts later than this, so that one more stall still ends within 15 seconds.
RETRY_WINDOW_SECONDS = 4.0
# For all the calls of one question, so that a trickle cannot hold a visitor for ever.
DEADLINE_SECONDS = 90.0
FAILURES_BEFORE_REST = 3
REST_SECONDS = 30.0
VENDOR_FAULTS = (Fault.KEY, Fault.BUSY, Fault.UNREACHABLE, Fault.BROKEN)


class Breaker:
    """One process's memory of a vendor's failures in a row."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._failures = 0
        self._rest_until = 0.0

    @property
    def tripped(self) -> bool:
        return self._failures >= FAILURES_BEFORE_REST

    def admits(self) -> bool:
        if not self.tripped:
            return True
        if self._clock() < self._rest_until:
            return False
        self._rest_until = self._clock() + REST_SECONDS  # this call finds out; the others keep getting quotes
        return True

    def never_called(self) -> None:
        """The admitted call was declined for money, so the next one finds out, and no visitor prolongs a rest."""
        self._rest_until = self._clock()

    def succeeded(self) -> None:
        self._failures = 0

    def failed(self) -> None:
        self._failures += 1
        self._rest_until = self._clock() + REST_SECONDS


class ResilientProvider:
    """Made for one question, around the metered provider, so that each attempt is reserved and recorded."""

    def __init__(self, inner: Provider, breaker: Breaker) -> None:
        self._inner = inner
        self._breaker = breaker
        self._deadline = time.monotonic() + DEADLINE_SECONDS
        self._admitted = False

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        self._admitted = self._admitted or self._breaker.admits()
        if not self._admitted:
            raise ProviderError(Fault.RESTING)
        if time.monotonic() > self._deadline:
            raise ProviderError(Fault.BROKEN, TOO_SLOW)
        request = replace(request, deadline=self._deadline)
        last_start = time.monotonic() + RETRY_WINDOW_SECONDS
        for pause in (*RETRY_PAUSES, None):
            began = False
            try:
                async with aclosing(self._inner.stream(request)) as events:
                    async for event in events:
                        began = True
                        # A short tool call can succeed while every long answer breaks.
                        if isinstance(event, Completion) and not event.turn.tool_calls:
                            self._breaker.succeeded()
                        yield event
                return
            except ProviderError as error:
                wait = (error.retry_after or 0) + (pause or 0) * random.uniform(0.75, 1.25)
                has_another_try = pause is not None and time.monotonic() + wait <= last_start
                if began or not has_another_try or not _is_transient(error):
                    if error.fault in VENDOR_FAULTS:
                        self._breaker.failed()
                    elif error.fault in (Fault.CEILING, Fault.VISITOR_LIMIT):
                        self._breaker.never_called()
                    raise
            await asyncio.sleep(wait)


def _is_transient(error: ProviderError) -> bool:
    # A kept-alive connection that the vendor has just closed fails once, before any reply. A server that wants the
    # cap's other name gets it from the next attempt on.
    return error.fault in (Fault.BUSY, Fault.UNREACHABLE) or error.detail in (DISCONNECTED, OTHER_CAP_NAME)
