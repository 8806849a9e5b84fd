"""What Sandy works out about a model that an operator adds."""

from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command

from sandy.admin.common.roles import OPERATORS
from sandy.llm.availability import spec_of
from sandy.models import AddedModel, LedgerEntry
from tests.support.editing import signed_in
from tests.support.shop import ANSWER, DELIVERY
from tests.support.vendors import ask, only

LIST = "/admin/sandy/addedmodel/"


def added(name, vendor="openai", **fields):
    return AddedModel(name=name, vendor=vendor, input_price=Decimal(4), output_price=Decimal(20), **fields)


@pytest.fixture
def add(db):
    operator = signed_in("operator", OPERATORS)

    def post(name, vendor="openai", **fields):
        form = {"name": name, "vendor": vendor, "input_price": 4, "output_price": 20, "thinking_tokens": 0} | fields
        return operator.post(f"{LIST}add/", form, follow=True)

    post.operator = operator
    return post


@pytest.mark.parametrize(
    ("name", "vendor", "write_price", "effort"),
    [
        ("gpt-5.6-sol", "openai", 5, "none"),
        ("gpt-6-luna", "openai", 5, "none"),
        ("gpt-6.1-terra-2026-11-01", "openai", 5, "none"),
        ("ft:gpt-6-sol:shop::abc", "openai", 5, "none"),
        ("gpt-5.5", "openai", 4, None),
        ("gpt-4o", "openai", 4, None),
        ("my-deployment", "openai", 5, None),
        ("openai/gpt-6-sol", "compatible", 5, "none"),
        ("openai/gpt-6-astra", "compatible", 5, None),
        ("anthropic/claude-haiku-5.5", "compatible", 5, None),
        ("gpt-oss-120b", "compatible", 4, None),
        ("claude-next", "anthropic", 5, None),
        ("gemini-next", "gemini", 4, None),
    ],
)
def test_the_id_tells_the_price_of_a_cache_write_and_whether_reasoning_must_be_off(name, vendor, write_price, effort):
    model = spec_of(added(name, vendor))

    assert (model.prices.cache_write, model.options.get("reasoning_effort")) == (write_price, effort)


@only("openai")
def test_a_stored_row_is_billed_rightly_and_gets_its_tools(vendor, configure):
    added("gpt-6-sol", options={"reasoning_effort": "low"}).save()
    configure(model="gpt-6-sol")
    usage = {"input_tokens": 0, "cache_creation_input_tokens": 1000, "output_tokens": 0}
    vendor.reads(DELIVERY["key"], ANSWER, usage=usage)

    ask()

    assert LedgerEntry.objects.latest("pk").cost == 1000 * 5 * 1000
    assert {request["reasoning_effort"] for request in vendor.requests} == {"none"}


def test_adding_says_how_the_model_is_priced_and_called(add):
    page = add("gpt-6-sol")

    told = [str(message) for message in page.context["messages"] if message.level_tag == "warning"]
    assert len(told) == 2 and "מכבה את החשיבה" in told[0] and "לפי 5 דולרים" in told[1]


def test_a_typed_price_holds_and_is_questioned_if_it_is_low(add):
    assert "נראה נמוך" in add("gpt-6-sol", cache_write_price=4).text
    assert spec_of(AddedModel.objects.get()).prices.cache_write == 4


@pytest.mark.parametrize("name", ["gpt-6-astra", "gpt-6.1-sol", "gpt-6.2-sol", "gpt-6.3-astra-2026-12-01"])
def test_a_model_that_gets_no_tools_is_refused(add, name):
    assert "לא יכול לקרוא מאמרים" in add(name).context["adminform"].errors["name"][0]
    assert not AddedModel.objects.exists()


def test_reasoning_that_would_take_the_tools_away_is_refused(add):
    assert list(add("gpt-6-sol", options='{"reasoning_effort": "low"}').context["adminform"].errors) == ["options"]


def test_behind_a_gateway_such_a_model_is_only_flagged(add):
    assert "לא יכול לקרוא מאמרים" in add("openai/gpt-6-astra", "compatible").text
    assert spec_of(AddedModel.objects.get()).can_use_tools


def test_one_that_was_stored_earlier_is_flagged_and_cannot_be_chosen(add):
    added("gpt-6-astra").save()

    assert "לא יכול לקרוא מאמרים" in add.operator.get(LIST).text
    with pytest.raises(CommandError, match="cannot read articles"):
        call_command("sandy_config", "model=gpt-6-astra")


def test_the_settings_flag_a_model_that_may_get_no_tools_through_a_gateway(db, admin_client):
    assert "לא יכול לקרוא מאמרים" not in admin_client.get("/admin/sandy/config/1/change/").text
    added("gpt-6.1-sol", "compatible").save()
    assert "לא יכול לקרוא מאמרים" in admin_client.get("/admin/sandy/config/1/change/").text
