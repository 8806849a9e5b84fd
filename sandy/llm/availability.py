"""The models that can be chosen: the listed ones, and those that operators added."""

from dataclasses import replace
from decimal import Decimal

from sandy.conf import deployment
from sandy.core.money import Prices
from sandy.models import AddedModel
from sandy.providers.base import ModelSpec
from sandy.providers.catalog import DEMO, catalog

# Anthropic charges more for writing to its cache than for plain input, and a ceiling must not guess low.
ANTHROPIC_WRITE_FACTOR = Decimal("1.25")


def known_models() -> dict[str, ModelSpec]:
    return {**catalog(), **{added.name: _spec(added) for added in AddedModel.objects.order_by("name")}}


def usable_model(model_id: str) -> ModelSpec | None:
    """None if the model is unknown, or its vendor has no key."""
    added = AddedModel.objects.filter(name=model_id).first() if deployment().credentials else None
    model = _spec(added) if added else catalog().get(model_id)
    return model if model and has_key(model) else None


def has_key(model: ModelSpec) -> bool:
    return model.vendor == DEMO or model.vendor in deployment().credentials


def _spec(added: AddedModel) -> ModelSpec:
    write = added.cache_write_price
    if write is None:
        write = added.input_price * (ANTHROPIC_WRITE_FACTOR if added.vendor == "anthropic" else 1)
    prices = Prices(
        input=added.input_price,
        output=added.output_price,
        cache_write=write,
        cache_write_1h=2 * added.input_price,
        cache_read=added.input_price if added.cache_read_price is None else added.cache_read_price,
    )
    listed = catalog().get(added.name)
    if listed and listed.vendor == added.vendor:  # what the model refuses has not changed with its price
        return replace(
            listed,
            prices=prices,
            can_force_tool=listed.can_force_tool and added.can_force_tool,
            thinking_tokens=added.thinking_tokens or listed.thinking_tokens,
            options={**listed.options, **(added.options or {})},
        )
    return ModelSpec(
        id=added.name,
        vendor=added.vendor,
        prices=prices,
        can_force_tool=added.can_force_tool,
        thinking_tokens=added.thinking_tokens,
        may_ignore_cap=added.vendor == "compatible",
        options=added.options or {},
    )
