"""The sections of a long article that a model is shown."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter

from .article_outline import Outline, outline_of
from .article_parts import Cutter, Part
from .article_pieces import MAX_PIECE_CHARS
from .part_scores import PartScorer, Scores, SectionAids
from .search_terms import Terms
from .section_names import PATH_MARK, sections_called
from .selection import MarkedSelection
from .selection import Selection as Selection
from .unread_sections import pieces_seen, unread_sections

BEARING = 0.2  # of the best score; below it a part is not worth its tokens
SMALL_READ = 4000  # characters; up to here any match is worth them
CLOSE_BEHIND = 0.6  # of the best score; such a paragraph gives its best sentences if it does not fit
SHORT_START = 0.2  # of the budget
REPEATED_START = 0.02  # likewise, for a start that an earlier read gave
MIN_PIECE_CHARS = 40


@dataclass(frozen=True, kw_only=True)
class ScoredPassage:
    """A section, or one part of a section that is too large to go as one."""

    text: str
    heading: str
    score: float
    chosen: bool
    in_part: bool = False  # not chosen, but some of its sentences are shown


@dataclass(frozen=True, kw_only=True)
class Slice:
    text: str
    left_out: tuple[str, ...]  # the sections of which nothing is shown, now or earlier
    incomplete: tuple[str, ...]  # and those shown in part
    passages: tuple[ScoredPassage, ...]


def slice_article(
    body: str,
    terms: Terms,
    budget: int,
    already_shown: str = "",
    section: str = "",
    aids: SectionAids | None = None,
    *,
    with_passages: bool = True,
) -> Slice:
    """With `section`, only the sections of that name and those under them. Raises NoSuchSection."""
    cutter, whole = _cut(body, budget)
    outline, scorer = cutter.outline, whole
    if section:
        scorer = PartScorer(outline, [part for span in _asked_for(outline, section) for part in cutter.parts(span)])
    scores = scorer.scores(terms, aids or {})
    seen = pieces_seen(outline, {*whole.parts, *scorer.parts}, already_shown) if already_shown else set()
    if not section and len(outline.document.body) <= budget:
        text, shown = outline.document.body, set(range(len(outline.document.pieces)))
    else:
        selection = _choose(cutter, scorer, scores, seen, asked_for=bool(section))
        text, shown = selection.text, set(selection.pieces)
    scored = list(zip(scorer.parts, scores.parts, strict=True))
    left_out, incomplete = unread_sections(outline, shown | seen, scored)
    passages = tuple(_passage(outline, part, score, shown) for part, score in scored) if with_passages else ()
    return Slice(text=text, left_out=left_out, incomplete=incomplete, passages=passages)


@lru_cache(maxsize=32)
def _cut(body: str, budget: int) -> tuple[Cutter, PartScorer]:
    outline = outline_of(body, min(MAX_PIECE_CHARS, max(budget // 4, MIN_PIECE_CHARS)))
    cutter = Cutter(outline, budget)
    return cutter, PartScorer(outline, list(cutter.parts(range(len(outline.sections)))))


def _asked_for(outline: Outline, name: str) -> list[range]:
    spans: list[range] = []
    for position in sections_called(name, [section.path for section in outline.sections]):
        if not (spans and position in spans[-1]):
            spans.append(outline.with_subsections(position))
    return spans


def _choose(cutter: Cutter, scorer: PartScorer, scores: Scores, seen: set[int], *, asked_for: bool) -> MarkedSelection:
    """Parts by their score, for as long as they bear on the question. Those that were seen go only if all were."""
    outline, parts = cutter.outline, scorer.parts
    selection = MarkedSelection(outline, cutter.budget)
    if asked_for and selection.add(index for part in parts for index in cutter.pieces(part)):
        return selection

    def add(part: Part) -> bool:
        return outline.size(part.span) <= selection.room and selection.add(cutter.pieces(part))

    def add_best_excerpt(part: Part) -> bool:
        excerpts = cutter.excerpts(part)[::-1]  # of equals, the last
        return bool(excerpts) and add(max(excerpts, key=best_passage))

    def best_passage(part: Part) -> float:
        return max(scores.passages[scorer.passages_of(part)], default=0)

    scored = list(zip(parts, scores.parts, strict=True))
    unseen = [(part, score) for part, score in scored if not seen.issuperset(part.span)] if seen else scored
    ranked = sorted(unseen or scored, key=itemgetter(1), reverse=True)
    best = ranked[0][1] if ranked else 0
    begun = set()
    for part, score in ranked:
        is_small = cutter.budget - selection.room < SMALL_READ and score > 0
        if not (asked_for or is_small) and score < BEARING * best:
            break
        is_close = best and score >= CLOSE_BEHIND * best
        if add(part) or (is_close and add_best_excerpt(part)):
            begun.add(outline.section_of[part.span.start])
            for position in (0, *(outline.section_of[index] for index in part.context)):
                if start := _short_start(cutter, parts, position, seen):
                    add(start)
    for part, _ in ranked:  # spare room goes to the opening, and completes the sections that were cut
        if part is parts[0] or outline.section_of[part.span.start] in begun:
            add(part)
    return selection


def _short_start(cutter: Cutter, parts: Sequence[Part], position: int, seen: set[int]) -> Part | None:
    """A section's first part, if it is short. It often says whom the rest, and the subsections, apply to."""
    span = cutter.outline.sections[position].span
    at = bisect_left(parts, span.start, key=lambda part: part.span.start)
    if at == len(parts) or parts[at].span.start not in span:
        return None
    share = REPEATED_START if seen.issuperset(parts[at].span) else SHORT_START
    return parts[at] if cutter.outline.size(parts[at].span) <= share * cutter.budget else None


def _passage(outline: Outline, part: Part, score: float, shown: set[int]) -> ScoredPassage:
    section = outline.sections[outline.section_of[part.span.start]]
    text = [index for index in part.span if index not in section.headings]
    chosen = shown.issuperset(part.span)
    return ScoredPassage(
        text=outline.document.render(text),
        heading=PATH_MARK.join(section.path),
        score=score,
        chosen=chosen,
        in_part=not chosen and not shown.isdisjoint(text),
    )
