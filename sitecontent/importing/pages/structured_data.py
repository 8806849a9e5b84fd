"""What a page tells search engines about itself, in JSON-LD."""

import json
from collections.abc import Iterator
from html import unescape
from typing import Any

from lxml.html import HtmlElement

Thing = dict[str, Any]


def things_in(tree: HtmlElement) -> list[Thing]:
    """Those at the top of each script, or of its graph. A script that cannot be read is passed over."""
    things = []
    for script in tree.iter("script"):
        if "ld+json" in script.get("type", "").lower():
            try:
                data = json.loads(script.text or "", strict=False)
            except (ValueError, RecursionError):
                continue
            for thing in each_thing(data):
                things += [thing, *each_thing(thing.get("@graph"))]
    return things


def each_thing(value: object) -> Iterator[Thing]:
    """Any property may hold one value or a list."""
    return (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict))


def texts_of(thing: Thing, name: str) -> list[str]:
    value = thing.get(name)
    texts = (str(each) for each in (value if isinstance(value, list) else [value]) if type(each) in (str, int))
    return [storable for text in texts if (storable := "".join(filter(_is_storable, text)).strip())]


def line_of(thing: Thing, name: str) -> str:
    return " ".join(unescape(next(iter(texts_of(thing, name)), "")).split())


def types_of(thing: Thing) -> set[str]:
    return {name.rpartition("/")[2] for name in texts_of(thing, "@type")}


def _is_storable(letter: str) -> bool:
    return letter in "\n\t" or (letter >= " " and not "\ud800" <= letter <= "\udfff" and letter not in "\ufffe\uffff")
