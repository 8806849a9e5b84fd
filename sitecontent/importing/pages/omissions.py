"""Sentences for the report, about what a page shows and its article lacks."""

import re
from collections.abc import Iterator

from django.utils.translation import gettext as _
from lxml.html import HtmlElement

from sandy_text.html.elements import BLOCKS, names_of, text_lengths, with_ancestors, with_descendants, words_of
from sandy_text.html.seen.labels import QUESTION, is_question
from sandy_text.html.seen.rewriting import Losses

from .faq import headings_without_text

_EXTRA = re.compile(
    r"(?<!\S)widget(?!\S)|comment|author|related|recommend|popular|teaser|newsletter|subscri|footer|modal|popup"
)
_SENTENCE_CHARS = 30
_MUCH_CHARS = 100
_SAMPLE_CHARS = 60
_MAX_NAMED = 5


def paragraphs_of(body: HtmlElement) -> dict[HtmlElement, int]:
    """The blocks of prose and of table data. Links and short lines, as in a menu, do not count."""
    lengths, linked = text_lengths(body)
    whole = max(1, lengths[body])
    paragraphs = {}
    for block in body.iter(*BLOCKS):
        inner = [child for child in block if child.tag in BLOCKS and block.tag != "tr"]
        length = lengths[block] - sum(lengths[child] for child in inner)
        in_links = linked[block] - sum(linked[child] for child in inner)
        if length >= _SENTENCE_CHARS and in_links * 3 < length and block.tag not in ("td", "th"):
            paragraphs[block] = length
    innermost = paragraphs.keys() - with_ancestors(block.getparent() for block in paragraphs)
    extras = with_descendants(each for each in body.iterdescendants() if _is_usual_extra(each, lengths[each] / whole))
    return {block: length for block, length in paragraphs.items() if block in innermost and block not in extras}


def _is_usual_extra(box: HtmlElement, share: float) -> bool:
    """What nobody would miss, such as a teaser or a sign-up box. A wrapper of the whole page may have such a name."""
    return box.tag in ("a", "nav") or (share < 0.8 and bool(box.attrib and _EXTRA.search(names_of(box))))


def left_out_note(paragraphs: dict[HtmlElement, int], region: HtmlElement, kept: set[HtmlElement]) -> Iterator[str]:
    missed = [block for block in paragraphs if block not in kept]
    lost = sum(paragraphs[block] for block in missed)
    whole = lost + len("".join(region.text_content().split()))
    if _is_much(lost, whole):
        yield _("About %(percent)d%% of the page's text was left out of the article, such as “%(text)s”.") % {
            "percent": round(100 * lost / whole),
            "text": _sample(words_of(max(missed, key=paragraphs.__getitem__))),
        }


def loss_notes(losses: Losses, region: HtmlElement, kept: set[HtmlElement]) -> Iterator[str]:
    hidden = sum(len(text) for holder, text in losses.hidden_texts if holder in kept)
    if _is_much(hidden, hidden + len(" ".join(region.text_content().split()))):
        yield _("Much of the page's text is hidden from its readers, and was left out.")
    labels = [label for holder, label in losses.empty_tabs if holder in kept]
    questions = [each for each in headings_without_text(region) if QUESTION in each.attrib and is_question(each)]
    if labels := [*labels, *map(words_of, questions)]:
        names = ", ".join(f"“{_sample(label)}”" for label in labels[:_MAX_NAMED])
        yield _("The page holds no text for these tabs or questions: %(names)s.") % {"names": names}
    if count := sum(cell in kept for cell in losses.unread_icons):
        yield _("Table cells that hold only an icon with no name were left empty: %(count)d.") % {"count": count}


def _is_much(lost: int, whole: int) -> bool:
    """A quarter of the text, or on a short page a sentence that is half of it."""
    return (lost >= _MUCH_CHARS and lost * 4 >= whole) or (lost >= _SENTENCE_CHARS and lost * 2 >= whole)


def _sample(text: str) -> str:
    return text if len(text) <= _SAMPLE_CHARS else text[:_SAMPLE_CHARS].rsplit(" ", 1)[0] + "…"
