"""What the two processes tell each other."""

from dataclasses import dataclass
from enum import StrEnum, auto


@dataclass(frozen=True, kw_only=True)
class Limits:
    pages: int
    chars: int
    seconds: int
    page_seconds: int
    memory_bytes: int


class Refusal(StrEnum):
    DAMAGED = auto()
    PASSWORD = auto()
    SCAN = auto()
    GARBLED = auto()
    EMPTY = auto()
    TOO_MANY_PAGES = auto()
    TOO_LONG = auto()
    TOO_SLOW = auto()
    TOO_HEAVY = auto()


class Refused(Exception):
    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


class Loss(StrEnum):
    """What was not kept of one page."""

    SCAN = auto()
    GARBLED = auto()
    DAMAGED = auto()
    LETTERS = auto()
    HIDDEN = auto()
    SLANTED = auto()
    FILLED_IN = auto()


@dataclass(frozen=True)
class Extracted:
    title: str
    body: str
    losses: dict[str, list[int]]  # the numbers of the pages with each Loss
