"""Requests that a vendor refuses before the model begins, in each vendor's own form."""

import asyncio

import pytest

from sandy.llm.session import open_session
from sandy.models import Alert, Config, LedgerEntry, Purpose
from sandy.providers.base import Fault, ModelSpec
from sandy.providers.resilience import FAILURES_BEFORE_REST
from sandy.providers.vendor_errors import refused_by_status, refused_in_stream
from tests.support.model_server import VENDOR_WORDS, Reply, read
from tests.support.shop import ANSWER, DELIVERY
from tests.support.vendors import ask, only


def anthropic(kind, message=VENDOR_WORDS, code=None):
    return {"type": "error", "error": {"type": kind, "message": message, "details": {"error_code": code}}}


def openai(code, message=VENDOR_WORDS):
    return {"error": {"message": message, "type": "requests", "param": None, "code": code}}


def gemini(message, reason=None):
    return [{"error": {"code": 400, "message": message, "details": [{"reason": reason}] if reason else []}}]


OVERLOADED = Reply(error=anthropic("overloaded_error"))
NO_CREDIT = anthropic("invalid_request_error", "Your credit balance is too low to access the Anthropic API.")


@pytest.mark.parametrize(
    ("vendor", "refusal"), [("anthropic", OVERLOADED), ("compatible", Reply(error=openai(502)))], indirect=["vendor"]
)
def test_an_error_that_opens_the_stream_is_free_and_tried_again(vendor, refusal):
    vendor.plays(refusal, read(DELIVERY["key"]), Reply(text=ANSWER))

    result, _ = ask()

    refused = LedgerEntry.objects.earliest("pk")
    assert (result.outcome, result.text, refused.state, refused.cost) == ("answered", ANSWER, "settled", 0)


@only("anthropic")
def test_an_overload_that_goes_on_costs_nothing(vendor):
    vendor.plays(OVERLOADED)

    result, _ = ask()

    assert (result.outcome, result.reason, result.cost, len(vendor.requests)) == ("quoted", "busy", 0, 3)


@pytest.mark.parametrize(
    ("vendor", "status", "error", "detail"),
    [
        ("anthropic", 400, NO_CREDIT, "HTTP 400, no credit"),
        ("anthropic", 200, NO_CREDIT, "HTTP 400, no credit"),
        ("openai", 429, openai("credit_balance_exhausted"), "HTTP 429, credit_balance_exhausted"),
        ("gemini", 400, gemini(VENDOR_WORDS, "API_KEY_INVALID"), "HTTP 400, API_KEY_INVALID"),
        ("compatible", 402, {"error": "Insufficient Balance"}, "HTTP 402, no credit"),
    ],
    indirect=["vendor"],
)
def test_an_empty_account_or_a_bad_key_alerts_at_once_and_is_not_tried_again(vendor, status, error, detail):
    vendor.plays(Reply(status=status, error=error))

    result, _ = ask()

    assert (result.outcome, result.reason, result.cost, len(vendor.requests)) == ("quoted", "key", 0, 1)
    assert list(Alert.objects.values_list("kind", "subject", "detail")) == [("key_rejected", vendor.vendor, detail)]


@pytest.mark.parametrize(
    ("status", "body", "fault"),
    [
        (429, anthropic("rate_limit_error", code="contract_spend_limit_reached"), Fault.KEY),
        (429, anthropic("rate_limit_error", code="enforced_spend_limit_reached"), Fault.KEY),
        (400, anthropic("invalid_request_error", "You have reached your specified API usage limits."), Fault.KEY),
        (429, openai("project_spend_limit_exceeded"), Fault.KEY),
        (429, openai("organization_spend_limit_exceeded"), Fault.KEY),
        (429, openai("organization_usage_limit_exceeded"), Fault.KEY),
        (429, {"error": {"type": "insufficient_quota"}}, Fault.KEY),
        (400, gemini("API key expired. Please renew the API key."), Fault.KEY),
        (400, gemini("Please pass a valid API key"), Fault.KEY),
        (429, gemini("Your prepayment credits are depleted."), Fault.KEY),
        (429, gemini("Your project has exceeded its monthly spending cap."), Fault.KEY),
        (429, gemini("You exceeded your current quota, please check your plan and billing details."), Fault.BUSY),
        (429, openai("rate_limit_exceeded"), Fault.BUSY),
        (400, gemini("Function call is missing a thought_signature."), Fault.REQUEST),
        (400, openai(None, f"Invalid input: {'an article. ' * 30} My API key expired, what now?"), Fault.REQUEST),
        (502, "<html>Bad gateway</html>", Fault.BUSY),
        (400, [], Fault.REQUEST),
        (400, {"error": {"code": [], "details": [3]}}, Fault.REQUEST),
        (500, None, Fault.BUSY),
    ],
)
def test_what_each_refusal_means(status, body, fault):
    assert refused_by_status(status, body, {}).fault is fault


@pytest.mark.parametrize(
    ("kind", "fault"),
    [
        *((kind, Fault.BUSY) for kind in ("overloaded_error", "api_error", "rate_limit_error", "timeout_error", "new")),
        *((kind, Fault.KEY) for kind in ("authentication_error", "billing_error", "permission_error")),
        *((kind, Fault.REQUEST) for kind in ("invalid_request_error", "not_found_error")),
    ],
)
def test_an_error_means_the_same_inside_a_stream(kind, fault):
    assert refused_in_stream(anthropic(kind)).fault is fault


def test_a_vendors_rest_is_its_own_though_another_shares_its_url_and_key(sandy_settings, no_root_certificates):
    url = "http://127.0.0.1:1/shared"
    sandy_settings(ANTHROPIC_API_KEY="dummy", ANTHROPIC_BASE_URL=url, GEMINI_API_KEY="dummy", GEMINI_BASE_URL=url)

    async def breaker_of(vendor):
        return open_session(ModelSpec(id="any", vendor=vendor, prices=None), Config(), Purpose.VISITOR).breaker

    failing, other = (asyncio.run(breaker_of(vendor)) for vendor in ("gemini", "anthropic"))
    for _ in range(FAILURES_BEFORE_REST):
        failing.failed()

    assert (failing.admits(), other.admits()) == (False, True)
