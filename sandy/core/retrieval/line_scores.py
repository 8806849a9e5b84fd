"""How likely each line of an article is to be the answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from .aids import Aids
from .article_pieces import Document, searchable_words
from .bm25 import Matcher
from .focus import agreement
from .search_terms import Terms, weighted_terms

WHOLE_CHARS = 450  # a line, list or table up to this long is quoted whole
TITLE_TERM_SHARE = 0.45  # the title's words chose the article, and the others choose the line

# Each is added to a line's own match, of which the best is 1.
PASSAGE_BONUS = 0.3
SECTION_BONUS = 0.15
HEADING_BONUS = 0.2
ASK_BONUS = 0.6
ARTICLE_ASK_SHARE = 0.7  # the article's own asks stand for its opening, which answers only some of them
OPENING_BONUS = 0.55  # help pages put what matters most first
SECTION_OPENING_BONUS = 0.15
FIGURE_BONUS = 0.3
POINTER_SHARE = 0.5

# A line that only sends the reader elsewhere repeats the question's words and answers nothing.
_POINTER = re.compile(
    r"^\W*(?:ל?מידע נוסף|לפרטים|להרחבה|לקריאה נוספת|ראו|see also|read more)\b|^\W*ל.{0,150}? (?:ראו|לחצו) ",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"\d(?<!^\d)|^\d(?![.)] )")  # any digit but a step's number


@dataclass(frozen=True, kw_only=True)
class Sought:
    """What is looked for in one article."""

    terms: Terms
    title: str = ""
    aids: Aids = field(default_factory=Aids)
    codes: frozenset[str] = frozenset()
    kind: str = ""  # of the question
    a_figure: bool = False
    follows_up: bool = False  # the visitor has already seen how the article opens


@dataclass(frozen=True, kw_only=True)
class LineScores:
    """Three lists of one length."""

    lines: Sequence[range]
    total: Sequence[float]  # the line's match, and a bonus for standing early in the article
    to_lead: Sequence[float]  # the opening is often worth adding, but what was asked about comes first


def score_lines(document: Document, sought: Sought) -> LineScores:
    in_title = weighted_terms(searchable_words(sought.title))
    matcher = Matcher(
        {term: weight * (TITLE_TERM_SHARE if term in in_title else 1) for term, weight in sought.terms.items()}
    )
    text = _lined(document)
    in_passage = _scaled(matcher.bm25(document.passage_runs))
    in_section = _section_scores(text, matcher, sought)
    own = _scaled(matcher.bm25(text.line_runs, b=0.6))
    opening_bonus = OPENING_BONUS / 4 if sought.follows_up else OPENING_BONUS
    total, to_lead = [], []
    for at, line in enumerate(text.lines):
        score = own[at] + PASSAGE_BONUS * in_passage[line.passage] + in_section[line.section]
        if line.opens_section:
            score += SECTION_OPENING_BONUS
        if sought.a_figure and line.has_a_figure:
            score += FIGURE_BONUS
        match, opening = line.share * score, line.share * opening_bonus / (1 + at / 8)
        total.append(match + opening)
        to_lead.append(match + opening / 3)
    return LineScores(lines=text.spans, total=total, to_lead=to_lead)


@dataclass(frozen=True, kw_only=True, slots=True)
class _Line:
    passage: int
    section: int
    opens_section: bool
    has_a_figure: bool
    share: float


class _LinedText:
    """What scoring an article's lines needs, and no question changes."""

    def __init__(self, document: Document) -> None:
        passage_of = {index: at for at, passage in enumerate(document.passages) for index in passage}
        self.spans = [span for span in _lines(document) if span.start in passage_of and document.words(span)]
        self.line_runs = document.searchable(map(document.words, self.spans))
        self.lines: list[_Line] = []
        self.paths: list[tuple[int, ...]] = []  # of headings, one for each section
        section_words: list[list[str]] = []
        for span, words in zip(self.spans, self.line_runs, strict=True):
            path, text = document.pieces[span.start].headings, document.render(span)
            if opens_section := self.paths[-1:] != [path]:
                self.paths.append(path)
                section_words.append(document.words(path))
            section_words[-1] += words
            self.lines.append(
                _Line(
                    passage=passage_of[span.start],
                    section=len(self.paths) - 1,
                    opens_section=opens_section,
                    has_a_figure=bool(_FIGURE.search(text)),
                    share=POINTER_SHARE if _POINTER.match(text) else 1,
                )
            )
        self.section_runs = document.searchable(section_words)
        self.heading_runs = document.searchable(document.words(path[-1:]) for path in self.paths)
        self.headings = {path: document.heading(path[-1]) for path in self.paths if path}


_lined = lru_cache(maxsize=32)(_LinedText)


def _lines(document: Document) -> Iterator[range]:
    """Runs of pieces that read as a unit: a short paragraph or list item, or one sentence of a long one."""
    first = 0
    for index, piece in enumerate(document.pieces):
        if index + 1 < len(document.pieces) and "\n" not in document.joint(index, index + 1):
            continue
        if piece.kind != "heading":
            if piece.end - document.pieces[first].start <= WHOLE_CHARS:
                yield range(first, index + 1)
            else:
                yield from (range(at, at + 1) for at in range(first, index + 1))
        first = index + 1


def _section_scores(text: _LinedText, matcher: Matcher, sought: Sought) -> list[float]:
    """The match of each section's text, of its heading, and of its best ask."""
    by_text = _scaled(matcher.bm25(text.section_runs))
    by_heading = _scaled(matcher.bm25(text.heading_runs))
    asks = [(path, ask) for path, heading in text.headings.items() for ask in sought.aids.sections.get(heading, ())]
    if asks:
        asks += [((), ask) for ask in sought.aids.asks]
    by_ask: dict[tuple[int, ...], float] = {}
    runs = [searchable_words(ask) for _, ask in asks]
    for (path, _), run, score in zip(asks, runs, _scaled(matcher.bm25(runs)), strict=True):
        share = agreement(sought.kind, run) * (1 if path else ARTICLE_ASK_SHARE)
        by_ask[path] = max(by_ask.get(path, 0), share * score)
    return [
        SECTION_BONUS * in_text + HEADING_BONUS * in_heading + ASK_BONUS * by_ask.get(path, 0)
        for path, in_text, in_heading in zip(text.paths, by_text, by_heading, strict=True)
    ]


def _scaled(scores: Sequence[float]) -> list[float]:
    best = max(scores, default=0) or 1
    return [score / best for score in scores]
