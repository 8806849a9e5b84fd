"""What every mail and webhook to staff shares: trying again, naming an error safely, and linking to the admin."""

import html
import json
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta

import httpx2
from django.urls import NoReverseMatch, reverse
from django.utils import timezone

from sandy.conf import deployment
from sandy.core.failures import log_failure

MOST_ATTEMPTS = 10  # the pause doubles from two minutes, so these span about 17 hours
WEBHOOK_TIMEOUT_SECONDS = 10


def next_attempt_at(attempts_made: int) -> datetime | None:
    return timezone.now() + timedelta(minutes=2**attempts_made) if attempts_made < MOST_ATTEMPTS else None


def error_of(send: Callable[[], object], what: str) -> str:
    """Calls `send`, and names how it failed, if it did. An error's own message may hold a webhook's secret URL."""
    try:
        send()
    except httpx2.HTTPStatusError as error:
        return f"HTTP {error.response.status_code}"
    except Exception as error:
        if not isinstance(error, OSError | httpx2.TransportError):  # those are outages
            log_failure(error, what)
        return type(error).__name__
    return ""


def webhook_body(text: str, fields: Mapping[str, object]) -> bytes:
    """Slack shows `text`, and reads <...> in it as a mention or a link."""
    return json.dumps({"text": html.escape(text, quote=False), **fields}, ensure_ascii=False).encode()


def post(url: str, body: bytes, headers: Mapping[str, str] | None = None) -> None:
    headers = {"Content-Type": "application/json", **(headers or {})}
    with httpx2.stream("POST", url, content=body, headers=headers, timeout=WEBHOOK_TIMEOUT_SECONDS) as response:
        response.raise_for_status()


def admin_url(model_name: str, pk: int) -> str:
    try:
        return deployment().site_url + reverse(f"admin:sandy_{model_name}_change", args=[pk])
    except NoReverseMatch:  # a host with no admin
        return deployment().site_url
