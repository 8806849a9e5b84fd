"""How well each part of an article matches a question."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .article_outline import Outline
from .article_parts import Part
from .article_pieces import searchable_words
from .bm25 import Matcher
from .search_terms import Terms
from .section_names import plain_heading

SECTION_SHARE = 0.4
NEIGHBOUR_SHARE = 0.15
WHOLE_PART_SHARE = 0.5  # each of these three beside a part's best passage
HEADING_SHARE = 0.2
AIDS_SHARE = 0.6
OPENING_BONUS = 0.2

SectionAids = Mapping[str, Sequence[str]]  # visitors' questions, by the heading that answers them


@dataclass(frozen=True, kw_only=True)
class Scores:
    parts: list[float]  # in the scorer's order
    passages: list[float]  # in the document's


class PartScorer:
    """Works out beforehand all that no question changes, which in a long article is most of the work."""

    def __init__(self, outline: Outline, parts: Sequence[Part]) -> None:
        self.outline, self.parts = outline, parts
        document, section_of = outline.document, outline.section_of
        self._part_runs = document.searchable(document.words({*part.context, *part.span}) for part in parts)
        self._heading_runs = document.searchable(document.words(section.headings) for section in outline.sections)
        self._passages_of_parts = [self.passages_of(part) for part in parts]
        self._sections_of_parts = [slice(section_of[part.span[0]], section_of[part.span[-1]] + 1) for part in parts]
        self._opening = [at for at, part in enumerate(parts) if part.span.start in outline.opening]
        paths = [document.pieces[passage.start].headings for passage in document.passages]
        texts = {path: document.words(path) for path in paths}
        for path, passage in zip(paths, document.passages, strict=True):
            texts[path] += document.words(passage)
        numbers = {path: number for number, path in enumerate(texts)}
        self._text_runs = document.searchable(texts.values())
        self._text_of_passage = [numbers[path] for path in paths]

    def passages_of(self, part: Part) -> slice:
        """Those of the document's passages that share a piece with it."""
        passages = self.outline.document.passages
        first = bisect_right(passages, part.span.start, key=lambda passage: passage.stop)
        return slice(first, bisect_left(passages, part.span.stop, key=lambda passage: passage.start))

    def scores(self, terms: Terms, aids: SectionAids) -> Scores:
        """A part's best passage, with shares of how it matches as a whole, by its headings, and by its search aids."""
        matcher = Matcher(terms)
        passages = self._score_passages(matcher)
        measures = [
            (1, _best_of_each(passages, self._passages_of_parts)),
            (WHOLE_PART_SHARE, matcher.bm25(self._part_runs, b=0.75)),
            (HEADING_SHARE, _best_of_each(matcher.bm25(self._heading_runs), self._sections_of_parts)),
        ]
        if aids:
            measures.append((AIDS_SHARE, _best_of_each(self._score_aids(matcher, aids), self._sections_of_parts)))
        scores = [0.0] * len(self.parts)
        for share, values in measures:
            best = max(values, default=0) or 1
            scores = [score + share * value / best for score, value in zip(scores, values, strict=True)]
        bonus = OPENING_BONUS * max(scores, default=0)  # an opening often sums up the answer
        for at in self._opening:
            scores[at] += bonus
        return Scores(parts=scores, passages=passages)

    def _score_passages(self, matcher: Matcher) -> list[float]:
        """A passage's own match, with a share of its section's and its neighbours': an answer sits near its topic."""
        own, by_text = matcher.bm25(self.outline.document.passage_runs), matcher.bm25(self._text_runs)
        scale = max(own, default=0) / (max(by_text, default=0) or 1) or 1
        texts = self._text_of_passage
        neighbours = [0.0] * len(own)
        for at in range(1, len(own)):
            if texts[at - 1] == texts[at]:
                neighbours[at] = own[at - 1]
                neighbours[at - 1] = max(neighbours[at - 1], own[at])
        return [
            score + SECTION_SHARE * scale * by_text[text] + NEIGHBOUR_SHARE * neighbour
            for score, text, neighbour in zip(own, texts, neighbours, strict=True)
        ]

    def _score_aids(self, matcher: Matcher, aids: SectionAids) -> list[float]:
        """A section with no aids of its own takes those of the nearest heading above it."""
        runs = [searchable_words(" ".join(asks)) for asks in aids.values()]
        scores = dict(zip(map(plain_heading, aids), matcher.bm25(runs), strict=True))
        return [
            next((scores[heading] for heading in reversed(section.path) if heading in scores), 0)
            for section in self.outline.sections
        ]


def _best_of_each(scores: list[float], stretches: Sequence[slice]) -> list[float]:
    return [max(stretch) if stretch else 0 for stretch in map(scores.__getitem__, stretches)]
