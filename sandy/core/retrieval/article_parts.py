"""An article cut into parts that a read shows whole or not at all: sections, and the thoughts of a large section."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from .article_outline import Bond, Outline
from .article_pieces import PASSAGE_CHARS
from .selection import MarkedSelection

SHARE = 0.4  # of the budget; a larger section or paragraph may be cut
PARTS_KEPT = 2_000


@dataclass(frozen=True, kw_only=True)
class Part:
    span: range  # of pieces
    context: tuple[int, ...] = ()  # the pieces that introduce it: headings and lead-ins
    rule: range = range(0)  # what it is an example of


class Cutter:
    """Cuts as little as the budget allows."""

    def __init__(self, outline: Outline, budget: int) -> None:
        self.outline, self.budget = outline, budget
        self.pieces = lru_cache(maxsize=PARTS_KEPT)(self._pieces)

    def parts(self, positions: range) -> Iterator[Part]:
        """The parts of the sections at these positions, in order."""
        sections, position = self.outline.sections, positions.start
        while position < positions.stop:
            section, stop = sections[position], position + 1
            while not section.is_bold and stop < positions.stop and sections[stop].is_bold:
                stop += 1
            span = range(section.span.start, sections[stop - 1].span.stop)
            if not self._within(span, SHARE):
                span, stop = section.span, position + 1
            whole = Part(span=span, context=section.headings, rule=self._rule_of_section(position))
            if not section.text or (self._within(span, SHARE) and self._fits(self._bare(whole))):
                yield whole
            else:
                yield from self._cut(replace(whole, span=range(section.text.start, span.stop)))
            position = stop

    def _pieces(self, part: Part) -> frozenset[int]:
        """All that is shown for a part. What goes with it is given up only if no read could hold them together."""
        with_rule = self._bare(part) | self._bare(self._rule(part)) if part.rule else self._bare(part)
        nearest_heading = self.outline.sections[self.outline.section_of[part.span.start]].headings[-1:]
        ways = (
            with_rule,
            self._bare(part),
            self.outline.document.with_needs(part.span),
            {*part.span, *nearest_heading},
        )
        return frozenset(next(filter(self._fits, ways), part.span))

    def excerpts(self, part: Part) -> list[Part]:
        """Runs of sentences, if the part is a plain paragraph of a section that may be cut."""
        section = self.outline.sections[self.outline.section_of[part.span.start]]
        if len(part.span) == 1 or self._within(section.span, SHARE) or self._has_shape(part):
            return []
        weakest, spans = self.outline.split(part.span)
        return list(self._split(part, weakest, spans)) if weakest >= Bond.LINE else []

    def _has_shape(self, part: Part) -> bool:
        return any(self.outline.shapes[index] for index in part.span)

    def _bare(self, part: Part) -> set[int]:
        return self.outline.document.with_needs((*part.span, *part.context))

    def _rule(self, part: Part) -> Part:
        section = self.outline.sections[self.outline.section_of[part.rule.start]]
        return Part(span=part.rule, context=section.headings)

    def _fits(self, pieces: set[int]) -> bool:
        return MarkedSelection(self.outline, self.budget).add(pieces)

    def _within(self, span: range, share: float) -> bool:
        return self.outline.size(span) <= share * self.budget

    def _rule_of_section(self, position: int) -> range:
        """For a section of examples: the section before them or, of a large one, its last thought."""
        sections = self.outline.sections
        if not sections[position].is_example:
            return range(0)
        for earlier in range(position - 1, -1, -1):
            if (text := sections[earlier].text) and not sections[earlier].is_example:
                if len(text) == 1 or self._within(text, SHARE):
                    return text
                weakest, thoughts = self.outline.split(text)
                rules = [thought for thought in thoughts if not self.outline.opens_example(thought.start)]
                return rules[-1] if rules and weakest == Bond.NONE else text
        return range(0)

    def _cut(self, part: Part) -> Iterator[Part]:
        if len(part.span) == 1:
            yield part
            return
        weakest, spans = self.outline.split(part.span)
        if weakest != Bond.NONE and self._stays_whole(part, weakest):
            yield part
            return
        for smaller in self._split(part, weakest, spans):
            yield from [smaller] if self._is_run(smaller) else self._cut(smaller)

    def _split(self, part: Part, weakest: int, spans: list[range]) -> Iterator[Part]:
        rule, in_example = range(0), False
        for span in self._in_runs(spans) if weakest >= Bond.ITEM else spans:
            # Within a paragraph, an example goes on to its end.
            in_example = self.outline.opens_example(span.start) or (in_example and weakest >= Bond.LINE)
            yield Part(
                span=span,
                context=(*part.context, *self._lead_in(span)),
                rule=rule if in_example and rule else part.rule,
            )
            rule = rule if in_example else span

    def _is_run(self, part: Part) -> bool:
        return self.outline.size(part.span) <= self._run_chars and self._fits(self._bare(part))

    def _stays_whole(self, part: Part, weakest: int) -> bool:
        is_paragraph = weakest > Bond.THOUGHT and not self._has_shape(part)
        if not self._within(part.span, SHARE if is_paragraph else 1):
            return False
        # A whole list matters more than the headings above it.
        is_one_block = weakest > Bond.THOUGHT and not is_paragraph
        return self._fits(set(part.span) if is_one_block else self._bare(part))

    @property
    def _run_chars(self) -> float:
        return min(PASSAGE_CHARS, self.budget / 3)

    def _in_runs(self, spans: list[range]) -> list[range]:
        """Short rows, items and sentences go a few at a time, or a read would be more gaps than text."""
        runs = spans[:1]
        for span in spans[1:]:
            joined = range(runs[-1].start, span.stop)
            if self.outline.size(joined) <= self._run_chars:
                runs[-1] = joined
            else:
                runs.append(span)
        return runs if len(runs) > 1 else spans

    def _lead_in(self, span: range) -> tuple[int, ...]:
        """The sentence before a list, table or code block."""
        shapes, before = self.outline.shapes, span.start - 1
        in_section = before in self.outline.sections[self.outline.section_of[span.start]].text
        return (before,) if in_section and shapes[span.start] and not shapes[before] else ()
