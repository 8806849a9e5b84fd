"""Figures that a script counts up to. The page holds them as 0, with the real one in an attribute."""

import re

from lxml.html import HtmlElement

_FINAL_VALUES = ("data-to-value", "data-count", "data-to", "data-target", "data-number", "data-end")
_FIGURE = re.compile(r"[0-9][0-9.,]{0,15}")


def finish_counting(tree: HtmlElement) -> None:
    for each in tree.iter("span", "div", "strong", "b", "p", "h2", "h3", "h4"):
        if each.attrib and len(each) == 0 and (each.text or "").strip() == "0":
            figures = (value for name in _FINAL_VALUES if _FIGURE.fullmatch(value := each.get(name, "")))
            each.text = next(figures, "0") + each.get("data-suffix", "")[:5]
