"""Marks the glyphs that are linked or struck out."""

from bisect import bisect_left, bisect_right

from ..values import Box, Glyph
from .annotations import Annotations

STRIKE_HEIGHTS = (0.15, 0.5)  # above the baseline, in ems


def apply_styles(glyphs: list[Glyph], annotations: Annotations, rules: list[Box]) -> None:
    by_height = sorted(glyphs, key=lambda glyph: glyph.middle[1])
    heights = [glyph.middle[1] for glyph in by_height]
    reach = 0.2 * max((glyph.size for glyph in glyphs), default=0)

    def inside(box: Box) -> list[Glyph]:
        level = by_height[bisect_left(heights, box.top) : bisect_right(heights, box.bottom)]
        return [glyph for glyph in level if box.holds(*glyph.middle)]

    for box, url in annotations.links:
        for glyph in inside(box):
            glyph.style = glyph.style._replace(link=url)
    struck = [glyph for box in annotations.struck for glyph in inside(box)]
    for rule in rules:
        if rule.right - rule.left > rule.bottom - rule.top:
            struck += _struck_by(rule, inside(rule._replace(top=rule.top - reach, bottom=rule.bottom + reach)))
    for glyph in struck:
        glyph.style = glyph.style._replace(struck=True)


def _struck_by(rule: Box, near: list[Glyph]) -> list[Glyph]:
    y, (low, high) = (rule.top + rule.bottom) / 2, STRIKE_HEIGHTS
    crossed = [glyph for glyph in near if low * glyph.size < glyph.baseline - y < high * glyph.size]
    if not crossed:
        return []
    # A line that runs on past the words is a part of the design.
    overhang = max(min(each.left for each in crossed) - rule.left, rule.right - max(each.right for each in crossed))
    return crossed if overhang < crossed[0].size else []
