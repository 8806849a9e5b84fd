"""The rate-limit notation of the config row: questions, as in `visitor:8/m`, or dollars, as in `visitor:$0.25/d`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from .money import to_nanos

SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_QUESTIONS = re.compile(r"(visitor|conversation|site):([1-9][0-9]{0,8})/([1-9][0-9]{0,3})?([smhd])")
_DOLLARS = re.compile(r"visitor:\$([0-9]{1,6}(?:\.[0-9]{1,6})?)/1?([hd])")


@dataclass(frozen=True, kw_only=True)
class Rate:
    layer: str
    count: int
    seconds: int


@dataclass(frozen=True, kw_only=True)
class DollarLimit:
    """What one visitor may spend in a clock hour or a calendar day."""

    nanodollars: int
    is_hourly: bool


def parse_limit(text: str) -> Rate | DollarLimit:
    if match := _QUESTIONS.fullmatch(text):
        layer, count, multiple, unit = match.groups()
        return Rate(layer=layer, count=int(count), seconds=int(multiple or 1) * SECONDS[unit])
    if (match := _DOLLARS.fullmatch(text)) and (nanodollars := to_nanos(Decimal(match[1]))):
        return DollarLimit(nanodollars=nanodollars, is_hourly=match[2] == "h")
    raise ValueError(f"not a rate limit: {text!r}")


def rates_in(limits: Iterable[str]) -> set[Rate]:
    return {limit for limit in map(parse_limit, limits) if isinstance(limit, Rate)}


def dollar_limits_in(limits: Iterable[str]) -> set[DollarLimit]:
    return {limit for limit in map(parse_limit, limits) if isinstance(limit, DollarLimit)}
