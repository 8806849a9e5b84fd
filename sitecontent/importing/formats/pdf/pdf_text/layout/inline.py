"""Styled text as inline Markdown."""

import re
from itertools import groupby

from sandy_text.markdown import from_text
from sandy_text.urls import safe_href

from .bidi import Styled, text_of

_LEADER = re.compile(r"(?: ?\.){5,} ?")
_BLANK = re.compile("_{4,}")


def inline(styled: Styled) -> str:
    parts = []
    for struck, run in groupby(styled, lambda char: char[1].struck):
        text = "".join(_linked(text_of(list(part)), url) for url, part in groupby(run, lambda char: char[1].link))
        parts.append(_wrapped(text, "~~", "~~") if struck else text)
    return "".join(parts)


def _linked(text: str, url: str) -> str:
    escaped = from_text(_BLANK.sub("___", _LEADER.sub(" … ", text)))
    if not url or text.strip().rstrip("/") == url.removeprefix("mailto:").rstrip("/"):
        return escaped
    return _wrapped(escaped.replace("]", r"\]"), "[", f"]({safe_href(url)})")


def _wrapped(text: str, opening: str, closing: str) -> str:
    core = text.strip()
    return text.replace(core, f"{opening}{core}{closing}", 1) if core else text
