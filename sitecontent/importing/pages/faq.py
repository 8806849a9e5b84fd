"""Questions whose answers a script draws on a click, and which the page also gives in JSON-LD."""

import re
from collections.abc import Iterator
from html import unescape

from lxml.html import HtmlElement

from sandy_text.html.conversion import parse_fragment
from sandy_text.html.elements import HEADINGS, letters_of, new_element, words_of
from sandy_text.html.seen.rewriting import rewrite_as_seen

from .structured_data import Thing, each_thing, line_of, texts_of, types_of

MAX_QUESTIONS = 500
_OPENING_LETTERS = 60
_ESCAPED_TAG = re.compile(r"&lt;/?(p|br|a|ul|li|strong|b)\b")


def add_answers(region: HtmlElement, things: list[Thing], hidden_texts: list[str]) -> int:
    """Adds the answers that the page neither shows nor hides. Returns how many were past the limit."""
    pairs = list(dict(_questions(things)).items())
    if not pairs:
        return 0
    shown, hidden = letters_of(region.text_content()), letters_of(" ".join(hidden_texts))
    unanswered = {letters_of(words_of(each)): each for each in headings_without_text(region)}
    questions = tuple(letters_of(question) for question, _markup in pairs[:MAX_QUESTIONS])
    for question, markup in pairs[:MAX_QUESTIONS]:
        answer, asked = _parsed(markup), letters_of(question)
        opening = letters_of(answer.text_content())[:_OPENING_LETTERS]
        if asked in unanswered:
            unanswered[asked].addnext(answer)
            continue
        if asked in shown:
            is_missing = _ends_bare(asked, opening, shown, questions)
        else:
            is_missing = asked not in hidden and not _is_given(opening, shown) and not _is_given(opening, hidden)
        if opening and is_missing:
            region.extend([new_element("h2", question), answer])
    return max(0, len(pairs) - MAX_QUESTIONS)


def headings_without_text(region: HtmlElement) -> list[HtmlElement]:
    """Those that the next heading of their level, or the end, follows at once."""
    found = []
    waiting = None
    for heading in _headings_and_texts(region):
        if heading is not None and waiting is not None and heading.tag <= waiting.tag:
            found.append(waiting)
        waiting = heading
    return found if waiting is None else [*found, waiting]


def _headings_and_texts(box: HtmlElement) -> Iterator[HtmlElement | None]:
    """Each heading in order, with None wherever there is text."""
    if (box.text or "").strip():
        yield None
    for child in box:
        if child.tag in HEADINGS:
            yield child
        else:
            yield from _headings_and_texts(child)
        if (child.tail or "").strip():
            yield None


def _is_given(opening: str, text: str) -> bool:
    return len(opening) > 15 and opening in text  # a bare "yes" may answer another question


def _ends_bare(asked: str, opening: str, shown: str, questions: tuple[str, ...]) -> bool:
    """Whether the question is shown in a list of questions, with no answer."""
    end = shown.rindex(asked) + len(asked)
    follows_one = shown.endswith(questions, 0, end - len(asked))
    return end == len(shown) or shown.startswith(questions, end) or (follows_one and opening not in shown)


def _questions(things: list[Thing]) -> Iterator[tuple[str, str]]:
    by_id = {line_of(thing, "@id"): thing for thing in things if len(thing) > 1}
    for page in things:
        if "FAQPage" in types_of(page):
            for entry in each_thing(page.get("mainEntity")):
                question = entry if "name" in entry else by_id.get(line_of(entry, "@id"), entry)
                accepted = each_thing(question.get("acceptedAnswer"))
                answers = [text for each in accepted for text in texts_of(each, "text")]
                if answers and letters_of(name := line_of(question, "name")):
                    yield name, answers[0]


def _parsed(markup: str) -> HtmlElement:
    tree = parse_fragment(unescape(markup) if _ESCAPED_TAG.search(markup) else markup)
    rewrite_as_seen(tree)
    answer = tree.find("body")
    answer.tag = "div"
    return answer
