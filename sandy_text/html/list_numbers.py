"""The number or letter that a reader sees beside each item of a list, by which other text may refer to it."""

import re

from lxml.html import HtmlElement

from .elements import new_element, prepend

_TYPES = {"lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i",
          "upper-roman": "I", "hebrew": "א"}  # fmt: skip
_ROMAN = dict(zip((1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
                  ("m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"), strict=True))  # fmt: skip
_HEBREW = dict(zip((400, 300, 200, *range(100, 0, -10), *range(9, 0, -1)), "תשרקצפעסנמלכיטחזוהדגבא", strict=True))
_WHOLE_NUMBER = re.compile(r"\s*(-?[0-9]{1,8})")


def spell_out_numbers(tree: HtmlElement) -> None:
    """Markdown only counts up by one, in digits. Any other list becomes bullets that open with their numbers."""
    for ordered in tree.iter("ol"):
        items = ordered.findall("li")
        step = -1 if "reversed" in ordered.attrib else 1
        number = _number(ordered.get("start"), len(items) if step < 0 else 1) - step
        numbers = [number := _number(item.get("value"), number + step) for item in items]
        styled = (_TYPES[word] for word in ordered.get("style", "").split() if word in _TYPES)
        kind = next(styled, ordered.get("type", "1"))
        if not items:
            continue
        counts_up = numbers[0] >= 0 and numbers == list(range(numbers[0], numbers[0] + len(items)))
        if counts_up and kind not in _TYPES.values():
            ordered.set("start", str(numbers[0]))
            continue
        ordered.tag = "ul"
        for item, number in zip(items, numbers, strict=True):
            opens_with_paragraph = len(item) and item[0].tag == "p" and not (item.text or "").strip()
            marker = new_element("span", f"{_written(number, kind)}. ")
            prepend(item[0] if opens_with_paragraph else item, marker)


def _number(given: str | None, otherwise: int) -> int:
    found = _WHOLE_NUMBER.match(given or "")
    return int(found[1]) if found else otherwise


def _written(number: int, kind: str) -> str:
    if not 0 < number < 1000 or kind not in _TYPES.values():
        return str(number)
    if kind == "א":
        return _added_up(number, _HEBREW).replace("יה", "טו").replace("יו", "טז")
    text = _added_up(number, _ROMAN) if kind in "iI" else _lettered(number)
    return text.upper() if kind.isupper() else text


def _added_up(number: int, signs: dict[int, str]) -> str:
    text = ""
    for value, sign in signs.items():
        times, number = divmod(number, value)
        text += sign * times
    return text


def _lettered(number: int) -> str:
    before, last = divmod(number - 1, 26)
    return (_lettered(before) if before else "") + chr(ord("a") + last)
