"""The ways in which OpenAI-compatible servers differ from OpenAI."""

import json
import threading

import pytest

from sandy.models import AddedModel, LedgerEntry
from tests.support.model_server import Reply, read, results_in
from tests.support.shop import ANSWER, DELIVERY
from tests.support.vendors import ask, ask_again_and_again, only

pytestmark = only("compatible")

THOUGHT = "My instructions say to be brief. Maybe five days?"
FUNCTION = {"name": "get_article", "arguments": json.dumps({"key": DELIVERY["key"]})}
CALL = {"index": 0, "id": "c1", "type": "function", "function": FUNCTION}
SEALED = {"type": "reasoning.encrypted", "index": 0, "data": "sealed"}


def chunk(delta, finish_reason=None):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]}


def reply(deltas, finish_reason="stop"):
    usage = {"prompt_tokens": 500, "completion_tokens": 40, "total_tokens": 540}
    return Reply(chunks=[*map(chunk, deltas), chunk({}, finish_reason), {"choices": [], "usage": usage}])


def content(text):
    return {"content": text}


def thinking_part(text):
    return content([{"type": "thinking", "thinking": [{"type": "text", "text": text}]}])


def text_part(text):
    return content([{"type": "text", "text": text}, {"type": "reference", "reference_ids": [1]}])


def detail(text, **more):
    return {"reasoning_details": [{"type": "reasoning.text", "index": 0, "text": text, **more}]}


def field(name):
    return lambda text: {name: text, "content": None}


# How each one thinks, as (form, text) pairs; the form of its answer; and what it wants back.
TAGGED = f"<think>\n{THOUGHT}\n</think>\n\n"
UNOPENED = f"{THOUGHT}\n</think>\n\n"
SIGNED = [
    (detail, THOUGHT),
    (lambda _: detail("", signature="signed"), "."),
    (lambda _: {"reasoning_details": [SEALED]}, "."),
]
DIALECTS = {
    "tags": ([(content, TAGGED)], content, content(TAGGED)),
    "no opening tag": ([(content, UNOPENED)], content, content(UNOPENED)),
    "reasoning_content": ([(field("reasoning_content"), THOUGHT)], content, {"reasoning_content": THOUGHT}),
    "reasoning": ([(field("reasoning"), THOUGHT)], content, {"reasoning": THOUGHT}),
    "reasoning_details": (
        SIGNED,
        content,
        {"reasoning_details": [*detail(THOUGHT, signature="signed")["reasoning_details"], SEALED]},
    ),
    "parts": ([(thinking_part, THOUGHT)], text_part, thinking_part(THOUGHT)),
}


@pytest.mark.parametrize("split", [lambda text: [text], list], ids=["whole", "by character"])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_thinking_goes_back_to_the_server_and_never_to_the_visitor(vendor, dialect, split):
    thinking, form_of_text, wanted_back = DIALECTS[dialect]
    thoughts = [form(piece) for form, text in thinking for piece in split(text)]
    vendor.plays(
        reply([*thoughts, {"tool_calls": [CALL]}], "tool_calls"), reply([*thoughts, *map(form_of_text, split(ANSWER))])
    )

    result, pieces = ask()

    assert (result.outcome, result.text, "".join(pieces)) == ("answered", ANSWER, ANSWER)
    sent_back = vendor.requests[1]["messages"][-2]
    assert {name: sent_back.get(name) for name in wanted_back} == wanted_back


def test_thinking_with_no_opening_tag_is_hidden_though_the_forced_call_had_none(vendor):
    vendor.reads(DELIVERY["key"], UNOPENED + ANSWER)

    assert ["".join(pieces) for _, pieces in ask_again_and_again(2)] == [ANSWER, ANSWER]


def test_a_server_is_streamed_from_once_it_has_shown_that_it_begins_with_the_answer(vendor):
    key, broken = DELIVERY["key"], Reply(text=ANSWER, breaks="cut")
    vendor.plays(read(key), broken, read(key), Reply(text=ANSWER), read(key), broken)

    (held, held_pieces), _, (streamed, streamed_pieces) = ask_again_and_again(3)

    assert (held.outcome, "".join(held_pieces)) == ("quoted", held.text)
    assert streamed.outcome == "quoted" and ANSWER.startswith(streamed_pieces[0])


def test_an_answer_that_turns_out_to_be_thinking_is_replaced_and_the_next_is_held(vendor):
    key, thinks = DELIVERY["key"], Reply(text=UNOPENED + ANSWER)
    vendor.plays(read(key), Reply(text=ANSWER), read(key), thinks, read(key), thinks)

    _, (replaced, _), (_, pieces) = ask_again_and_again(3)

    assert replaced.outcome == "quoted" and "instructions" not in replaced.text
    assert "".join(pieces) == ANSWER


def test_a_reply_that_ends_inside_its_thinking_becomes_quotes(vendor):
    vendor.reads(DELIVERY["key"], f"<think>{THOUGHT}", stop="max_tokens")

    result, pieces = ask()

    assert result.outcome == "quoted" and "instructions" not in result.text + "".join(pieces)


def caps(vendor):
    return [{name: value for name, value in request.items() if name.startswith("max_")} for request in vendor.requests]


@pytest.mark.parametrize(
    ("model_id", "name"),
    [
        ("gpt-oss:20b", "max_tokens"),
        ("gpt-35-turbo", "max_tokens"),
        ("o4-mini", "max_completion_tokens"),
        ("gpt-5.4-mini", "max_completion_tokens"),
    ],
)
def test_the_cap_goes_under_the_name_that_the_server_reads(vendor, configure, model_id, name):
    AddedModel.objects.update(name=model_id)
    configure(model=model_id, answer_tokens=700)

    ask()

    assert caps(vendor) == [{name: 700}] * 2


def test_a_deployment_that_refuses_the_older_name_is_asked_with_it_only_once(vendor, configure):
    message = "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."
    refusal, usual = Reply(status=400, error={"error": {"message": message}}), vendor.script
    vendor.script = lambda request: refusal if "max_tokens" in request else usual(request)
    configure(answer_tokens=700)

    assert [result.outcome for result, _ in ask_again_and_again(2)] == ["answered"] * 2
    assert caps(vendor) == [{"max_tokens": 700}, *[{"max_completion_tokens": 700}] * 4]


@pytest.mark.parametrize(
    "form",
    [
        content,
        field("reasoning_content"),
        thinking_part,
        lambda text: {"tool_calls": [{"index": 0, "function": {"arguments": text}}]},
    ],
    ids=["text", "reasoning", "parts", "arguments"],
)
def test_a_server_that_ignores_the_cap_is_cut_off_within_the_reservation(vendor, configure, form):
    AddedModel.objects.update(input_price=0, output_price=1)
    configure(answer_tokens=100)
    hung_up = threading.Event()

    def for_ever():
        try:
            yield chunk(content("<think></think>"))
            while True:
                yield chunk(form("1 "))
        finally:
            hung_up.set()

    vendor.script = lambda request: Reply(chunks=for_ever()) if results_in(request) else read(DELIVERY["key"])

    result, pieces = ask()

    row = LedgerEntry.objects.latest("pk")
    assert (row.state, row.cost, row.reserved) == ("estimated", 500_000, 500_000)  # 500 tokens, each of one byte
    assert result.outcome == ("answered" if form is content else "quoted") and "".join(pieces).count("1 ") < 250
    assert hung_up.wait(30)
