"""Tabs: each label moves from its strip to the top of its panel."""

import re
from collections import Counter, defaultdict
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from sandy_text.html.elements import (
    HEADINGS,
    is_all_of_parent,
    letters_of,
    names_of,
    new_element,
    prepend,
    with_descendants,
    words_of,
)
from sandy_text.html.pruning import drop_trees

from .labels import LABEL, PANEL, leads_away, targets_of

_TAB = re.compile(r"\btabs?-?(links?|title|btn|button|label|trigger|nav-item)( |$)")
_STRIP = re.compile(r"\btab(s|bed)?(-?(nav|navigation|list|labels|menu|header|buttons|titles|controls|links))?( |$)")
_PANEL = re.compile(r"\btab(s|bed)?-?(pane|panel|content|block|body)\d*( |$|-\d)|\bet-pb-tab( |$)")
_MAX_LABEL_CHARS = 150
_LEVELS = 3  # how far around a strip its panels are looked for


def is_tab(element: HtmlElement) -> bool:
    toggle = element.get("data-toggle") or element.get("data-bs-toggle")
    return element.get("role") == "tab" or toggle in ("tab", "pill") or bool(_TAB.search(names_of(element)))


def is_panel(element: HtmlElement) -> bool:
    return element.get("role") == "tabpanel" or bool(_PANEL.search(names_of(element)))


class Tab(NamedTuple):
    strip: HtmlElement
    label: HtmlElement
    panel: HtmlElement | None  # None where a script draws it on a click


def tabs_in(tree: HtmlElement) -> list[Tab]:
    ids = Counter(each.get("id") for each in tree.iter())
    by_id = {each.get("id"): each for each in tree.iter() if each.get("id") and ids[each.get("id")] == 1}
    by_label = {each.get("aria-labelledby"): each for each in tree.iter() if each.get("role") == "tabpanel"}
    by_label = {name: panel for name, panel in by_label.items() if name in by_id}
    tabs = []
    for strip, labels in _strips(tree).items():
        panels = [_named_panel(label, by_id, by_label) for label in labels]
        if all(panel is None for panel in panels):
            panels = _panels_in_order(strip, labels)
        for label, panel in zip(labels, panels, strict=False):
            if panel is not None or not any(map(leads_away, label.iter("a"))):
                is_empty = panel is None or (next(iter(panel), None) is None and not words_of(panel))
                tabs.append(Tab(strip, label, None if is_empty else panel))
    return tabs


def label_panels(tabs: list[Tab], hidden: set[HtmlElement]) -> list[tuple[HtmlElement, str]]:
    """Returns the labels whose panels are not in the page, each with its strip. A hidden tab's panel is dropped."""
    labels = defaultdict(list)
    for tab in tabs:
        labels[tab.panel].append(tab.label)
    empty = [(tab.strip, _text_of(tab.label)) for tab in tabs if tab.panel is None and tab.label not in hidden]
    labels.pop(None, None)
    spent = [tab.label for tab in tabs]
    for panel, own in labels.items():
        if shown := [label for label in own if label not in hidden]:
            _head(panel, _text_of(shown[0]))
        else:
            spent.append(panel)
    drop_trees(spent)
    return empty


def _strips(tree: HtmlElement) -> dict[HtmlElement, list[HtmlElement]]:
    """The tabs, by the element that holds them side by side."""
    radios = {each.get("id") for each in tree.iter("input") if each.get("type") == "radio" and each.get("id")}
    forms = with_descendants(tree.iter("form"))
    strips = defaultdict(list)
    taken: set[HtmlElement] = set()
    for each in tree.iterdescendants():
        if each in taken or each.tag in ("body", "head"):
            continue
        is_radio = each.tag == "label" and each.get("for") in radios and each not in forms
        if not (is_radio or is_tab(each) or _is_in_strip(each)):
            continue
        if not 0 < len(_text_of(each)) <= _MAX_LABEL_CHARS or any(map(is_panel, each.iterdescendants())):
            continue
        taken.update(each.iter())
        parent = each.getparent()
        is_wrapped = parent.tag == "li" or (parent.tag != "body" and is_all_of_parent(each))
        strips[parent.getparent() if is_wrapped else parent].append(each)
    return strips


def _is_in_strip(element: HtmlElement) -> bool:
    return element.tag in ("li", "button", "a", "label") and bool(_STRIP.search(names_of(element.getparent())))


def _named_panel(
    tab: HtmlElement, by_id: dict[str, HtmlElement], by_label: dict[str, HtmlElement]
) -> HtmlElement | None:
    named = [by_id.get(name) for each in tab.iter() for name in targets_of(each)]
    named += [by_label.get(each.get("id")) for each in tab.iter()]
    around = {*tab.iterancestors(), *tab.iter()}
    return next((panel for panel in named if panel is not None and panel not in around), None)


def _panels_in_order(strip: HtmlElement, tabs: list[HtmlElement]) -> list[HtmlElement | None]:
    """A panel for each tab, by their places. Empty if these are no tabs after all."""
    others = set(tabs)
    following = [tab.getnext() for tab in tabs]
    if all(_may_be_panel(each) and each not in others for each in following):
        return following
    if len(tabs) < 2:
        return []
    for start in [tabs[-1], strip, *islice(strip.iterancestors(), _LEVELS - 1)]:
        boxes = list(filter(_may_be_panel, islice(start.itersiblings(), 2 * len(tabs) + _LEVELS)))
        for _level in range(_LEVELS + 1):
            panels = list(filter(is_panel, boxes))
            if len(panels) == len(tabs):
                return list(panels)
            if len(boxes) == len(tabs) and len({(box.tag, *names_of(box).split()[:1]) for box in boxes}) == 1:
                return list(boxes)
            if len(panels) == 1 and panels[0].get("role") and (chosen := _chosen(tabs)) is not None:
                return [panels[0] if tab is chosen else None for tab in tabs]  # a script draws only the open one
            boxes = list(filter(_may_be_panel, islice(boxes[0], 2 * len(tabs) + _LEVELS))) if boxes else []
    return []


def _may_be_panel(element: HtmlElement | None) -> bool:
    return element is not None and (element.tag in ("div", "section", "article", "li", "ul") or is_panel(element))


def _chosen(tabs: list[HtmlElement]) -> HtmlElement | None:
    return next((tab for tab in tabs if tab.get("aria-selected") == "true"), None)


def _text_of(tab: HtmlElement) -> str:
    return words_of(tab) or str(tab.get("aria-label", "")).strip()


def _head(panel: HtmlElement, label: str) -> None:
    panel.set(PANEL, "")
    heading = next(panel.iter(*HEADINGS), None)
    opens_with_it = letters_of(words_of(panel)).startswith(letters_of(label))
    if heading is not None and opens_with_it and letters_of(words_of(heading)) == letters_of(label):
        heading.clear(keep_tail=True)
        heading.tag = "span"
    heading = new_element("h3", label)
    heading.set(LABEL, "")
    if panel.tag in ("table", "tbody", "ul", "ol", "p"):
        panel.addprevious(heading)
    else:
        prepend(panel, heading)
