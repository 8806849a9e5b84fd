"""What every wire format shares: the timeout on a silent stream, and what a lost connection means."""

import asyncio
import json
import math
import time
from collections.abc import Awaitable
from typing import Any, TypeVar

import aiohttp

from sandy.core.failures import log_failure
from sandy_text.storable import storable

from .base import Fault, Json, ProviderError, Request

T = TypeVar("T")

CONNECT_SECONDS = 3.0
STALL_SECONDS = 10.0
PATIENT_STALL_SECONDS = 60.0
DISCONNECTED = "disconnected"
TOO_SLOW = "too slow"
# A model that cannot stop thinking may be silent for a while before it writes.
THINKING_PATIENCE = 3


async def unless_stalled(step: Awaitable[T], request: Request) -> T:
    longest_silence = STALL_SECONDS * (THINKING_PATIENCE if request.model.thinking_tokens else 1)
    if request.patient:
        longest_silence = PATIENT_STALL_SECONDS
    left = request.deadline - time.monotonic()
    try:
        async with asyncio.timeout(min(longest_silence, left)):
            return await step
    except TimeoutError:
        raise ProviderError(Fault.BROKEN, "stalled" if longest_silence < left else TOO_SLOW) from None


def connection_failure(error: BaseException) -> ProviderError:
    """Only a connection that was never made is known to be free: the SDKs report a later loss in the same way."""
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError | aiohttp.InvalidURL):
            return ProviderError(Fault.UNREACHABLE, "no connection")
        cause = cause.__cause__
    return ProviderError(Fault.BROKEN, DISCONNECTED)


def unreadable_stream(error: Exception) -> ProviderError:
    """The vendor sent something unexpected, or Sandy reads it wrongly. The log shows where."""
    log_failure(error, "Reading a model's stream")
    return ProviderError(Fault.BROKEN, type(error).__name__)


def tool_arguments(text: str) -> Json | None:
    try:
        arguments = storable_json(json.loads(text or "{}"))
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


def storable_json(value: Any) -> Any:
    """JSON escapes can spell a NUL or half a surrogate pair, and PostgreSQL stores neither."""
    if isinstance(value, dict):
        return {storable(name): storable_json(item) for name, item in value.items()}
    if isinstance(value, list):
        return [storable_json(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return storable(value) if isinstance(value, str) else value
