"""Short verbatim quotes, for when no model can write an answer."""

import re
from collections.abc import Iterator
from heapq import nlargest

from .article_pieces import GAP, Document, parse
from .line_scores import WHOLE_CHARS, Sought, score_lines

MAX_EXCERPTS = 7
MAX_CANDIDATES = 30
GOOD_ENOUGH = 0.45  # of the best line's score
SHORT_LINE_WORDS = 15
BREVITY = 0.2
PIECES_THAT_FOLLOW = 12

# A lead-in, a question, or a bold line that serves as a heading. The answer is what follows it.
_ANNOUNCES = re.compile(r"[:?][*_]*$|^\*\*[^*]+\*\*$")


def quote(body: str, sought: Sought, budget: int) -> str:
    """The lines that match best, each with what it takes to understand it. The best comes first."""
    document = parse(body)
    scores = score_lines(document, sought)
    if not scores.lines:
        return ""
    places = range(len(scores.lines))
    leading = max(places, key=scores.to_lead.__getitem__)
    best, bar = scores.lines[leading], GOOD_ENOUGH * scores.total[leading]
    ranked = nlargest(MAX_CANDIDATES, places, key=scores.total.__getitem__)
    good = {scores.lines[at]: scores.total[at] for at in ranked if scores.total[at] >= bar}
    # After the best, short lines go first: two of them are likelier to hold the answer than a long one.
    others = sorted(good, key=lambda line: -good[line] / max(len(document.words(line)), SHORT_LINE_WORDS) ** BREVITY)
    draft = _Draft(document, budget)
    if document.pieces[best.start].kind == "row" and not sought.codes.isdisjoint(document.words(best)):
        # The other rows are about other codes, and would bury this one.
        others = [line for line in others if document.pieces[line.start].block != document.pieces[best.start].block]
        if draft.add(document.with_needs(best), best):
            draft.lines.append(best)
    for line in (best, *others):
        if len(draft.lines) < MAX_EXCERPTS and line.start not in draft.pieces:
            draft.add_line(line)
    if (
        len(draft.lines) == 1 and document.pieces[best.start].kind != "row"
    ):  # a line alone often leaves its thought to the next
        draft.add(document.with_needs(_rest_of_section(document, draft.lines[0])[:1]), draft.lines[0])
    return draft.text


class _Draft:
    """A quote that grows while it fits."""

    def __init__(self, document: Document, budget: int) -> None:
        self.document, self.budget = document, budget
        self.lines: list[range] = []
        self.pieces: set[int] = set()
        self.text = ""

    def add_line(self, line: range) -> None:
        leader = self.lines[0] if self.lines else line
        if any(self.add(excerpt, leader) for excerpt in _excerpts(self.document, line, is_best=not self.lines)):
            self.lines.append(line)

    def add(self, pieces: set[int], leader: range) -> bool:
        text = _render(self.document, self.pieces | pieces, leader.start)
        if len(text) > self.budget:
            return False
        self.pieces |= pieces
        self.text = text
        return True


def _excerpts(document: Document, line: range, *, is_best: bool) -> Iterator[set[int]]:
    """Ways to quote a line, fullest first."""
    pieces, core = document.pieces, list(line)
    if _ANNOUNCES.search(document.render(line)):
        rest = _rest_of_section(document, line)
        if not (rest or is_best):
            return
        room = WHOLE_CHARS if is_best else WHOLE_CHARS // 3
        core += [other for other in rest if pieces[other].end - pieces[line[-1]].end <= room] or rest[:1]
    block_id = pieces[core[-1]].block
    block = document.blocks.get(block_id, [])
    if block and pieces[block[-1]].end - pieces[block[0]].start <= WHOLE_CHARS * (2 if is_best else 1):
        yield document.with_needs(block + core)
    yield document.with_needs(core)
    if is_best:
        yield document.with_needs(line)
        yield document.with_needs(line[:1])


def _rest_of_section(document: Document, line: range) -> range:
    following = range(line.stop, min(line.stop + PIECES_THAT_FOLLOW, len(document.pieces)))
    return range(line.stop, next((at for at in following if document.pieces[at].kind == "heading"), following.stop))


def _render(document: Document, chosen: set[int], leader: int) -> str:
    """The leader's stretch, and then the rest in order. A bold heading or a mark shows each jump."""
    stretches = sorted(_stretches(document, chosen), key=lambda stretch: leader not in stretch)
    parts: list[str] = []
    heading: tuple[int, ...] = ()
    for stretch in stretches:
        previous, heading = heading, document.pieces[stretch[0]].headings[-1:]
        if heading and heading != previous:
            parts.append(f"**{document.heading(heading[0]).strip('*')}**")
        elif parts:
            parts.append(GAP)
        parts.append(document.render(stretch))
    return "\n\n".join(parts)


def _stretches(document: Document, chosen: set[int]) -> list[list[int]]:
    """Pieces that must stay together and in order: neighbours, the rows of one table, a lead-in and its items."""
    stretches: list[list[int]] = []
    needed_from = {index: min(document.with_needs([index])) for index in chosen}
    for index in sorted(chosen):
        stretch = [index]
        block = document.pieces[index].block
        while stretches and (
            stretches[-1][-1] >= min(stretch[0] - 1, needed_from[index])
            or (block is not None and document.pieces[stretches[-1][-1]].block == block)
        ):
            stretch = stretches.pop() + stretch
        stretches.append(stretch)
    return stretches
