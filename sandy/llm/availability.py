"""The models that can be chosen: the listed ones, and those that operators added."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from django.utils.translation import gettext as _

from sandy.conf import VENDOR_URLS, deployment
from sandy.core import openai_models
from sandy.core.money import Prices
from sandy.models import AddedModel
from sandy.models.added_models import NO_TOOLS
from sandy.providers import retirement
from sandy.providers.base import ModelSpec
from sandy.providers.catalog import DEMO, catalog, listed_retirement

CACHE_WRITE_FACTOR = Decimal("1.25")  # of the price of input, at Anthropic and from GPT-5.6 on


def known_models() -> dict[str, ModelSpec]:
    return {**catalog(), **{added.name: spec_of(added) for added in AddedModel.objects.order_by("name")}}


def usable_model(model_id: str) -> ModelSpec | None:
    """None if the model is unknown, or its vendor has no key."""
    added = AddedModel.objects.filter(name=model_id).first() if deployment().credentials else None
    model = spec_of(added) if added else catalog().get(model_id)
    return model if model and has_key(model) else None


def has_key(model: ModelSpec) -> bool:
    return model.vendor == DEMO or model.vendor in deployment().credentials


def why_unfit(model: ModelSpec) -> str:
    """Why it cannot be chosen, or nothing."""
    if retirement.has_come(model.retires_on):
        return _("The vendor has shut %(model)s down. Choose another model.") % {"model": model.id}
    return "" if model.can_use_tools else str(NO_TOOLS)


def doubt_about_tools(model: ModelSpec) -> str:
    """Of a model that can be chosen all the same, since a gateway may reach it through another API."""
    if model.can_use_tools and openai_models.cannot_stop_reasoning(model.id):
        return _("OpenAI and Azure give this model no tools, so through them it cannot read articles.")
    return ""


def why_only_quotes(model_id: str) -> str:
    """Why this model, as it is set up, answers no visitor. Nothing if it does."""
    model = known_models().get(model_id)
    if model is None:
        return _("No known model is chosen in the settings.")
    if reason := why_unfit(model):
        return reason
    if not has_key(model):
        variable = f"SANDY_{model.vendor.upper()}_API_KEY"
        return _("%(model)s cannot be called until %(variable)s is set.") % {"model": model.id, "variable": variable}
    return "" if model.prices else _("No known price, so it is never called.")


def spec_of(added: AddedModel) -> ModelSpec:
    prices = Prices(
        input=added.input_price,
        output=added.output_price,
        cache_write=usual_cache_write_price(added) if added.cache_write_price is None else added.cache_write_price,
        cache_write_1h=2 * added.input_price,
        cache_read=added.input_price if added.cache_read_price is None else added.cache_read_price,
    )
    listed = catalog().get(added.name)
    if not listed or listed.vendor != added.vendor:
        listed = ModelSpec(id=added.name, vendor=added.vendor, prices=None)
    # What a listed model refuses has not changed with its price.
    return replace(
        listed,
        prices=prices,
        retires_on=added.retires_on or _vendors_retirement(added),
        can_use_tools=added.can_use_tools,
        can_force_tool=listed.can_force_tool and added.can_force_tool,
        thinking_tokens=added.thinking_tokens or listed.thinking_tokens,
        may_ignore_cap=added.vendor == "compatible" or _is_unrecognised_openai(added),
        options={**listed.options, **_options(added)},
    )


def usual_cache_write_price(added: AddedModel) -> Decimal:
    """A gateway passes its vendor's prices on, and a ceiling must not guess low."""
    is_claude = added.vendor == "anthropic" or "claude" in added.name.lower()
    is_dearer = is_claude or openai_models.charges_for_cache_writes(added.name) or _is_unrecognised_openai(added)
    return Decimal(added.input_price) * (CACHE_WRITE_FACTOR if is_dearer else 1)


def _vendors_retirement(added: AddedModel) -> date | None:
    """Behind another base URL, such as Azure's, an unlisted id may be served for longer, or be another model."""
    credentials = deployment().credentials.get(added.vendor)
    is_elsewhere = credentials and credentials.base_url != VENDOR_URLS[added.vendor]
    return None if is_elsewhere and added.name not in catalog() else listed_retirement(added.vendor, added.name)


def _is_unrecognised_openai(added: AddedModel) -> bool:
    """An Azure deployment, or another server's model behind OpenAI's base URL. Nothing is known of it."""
    return added.vendor == "openai" and openai_models.generation(added.name) is None


def _options(added: AddedModel) -> dict[str, object]:
    options = dict(added.options or {})
    if added.vendor != "anthropic" and openai_models.needs_reasoning_off(added.name):
        # A gateway may reach the model through another API, where its operator's choice can work.
        chosen = options.get("reasoning_effort") if added.vendor == "compatible" else None
        options["reasoning_effort"] = chosen or "none"
    return options
