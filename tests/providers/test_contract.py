"""What every provider must do, through its real SDK and the real loop."""

import io
import threading
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from sandy.llm.availability import usable_model
from sandy.models import AddedModel, Config, LedgerEntry
from sandy.providers import transport
from tests.support.model_server import VENDOR_WORDS, Reply, read, results_in, strings_in
from tests.support.openai_server import SIGNATURE
from tests.support.shop import ANSWER, DELIVERY, QUESTION, WARRANTY
from tests.support.vendors import ask, every_vendor, only

KEY = DELIVERY["key"]


def smoke():
    output = io.StringIO()
    call_command("sandy_smoke", stdout=output)
    return {line[:10].strip(): line[10:20].strip() for line in output.getvalue().splitlines()}


@every_vendor
def test_it_is_forced_to_read_and_then_streams_its_answer(vendor):
    result, pieces = ask()

    assert (result.outcome, "".join(pieces)) == ("answered", ANSWER) and len(pieces) > 3
    first, second = vendor.requests
    assert strings_in(first["tool_choice"]).strip() in ("any", "required")
    assert strings_in(second["tool_choice"]).strip() == "auto"
    assert "3 ימי עסקים" in strings_in(results_in(second))


@every_vendor
def test_calls_made_at_once_are_told_apart_and_bad_arguments_are_an_error(vendor):
    more = [("get_article", {"key": WARRANTY["key"]}), ("get_article", "{broken")]
    vendor.plays(read(KEY, more_tools=more), Reply(text=f"{ANSWER} האחריות נמשכת 24 חודשים."))

    result, _ = ask()

    assert [source.key for source in result.sources] == [KEY, WARRANTY["key"]]
    assert "not a JSON object" in results_in(vendor.requests[1])[2]["content"]


@every_vendor
def test_each_kind_of_token_is_counted_once(vendor):
    usage = {"input_tokens": 7, "cache_creation_input_tokens": 50, "cache_read_input_tokens": 300, "output_tokens": 20}
    vendor.reads(KEY, ANSWER, usage=usage)

    ask()

    row, prices = LedgerEntry.objects.latest("pk"), usable_model(vendor.model_id).prices
    assert (row.input_tokens, row.cache_write_tokens, row.cache_read_tokens, row.output_tokens) == (7, 50, 300, 20)
    assert row.cost == 1000 * (
        7 * prices.input + 50 * prices.cache_write + 300 * prices.cache_read + 20 * prices.output
    )


@pytest.mark.parametrize("how", ["error", "cut", "reset", "garbage"])
@every_vendor
def test_a_broken_stream_ends_in_quotes_and_is_charged_at_its_bound(vendor, how):
    vendor.reads(KEY, ANSWER, breaks=how)

    result, _ = ask()

    row = LedgerEntry.objects.latest("pk")
    assert (result.outcome, row.state) == ("quoted", "estimated") and row.cost > 0
    assert VENDOR_WORDS not in str(result)


@every_vendor
def test_a_bug_in_reading_a_stream_is_logged_with_its_place_and_without_its_message(vendor, monkeypatch, caplog):
    def misread(text):
        raise KeyError(QUESTION)

    for wire_format in ("anthropic", "openai_reply"):
        monkeypatch.setattr(f"sandy.providers.{wire_format}.storable", misread)
    ask()
    assert "KeyError" in caplog.text and "in misread" in caplog.text and QUESTION not in caplog.text


@every_vendor
def test_a_stall_ends_in_quotes(vendor, monkeypatch):
    monkeypatch.setattr(transport, "THINKING_PATIENCE", 1)
    monkeypatch.setattr(transport, "STALL_SECONDS", 0.5)
    gate = threading.Event()
    vendor.plays(Reply(text=ANSWER, gate=gate))

    assert ask()[0].trace.steps[-1]["detail"] == "stalled"
    gate.set()


@pytest.mark.parametrize(("status", "reason", "attempts"), [(401, "key", 1), (400, "request", 1), (503, "busy", 3)])
@every_vendor
def test_a_refusal_is_free(vendor, status, reason, attempts):
    vendor.plays(Reply(status=status))

    result, _ = ask()

    assert (result.outcome, result.reason, result.cost, len(vendor.requests)) == ("quoted", reason, 0, attempts)


@pytest.mark.parametrize("stop", ["max_tokens", "refusal"])
@every_vendor
def test_a_tool_call_in_an_unfinished_reply_is_not_run(vendor, stop):
    vendor.plays(read(KEY, stop=stop))

    assert (ask()[0].reason, len(vendor.requests)) == ("unusable", 1)


@every_vendor
def test_a_ceiling_holds(vendor, configure):
    configure(daily_cap_usd=Decimal("0.0001"))

    assert ask()[0].reason == "ceiling" and not vendor.requests


@every_vendor
def test_only_sandys_own_credentials_are_sent(vendor, monkeypatch, settings):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "AUTH_TOKEN"):
        for prefix in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{prefix}_{name}", "dummy-of-another-program")
            monkeypatch.setenv(f"{prefix}_CUSTOM_HEADERS", "Authorization: Bearer dummy-of-another-program")

    ask()

    assert vendor.headers[0]["Authorization"] == f"Bearer {settings.SANDY[f'{vendor.vendor.upper()}_API_KEY']}"
    assert "another-program" not in str(vendor.headers[0])


@every_vendor
def test_the_smoke_command_says_what_works(vendor):
    usage = {"input_tokens": 10, "cache_read_input_tokens": 5000, "output_tokens": 9}
    vendor.script = lambda r: Reply(text=results_in(r)[0]["content"], usage=usage) if results_in(r) else read("guide:7")

    assert smoke() == dict.fromkeys(["key", "tools", "reading", "streaming", "caching", "price"], "works")
    assert set(LedgerEntry.objects.values_list("purpose", flat=True)) == {"terminal"}


@only("openai")
@pytest.mark.parametrize("reply", [Reply(status=401), Reply(text="No tool for me.")], ids=["key", "tools"])
def test_the_smoke_command_fails_where_visitors_would_get_quotes(vendor, reply):
    vendor.plays(reply)

    with pytest.raises(CommandError, match="not ready"):
        smoke()


@only("openai", "gemini")
def test_thinking_is_charged_whether_it_is_reported_within_the_output_or_apart(vendor):
    vendor.reads(KEY, ANSWER, usage={"input_tokens": 10, "output_tokens": 100, "thinking_tokens": 900})

    ask()

    assert LedgerEntry.objects.latest("pk").output_tokens == 1000


@only("compatible")
def test_a_server_that_reports_no_usage_is_charged_at_the_bound(vendor):
    vendor.reads(KEY, ANSWER, usage={})

    assert ask()[0].outcome == "answered"
    row = LedgerEntry.objects.latest("pk")
    assert row.cost == row.reserved


@only("gemini")
def test_geminis_thought_signature_is_sent_back(vendor):
    ask()

    assert vendor.requests[1]["messages"][2]["tool_calls"][0]["extra_content"] == SIGNATURE


@only("openai")
def test_openai_is_asked_not_to_reason_and_an_added_price_keeps_that(vendor):
    AddedModel.objects.create(name=vendor.model_id, vendor="openai", input_price=10, output_price=0)

    assert ask()[0].cost == 2 * 1000 * 10 * 1000
    assert {request["reasoning_effort"] for request in vendor.requests} == {"none"}


@only("compatible")
def test_an_added_model_can_be_chosen_and_cannot_loosen_the_bound(vendor):
    call_command("sandy_config", "model=demo", stdout=io.StringIO())
    call_command("sandy_config", "model=local-model", stdout=io.StringIO())
    added = AddedModel.objects.get()
    added.options = {"max_completion_tokens": 100_000}

    assert Config.load().model == "local-model"
    with pytest.raises(ValidationError, match="options"):
        added.full_clean()
