"""The models that Sandy knows, with their prices, abilities and retirement dates."""

import tomllib
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from sandy.core.money import Prices

from .base import ModelSpec

DEMO = "demo"


@cache
def catalog() -> Mapping[str, ModelSpec]:
    return {model_id: _spec(model_id, row) for model_id, row in _tables()["models"].items()}


def listed_retirement(vendor: str, model_id: str) -> date | None:
    days: Mapping[str, list[str]] = _tables()["retirements"].get(vendor, {})
    return next((date.fromisoformat(day) for day, model_ids in days.items() if model_id in model_ids), None)


@cache
def _tables() -> Mapping[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"), parse_float=Decimal)


def _spec(model_id: str, row: Mapping[str, Any]) -> ModelSpec:
    fields = dict(row)
    for name in ("prices", "long_prompt_prices"):
        if name in fields:
            fields[name] = Prices(**{kind: Decimal(price) for kind, price in fields[name].items()})
    return ModelSpec(id=model_id, retires_on=listed_retirement(row["vendor"], model_id), **fields)
