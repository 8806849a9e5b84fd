"""What a vendor means when it refuses a request, which no vendor bills."""

import re
from collections.abc import Mapping

from sandy.core import vendor_trouble as trouble

from .base import Fault, Json, ProviderError

OTHER_CAP_NAME = "wants max_completion_tokens"

ACCOUNT_CODES = (*trouble.SPENDING_LIMIT_CODES, *trouble.NO_CREDIT_CODES, *trouble.BAD_KEY_CODES)
# For those that come with no code. Gemini's ordinary rate limit speaks of "quota" and "billing", so neither is here.
ACCOUNT_WORDS = {
    trouble.BAD_KEY: re.compile(r"api key (not valid|expired|not found)|(valid|incorrect) api key", re.IGNORECASE),
    trouble.NO_CREDIT: re.compile(
        r"credit balance is too low|insufficient (balance|credit)|credits are depleted|enable billing", re.IGNORECASE
    ),
    trouble.SPENDING_LIMIT: re.compile(r"reached your specified [\w ]*usage limit|exceeded its [\w ]*spending cap"),
}
# Further on, a server may quote the request, and with it whatever a visitor typed.
OPENING_CHARS = 200
# The status that each kind of error has when it is not sent inside a stream.
STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}


def refused_by_status(status: int, body: object, headers: Mapping[str, str]) -> ProviderError:
    fault, cause = _meaning(status, _error_in(body))
    wait = headers.get("retry-after", "")
    detail = cause if cause == OTHER_CAP_NAME else ", ".join(filter(None, [f"HTTP {status}", cause]))
    return ProviderError(fault, detail, retry_after=float(wait) if wait.isdecimal() else None)


def refused_in_stream(body: object) -> ProviderError:
    """An error that came after "200 OK", but before the model began."""
    error = _error_in(body)
    code = str(error.get("code"))  # gateways put the status there
    status = int(code) if re.fullmatch(r"[45][0-9]{2}", code) else STATUSES.get(str(error.get("type")), 500)
    return refused_by_status(status, error, {})


def _meaning(status: int, error: Json) -> tuple[Fault, str]:
    if cause := _account_trouble(error):
        return Fault.KEY, cause
    if status in (401, 402, 403):
        return Fault.KEY, ""
    if status in (408, 409, 429) or status >= 500:
        return Fault.BUSY, ""
    opening = _opening(error)
    return Fault.REQUEST, OTHER_CAP_NAME if "max_tokens" in opening and "max_completion_tokens" in opening else ""


def _account_trouble(error: Json) -> str:
    """Its name in Sandy's own lists, since a vendor's words may hold the key."""
    codes = [error.get("code"), error.get("type")]
    details = error.get("details")
    for detail in details if isinstance(details, list) else [details]:
        if isinstance(detail, dict):
            codes += [detail.get("error_code"), detail.get("reason")]
    causes = [code for code in ACCOUNT_CODES if code in codes]
    causes += [cause for cause, words in ACCOUNT_WORDS.items() if words.search(_opening(error))]
    return causes[0] if causes else ""


def _opening(error: Json) -> str:
    return str(error.get("message"))[:OPENING_CHARS]


def _error_in(body: object) -> Json:
    """Gemini wraps its error in a list, and some servers send only a sentence."""
    if isinstance(body, list) and body:
        body = body[0]
    if isinstance(body, dict):
        body = body.get("error") or body
    return body if isinstance(body, dict) else {"message": body}
