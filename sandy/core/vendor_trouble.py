"""What lies behind a failed call, read from the technical detail that is stored with it."""

import re
from enum import Enum, auto

# Vendors' codes, under a status that usually means something else.
NO_CREDIT_CODES = (
    "billing_error",  # Anthropic
    *("insufficient_quota", "credit_balance_exhausted", "billing_not_active"),  # OpenAI
    "BILLING_DISABLED",  # Gemini
)
SPENDING_LIMIT_CODES = (
    *("contract_spend_limit_reached", "enforced_spend_limit_reached"),  # Anthropic
    *("billing_hard_limit_reached", "project_spend_limit_exceeded"),  # OpenAI
    *("organization_spend_limit_exceeded", "organization_usage_limit_exceeded"),
)
BAD_KEY_CODES = ("invalid_api_key", "account_deactivated", "API_KEY_INVALID")
# Sandy's own names, for those that come with no code.
NO_CREDIT, SPENDING_LIMIT, BAD_KEY = "no credit", "spending limit", "bad key"


class Trouble(Enum):
    NO_CREDIT = auto()
    SPENDING_LIMIT = auto()
    OVERLOADED = auto()
    RATE_LIMITED = auto()
    SERVER_ERROR = auto()


def trouble_in(detail: str) -> Trouble | None:
    """`detail` is such as "HTTP 400, no credit"."""
    status, _, cause = detail.partition(", ")
    if cause in (SPENDING_LIMIT, *SPENDING_LIMIT_CODES):
        return Trouble.SPENDING_LIMIT
    if cause in (NO_CREDIT, *NO_CREDIT_CODES) or detail == "HTTP 402":
        return Trouble.NO_CREDIT
    if cause:
        return None
    if status in ("HTTP 503", "HTTP 529"):
        return Trouble.OVERLOADED
    if status == "HTTP 429":
        return Trouble.RATE_LIMITED
    return Trouble.SERVER_ERROR if re.fullmatch(r"HTTP 5\d\d", status) else None
