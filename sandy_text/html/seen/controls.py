"""Fields and buttons go. What a form explains stays."""

import re

from lxml.html import HtmlElement

from sandy_text.html.elements import with_descendants, words_of
from sandy_text.html.pruning import drop_trees

_FIGURE = re.compile(r"\d")
_PRICE = re.compile(r"[₪$€£%]|ש[\"״]ח")
_SENTENCE_WORDS = 7


def drop_controls(tree: HtmlElement) -> None:
    in_form = with_descendants(tree.iter("form"))
    labels = [each for each in tree.iter("label") if each in in_form and not _tells_something(words_of(each))]
    buttons = [each for each in tree.iter("button") if not _gives_a_price(words_of(each))]
    drop_trees([*labels, *buttons])
    drop_trees([form for form in tree.iter("form") if not _has_prose(form)])


def _tells_something(text: str) -> bool:
    return len(text.split()) >= _SENTENCE_WORDS or bool(_FIGURE.search(text))


def _gives_a_price(text: str) -> bool:
    return bool(_FIGURE.search(text) and _PRICE.search(text))


def _has_prose(form: HtmlElement) -> bool:
    text = words_of(form)
    return _tells_something(text) or text.endswith(".") or next(form.iter("h1", "table"), None) is not None
