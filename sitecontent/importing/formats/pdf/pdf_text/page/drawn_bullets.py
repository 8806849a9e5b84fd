"""A browser draws a list's bullets as shapes, and not as characters."""

from dataclasses import replace

from ..values import PLAIN, Box, Glyph

MAX_DOTS = 200  # more is a pattern or a chart
REACH = 1.5  # ems


def drawn_bullets(dots: list[Box], glyphs: list[Glyph]) -> list[Glyph]:
    """A glyph for each dot that has text close by on one side alone."""
    bullets = []
    for dot in set(dots) if len(dots) <= MAX_DOTS else ():
        x, y = (dot.left + dot.right) / 2, (dot.top + dot.bottom) / 2
        level = (glyph for glyph in glyphs if 0.1 * glyph.size < glyph.baseline - y < 0.6 * glyph.size)
        near = [glyph for glyph in level if abs(glyph.middle[0] - x) < REACH * glyph.size and glyph.text != " "]
        if near and (all(glyph.left > dot.right for glyph in near) or all(glyph.right < dot.left for glyph in near)):
            bullets.append(replace(near[0], text="•", left=dot.left, right=dot.right, style=PLAIN))
    return bullets
