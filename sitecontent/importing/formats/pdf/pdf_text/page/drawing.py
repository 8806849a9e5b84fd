"""Records the glyphs, straight lines and pictures that a page draws."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from pdfminer.pdfcolor import PDFColorSpace
from pdfminer.pdfdevice import PDFTextDevice, PDFTextSeq
from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFGraphicState, PDFResourceManager, PDFTextState
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import PDFStream
from pdfminer.utils import Matrix, PathSegment, Point, apply_matrix_pt, apply_matrix_rect

from ..values import UNKNOWN, Box, Glyph
from .fonts import actual_text, em_of, ink_of, text_of

RULE_THICKNESS = 3
DOT_SIZES = (2, 7)
MAX_SKEW_DEGREES = 6


class Drawing(PDFTextDevice):
    ctm: Matrix

    def __init__(self, fonts: PDFResourceManager) -> None:
        super().__init__(fonts)
        self.glyphs: list[Glyph] = []  # the upright ones
        self.slanted: Counter[int] = Counter()  # the others, by their angle
        self.rules: list[Box] = []
        self.dots: list[Box] = []
        self.images: list[Box] = []
        self.covers: list[tuple[int, Box]] = []  # fills and pictures, each with the number of glyphs drawn before it
        self.text_objects = 0
        self.clip = Box(-math.inf, -math.inf, math.inf, math.inf)
        self.has_clipped_text = False
        self.is_transparent = False
        self._spans: list[tuple[int, str]] = []

    def turn_to_upright(self) -> int:
        """Degrees clockwise, for a page whose text mostly runs sideways."""
        angle = max((90, 180, 270), key=lambda each: self.slanted[each])
        return angle if self.slanted[angle] > len(self.glyphs) else 0

    def to_page(self, rect: Sequence[float]) -> Box:
        return self._box(self._page_matrix, rect)

    def clip_to(self, path: Sequence[PathSegment]) -> None:
        if points := [point for outline in self._outlines(path) for point in outline]:
            new, old = _around(points), self.clip
            self.clip = Box(*map(max, new[:2], old[:2]), *map(min, new[2:], old[2:]))

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        left, bottom, right, top = apply_matrix_rect(ctm, page.mediabox)
        self.page_size = (right - left, top - bottom)
        self._page_matrix = ctm

    def begin_tag(self, tag: object, props: Any = None) -> None:
        self._spans.append((len(self.glyphs), actual_text(props)))

    def end_tag(self) -> None:
        """A span may spell out glyphs that its font does not name."""
        start, text = self._spans.pop() if self._spans else (0, "")
        if text and any(glyph.text == UNKNOWN for glyph in self.glyphs[start:]):
            span = self.glyphs[start:]
            first = span[0]
            first.text, first.left, first.right = text, min(g.left for g in span), max(g.right for g in span)
            del self.glyphs[start + 1 :]

    def render_image(self, name: str, stream: PDFStream) -> None:
        self.images.append(self._box(self.ctm, (0, 0, 1, 1)))
        self.covers.append((len(self.glyphs), self.images[-1]))

    def paint_path(
        self, graphicstate: PDFGraphicState, stroke: bool, fill: bool, evenodd: bool, path: Sequence[PathSegment]
    ) -> None:
        for points in self._outlines(path):
            if len(points) > 3 and _is_dot(dot := _around(points)):
                self.dots.append(dot)
                continue
            boxes = map(_around, pairwise(points) if stroke else [points])
            self.rules += filter(_is_rule, boxes)
            if fill and self.glyphs and len(points) in (4, 5) and not _is_rule(area := _around(points)):
                self.covers.append((len(self.glyphs), area))

    def render_string(
        self, textstate: PDFTextState, seq: PDFTextSeq, ncs: PDFColorSpace, graphicstate: PDFGraphicState
    ) -> None:
        if textstate.font is None:
            return
        self._ink = ink_of(textstate.font, textstate.render, ncs, graphicstate.ncolor)
        if self.is_transparent and not textstate.render:
            self._ink = self._ink._replace(painted=False)
        self._em = em_of(textstate.font)
        super().render_string(textstate, seq, ncs, graphicstate)
        # pdfminer leaves out the spacing after a string's last character.
        x, y = textstate.linematrix
        textstate.linematrix = (x + textstate.charspace * textstate.scaling / 100, y)

    def render_char(
        self,
        matrix: Matrix,
        font: PDFFont,
        fontsize: float,
        scaling: float,
        rise: float,
        cid: int,
        ncs: PDFColorSpace,
        graphicstate: PDFGraphicState,
    ) -> float:
        advance = font.char_width(cid) * fontsize * scaling
        a, b, _c, d, x, y = matrix
        text = text_of(font, cid)
        # An OCR layer writes Hebrew with a mirrored matrix, which is still upright.
        if d * fontsize > 0 and abs(b) <= abs(a) * math.tan(math.radians(MAX_SKEW_DEGREES)):
            left, right = sorted((x, x + advance * a))
            baseline, size = self.page_size[1] - y - rise * d, d * fontsize * self._em
            glyph = Glyph(text, left, right, baseline, size, self._ink, len(self.glyphs), self.text_objects)
            if not _reaches(glyph, self.clip):
                self.has_clipped_text |= text.isalnum()
            elif text:
                self.glyphs.append(glyph)
        elif text.strip():
            self.slanted[round(math.degrees(math.atan2(b, a))) % 360] += 1
        return advance

    def _box(self, matrix: Matrix, rect: Sequence[float]) -> Box:
        left, bottom, right, top = apply_matrix_rect(matrix, (rect[0], rect[1], rect[2], rect[3]))
        return Box(left, self.page_size[1] - top, right, self.page_size[1] - bottom)

    def _outlines(self, path: Sequence[Any]) -> list[list[Point]]:
        outlines: list[list[Point]] = []
        for operator, *numbers in path:
            if numbers:
                x, y = apply_matrix_pt(self.ctm, (numbers[-2], numbers[-1]))
                if operator == "m" or not outlines:
                    outlines.append([])
                outlines[-1].append((x, self.page_size[1] - y))
            elif outlines:
                outlines[-1].append(outlines[-1][0])
        return outlines


def _around(points: Sequence[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _reaches(glyph: Glyph, clip: Box) -> bool:
    is_level = glyph.baseline > clip.top and glyph.baseline - 0.5 * glyph.size < clip.bottom
    return is_level and glyph.right >= clip.left and glyph.left <= clip.right


def _is_dot(box: Box) -> bool:
    shorter, longer = sorted((box.right - box.left, box.bottom - box.top))
    return 0.9 * longer < shorter and DOT_SIZES[0] < longer < DOT_SIZES[1]


def _is_rule(box: Box) -> bool:
    thickness, length = sorted((box.right - box.left, box.bottom - box.top))
    return thickness <= RULE_THICKNESS < length
