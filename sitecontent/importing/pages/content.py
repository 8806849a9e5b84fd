"""From a page's tree to its text, step by step."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cssselect import SelectorError
from django.utils.translation import gettext as _
from lxml import etree
from lxml.html import HtmlElement

from sandy_text.html.conversion import seen_to_markdown
from sandy_text.html.elements import with_descendants, words_of
from sandy_text.html.pruning import drop_trees
from sandy_text.html.seen.rewriting import rewrite_as_seen
from sitecontent.importing.html_content import explaining_refusals
from sitecontent.importing.items import SourceError

from .faq import MAX_QUESTIONS, add_answers
from .furniture import furniture_of
from .links import LinkResolver
from .main_text import joined, main_region, unwrap_layout_tables
from .omissions import left_out_note, loss_notes, paragraphs_of
from .structured_data import Thing

_WRAP = re.compile(r"\n[ \t]+")


@dataclass(frozen=True)
class Content:
    headline: str
    body: str  # Markdown
    notes: tuple[str, ...]


def content_of(tree: HtmlElement, links: LinkResolver, things: list[Thing], selector: str, site_name: str) -> Content:
    """Changes the tree. Raises ValueError with a reason for people."""
    body = tree.find("body")
    chosen = _chosen(tree, selector) if selector else []
    losses = rewrite_as_seen(tree)
    unwrap_layout_tables(tree)
    furniture, side_boxes = furniture_of(tree, chosen)
    drop_trees(furniture)
    paragraphs = {} if selector else paragraphs_of(body)  # what an owner's selector leaves out is no surprise
    drop_trees(side_boxes)
    headlines = [each for each in body.iter("h1") if words_of(each)]
    with _refusing():
        if selector:
            region = _region_of(chosen, body, selector)
        else:
            region = main_region(body, [each for each in headlines if words_of(each) != site_name])
        kept = with_descendants([region])
        headline = _headline([each for each in headlines if each in kept][:1] + headlines, site_name)
        notes = [*left_out_note(paragraphs, region, kept)]
        if add_answers(region, things, [text for _holder, text in losses.hidden_texts]):
            notes.append(
                _("Only the first %(limit)d questions of its structured data were read.") % {"limit": MAX_QUESTIONS}
            )
        notes += loss_notes(losses, region, kept)
        links.resolve_all(region)
        _unwrap_lines(region)
        return Content(headline, seen_to_markdown(region), tuple(notes))


def fragment_text(tree: HtmlElement, links: LinkResolver) -> str:
    """Changes the tree. Raises ValueError with a reason for people."""
    rewrite_as_seen(tree)
    unwrap_layout_tables(tree)
    links.resolve_all(tree)
    with _refusing():
        return seen_to_markdown(tree.find("body"))


def _chosen(tree: HtmlElement, selector: str) -> list[HtmlElement]:
    """The outermost matches."""
    try:
        matches = tree.cssselect(selector)
    except (SelectorError, etree.XPathError) as error:
        raise ValueError(_("“%(selector)s” is not a CSS selector.") % {"selector": selector}) from error
    within = with_descendants(matches)
    return [tree.find("body") if each is tree else each for each in matches if each.getparent() not in within]


def _region_of(chosen: list[HtmlElement], body: HtmlElement, selector: str) -> HtmlElement:
    seen = with_descendants([body])
    if not (shown := [each for each in chosen if each in seen]):
        raise ValueError(_("Nothing on the page matches the selector %(selector)s.") % {"selector": selector})
    return joined(shown)


def _unwrap_lines(region: HtmlElement) -> None:
    """A line that goes on, indented, in the page's source is one line to a reader."""
    verbatim = with_descendants(region.iter("pre"))
    for each in region.iter():
        if each.text and each not in verbatim:
            each.text = _WRAP.sub(" ", each.text)
        if each.tail and each.getparent() not in verbatim:
            each.tail = _WRAP.sub(" ", each.tail)


def _headline(headlines: list[HtmlElement], site_name: str) -> str:
    """A title is plain text, so it leaves out what is struck."""
    texts = (" ".join("".join(each.xpath(".//text()[not(ancestor::del)]")).split()) for each in headlines[:3])
    return min(texts, key=lambda text: text == site_name, default="")


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        with explaining_refusals():
            yield
    except SourceError as error:
        raise ValueError(str(error)) from error
