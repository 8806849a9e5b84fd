"""What an element's own style, and the plainest rules of the page's style sheets, say about it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lxml.html import HtmlElement

from sandy_text.html.elements import classes_of

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_PLAIN_SELECTOR = re.compile(r"([a-z][a-z0-9]*)?([.#][\w-]+)")
_NAME = re.compile(r"[.#][\w-]+")
_READ = {"display": "display", "visibility": "visibility", "mso-hide": "mso-hide", "list-style": "list-style",
         "list-style-type": "list-style", "text-decoration": "text-decoration",
         "text-decoration-line": "text-decoration"}  # fmt: skip


class Styles:
    """A rule counts only if it names one class or id, and no other rule gives that name another value.

    So what is hidden at one width of the screen, or until it is `.open`, is not taken for hidden.
    """

    def __init__(self, tree: HtmlElement) -> None:
        self._rules: dict[str, dict[str, str]] = defaultdict(dict)
        self._values: dict[tuple[str, str], set[str]] = defaultdict(set)
        for sheet in tree.iter("style"):
            if next(sheet.iterancestors("noscript", "template"), None) is None:
                self._read(sheet.text or "", is_always=sheet.get("media", "all") in ("all", "screen"))

    def of(self, element: HtmlElement) -> dict[str, str]:
        found: dict[str, str] = {}
        if self._rules:
            names = [*(f".{name}" for name in classes_of(element)), f"#{element.get('id', '')}"]
            for name in names:
                found |= self._rules.get(name, {}) | self._rules.get(element.tag + name, {})
            found = {
                what: value
                for what, value in found.items()
                if all(self._values.get((name, what), {value}) == {value} for name in names)
            }
        return found | _declarations(element.get("style", ""))

    def _read(self, sheet: str, *, is_always: bool) -> None:
        for selectors, block, is_nested in _rules(sheet):
            if not (declared := _declarations(block)):
                continue
            for selector in map(str.strip, selectors.split(",")):
                if is_always and not is_nested and _PLAIN_SELECTOR.fullmatch(selector):
                    self._rules[selector] |= declared
                for name in _NAME.findall(selector.rpartition(" ")[2]):
                    for what, value in declared.items():
                        self._values[name, what].add(value)


def _rules(sheet: str) -> Iterator[tuple[str, str, bool]]:
    """Each rule's selectors and declarations, and whether it is inside another, such as @media."""
    opened = []
    for text, brace in re.findall(r"([^{}]*+)([{}]|\Z)", _COMMENT.sub("", sheet)):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            yield opened.pop(), text, bool(opened)


def _declarations(block: str) -> dict[str, str]:
    pairs = (each.partition(":") for each in block.lower().split(";") if each)
    return {_READ[name.strip()]: value.partition("!")[0].strip() for name, _, value in pairs if name.strip() in _READ}
