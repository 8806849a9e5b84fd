"""The address in a HYPERLINK formula, of which Excel saves only the label."""

import re
from collections.abc import Callable

_PART = r'"(?:[^"]|"")*"|\$?[A-Z]{1,3}\$?\d{1,7}'
_JOINED = rf"\s*((?:{_PART})(?:\s*&\s*(?:{_PART}))*)\s*"
_LINK = re.compile(rf"\s*HYPERLINK\({_JOINED}(?:\)|[,;](?:{_JOINED}\)\s*$)?)", re.IGNORECASE)
_MAX_CHARS = 8192  # Excel's own limit


def has_link(formula: str) -> bool:
    return "HYPERLINK(" in formula.upper()


def address_and_label(formula: str, text_at: Callable[[str], str]) -> tuple[str, str]:
    """Each is empty unless it is made of texts and cells, joined by &."""
    found = _LINK.match(formula[:_MAX_CHARS])
    if found is None:
        return "", ""

    def joined(expression: str | None) -> str:
        parts = re.findall(_PART, expression or "", re.IGNORECASE)
        texts = (part[1:-1].replace('""', '"') if part[0] == '"' else text_at(part.replace("$", "")) for part in parts)
        return "".join(text[:_MAX_CHARS] for text in texts)[:_MAX_CHARS]

    return joined(found[1]), joined(found[2])
