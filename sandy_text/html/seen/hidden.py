"""Text that the author hid, as against text that a reader opens: a tab, an answer or a "read more"."""

import re

from lxml.html import HtmlElement

from sandy_text.html.elements import classes_of, is_all_of_parent, names_of, with_ancestors, with_descendants, words_of

from .labels import READ_MORE, heads_an_item, is_question, targets_of
from .styles import Styles
from .tabs import is_panel, is_tab

_HIDING_CLASSES = {"hidden", "hide", "d-none", "is-hidden", "display-none", "uk-hidden", "w-condition-invisible",
                   "modal"}  # fmt: skip
_SHOWN_AT_SOME_WIDTH = re.compile(
    r"(?<!print):!?(block|flex|grid|inline|table|contents)|\bd-(sm|md|lg|xl|xxl)-(?!none)|\b(show|visible)-(?!print)"
)
_EVERY_ELEMENTOR_WIDTH = re.compile(r"(?=.*-hidden-desktop)(?=.*-hidden-tablet)(?=.*-hidden-(mobile|phone))")
_OPENS = re.compile(
    r"(accordion|faq|toggle|expand\w*|spoiler)(-item)?-(content|body|panel|text|collapse|inner)|collaps"
    r"|(^| |faq-|accordion-|item-|qa-|question-)answer"
    r"|(read|show|see)-?more|more-(text|content|info)|full-(text|description)|(^| )more( |$)"
    r"|\bslide\b|carousel-item|\bwow\b|animated"
)
_FOLD = re.compile("accordion|faq|question|toggle|collaps")
_OPENING_ATTRIBUTES = ("x-show", "x-collapse", "v-show", "data-aos")
_PRICE = re.compile(r"\bprice\b")
_FOR_SCREEN_READERS = {"screen-reader-text", "visually-hidden", "sr-only"}
# Shopify's themes write every state of a price, and show one by a class on the box around them.
_SHOWN_ONLY_WITH = {
    "price__sale": "price--on-sale",
    "price__badge-sale": "price--on-sale",
    "price__badge--sale": "price--on-sale",
    "price__badge-sold-out": "price--sold-out",
    "price__badge--sold-out": "price--sold-out",
}


def hidden_elements(tree: HtmlElement, styles: Styles, panels: set[HtmlElement]) -> list[HtmlElement]:
    """The outermost ones."""
    # A whole page is hidden only until its script has loaded.
    shown = with_ancestors([tree.find("body"), tree.find(".//main")]) | panels
    unseen = [each for each in tree.iter() if each not in shown and _is_unseen(each, styles)]
    within = with_descendants(unseen)
    opened = {name for each in tree.iter() if each not in within for name in targets_of(each)}
    hidden = [each for each in unseen if each.get("id") not in opened and not _can_be_opened(each)]
    hidden += _unseen_in_prices(tree)
    within = with_descendants(hidden)
    return [each for each in hidden if each.getparent() not in within]


def _is_unseen(element: HtmlElement, styles: Styles) -> bool:
    if not element.attrib:
        return False
    style, classes = styles.of(element), element.get("class", "")
    if element.get("hidden", "until-found") != "until-found" or style.get("mso-hide") == "all":
        return True
    if _SHOWN_AT_SOME_WIDTH.search(classes):
        return False
    if style.get("display") == "none" or style.get("visibility") in ("hidden", "collapse"):
        return True
    has_hiding_class = not _HIDING_CLASSES.isdisjoint(classes.split()) and "display" not in style
    return has_hiding_class or bool(_EVERY_ELEMENTOR_WIDTH.match(classes))


def _can_be_opened(element: HtmlElement) -> bool:
    if is_tab(element) or element.tag == "details":
        return False
    if is_panel(element) or _OPENS.search(names_of(element)) or any(map(element.get, _OPENING_ATTRIBUTES)):
        return True
    if element.get("data-state") == "closed" or (element.get("role") == "region" and element.get("aria-labelledby")):
        return True
    before, after, parent = element.getprevious(), element.getnext(), element.getparent()
    if any(each is not None and READ_MORE.fullmatch(words_of(each)) for each in (before, after)):
        return True
    if after is None and parent.getnext() is not None and READ_MORE.fullmatch(words_of(parent.getnext())):
        return True
    # An answer is all that stands between its question and the next one.
    is_alone = after is None or (before is not None and after.tag in (before.tag, "hr", "br", "input"))
    follows_at_once = before is not None and not (before.tail or "").strip()
    return follows_at_once and is_alone and _is_opener(before) and not _is_twin(before, element)


def _is_opener(element: HtmlElement) -> bool:
    if len(words_of(element)) > 200:
        return False
    parts = [element, *element[:2]]
    if any(each.get("aria-expanded") or each.get("onclick") or _FOLD.search(names_of(each)) for each in parts):
        return True
    is_in_fold = _FOLD.search(names_of(element.getparent())) and element.getprevious() is None and element.tag != "p"
    return (is_question(element) and element.tag != "p") or bool(is_in_fold) or heads_an_item(element)


def _is_twin(one: HtmlElement, other: HtmlElement) -> bool:
    """Such as two items of a FAQ, of which the author hid the second."""
    shared = set(classes_of(one)) & set(classes_of(other))
    return one.tag == other.tag and (one.tag in ("li", "tr", "td", "th") or any(_FOLD.search(name) for name in shared))


def _unseen_in_prices(tree: HtmlElement) -> list[HtmlElement]:
    """A shop repeats the old price for screen readers, with no line through it."""
    prices = [each for each in tree.iter() if _PRICE.search(each.get("class", "")) and len(words_of(each)) < 300]
    unseen = []
    for each in with_descendants(prices):
        classes = classes_of(each)
        if _FOR_SCREEN_READERS.intersection(classes):
            unseen += [] if is_all_of_parent(each) else [each]
        elif needed := [_SHOWN_ONLY_WITH[name] for name in classes if name in _SHOWN_ONLY_WITH]:
            unseen += [] if needed[0] in _states_around(each) else [each]
        elif "price__regular" in classes and "price--on-sale" in _states_around(each):
            unseen.append(each)
    return unseen


def _states_around(element: HtmlElement) -> set[str]:
    return {name for each in element.iterancestors() for name in classes_of(each)}
