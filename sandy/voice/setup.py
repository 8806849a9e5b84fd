"""Which speech models the settings name, and whether they can be used."""

import tomllib
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from django.utils.translation import gettext as _

from sandy.conf import VENDOR_URLS, Credentials, deployment
from sandy.llm.retiring import retirement_of
from sandy.models import Config

Role = Literal["listening", "speaking"]


@dataclass(frozen=True, kw_only=True)
class SpeechModel:
    id: str
    server: Credentials
    price: Decimal  # dollars for a minute of listening, or for a million characters of speaking


class Unusable(Exception):
    """The message tells an operator what is missing."""


@cache
def has_extra() -> bool:
    return find_spec("av") is not None


@cache
def _list_prices() -> dict[str, dict[str, Decimal]]:
    return tomllib.loads(Path(__file__).with_name("catalog.toml").read_text(encoding="utf-8"), parse_float=Decimal)


def _model(role: Role, name: str, price: Decimal | None) -> SpeechModel:
    server = deployment().speech_server(role)
    if server and price == 0 and server.base_url == VENDOR_URLS["openai"]:
        server = None  # a free model is self-hosted: its clips must not go to OpenAI, outside the ceilings
    if server is None:
        message = _("Voice has no server for %(model)s. Set SANDY_OPENAI_API_KEY, or %(variable)s.")
        raise Unusable(message % {"model": name, "variable": f"SANDY_{role.upper()}_BASE_URL"})
    if price is None and (price := _list_prices()[role].get(name)) is None:
        message = _("%(model)s has no known price, so it is never called. Give its price, or 0 if it is free.")
        raise Unusable(message % {"model": name})
    return SpeechModel(id=name, server=server, price=Decimal(price))


def _refuse_if_retired(config: Config, role: Role) -> None:
    if (retirement := retirement_of(config, f"{role}_model")) and retirement.has_come:
        raise Unusable(retirement.fact)


def _require_extra() -> None:
    if not has_extra():
        message = _("Voice needs PyAV, from the “voice” extra. In Sandy's folder run %(command)s, and restart.")
        raise Unusable(message % {"command": 'pip install ".[voice]" (make setup-voice)'})


def listening_model(config: Config) -> SpeechModel:
    _require_extra()
    _refuse_if_retired(config, "listening")
    return _model("listening", config.listening_model, config.listening_price)


def speaking_model(config: Config) -> SpeechModel | None:
    """None leaves the reading to the browser's own voice."""
    try:
        _refuse_if_retired(config, "speaking")
        return _model("speaking", config.speaking_model, config.speaking_price) if config.speaking_model else None
    except Unusable:
        return None


def obstacle(config: Config) -> str:
    """Why these settings would not do what they say, or nothing. Retirement is the caller's to weigh."""
    try:
        _require_extra()
        _model("listening", config.listening_model, config.listening_price)
        if config.speaking_model:
            _model("speaking", config.speaking_model, config.speaking_price)
    except Unusable as unusable:
        return str(unusable)
    return ""


def can_listen(config: Config) -> bool:
    try:
        listening_model(config)
    except Unusable:
        return False
    return True
