"""Which glyphs a reader sees, judged by a picture of the page.

One test thus covers text that is white on white, transparent, covered, clipped, in a hidden layer or off the page.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import pypdfium2
from PIL import Image, ImageStat

from ..values import Box, Glyph
from .drawing import Drawing

PIXELS_PER_POINT = 1.5
MAX_SIDE_PIXELS = 3000
CONTRAST = 12  # of 255
SMALLEST_POINTS = 2


class Picture:
    def __init__(self, page: pypdfium2.PdfPage, turn: int) -> None:
        self._scale = min(PIXELS_PER_POINT, MAX_SIDE_PIXELS / max(page.get_size()))
        # Without annotations, a highlight or a link's border cannot pass for ink.
        bitmap = page.render(self._scale, turn, may_draw_forms=False, draw_annots=False, grayscale=True)
        self._image: Image.Image = bitmap.to_pil().convert("L")
        page.close()

    def is_blank(self) -> bool:
        return _is_flat(self._image)

    def seen(self, drawing: Drawing) -> list[Glyph]:
        glyphs = drawing.glyphs
        # Unpainted text is an OCR layer only where it is most of the page's text.
        is_scan = 2 * sum(glyph.ink.painted for glyph in glyphs) < len(glyphs)
        scans = drawing.images if is_scan else []
        words = [word for word in _words(glyphs) if self._shows(word, scans)]
        replaced = _replaced(words, drawing.covers)
        return [glyph for word in words if word[0].order not in replaced for glyph in word]

    def _shows(self, word: list[Glyph], scans: list[Box]) -> bool:
        first, ink = word[0], word[0].ink
        left, right = min(glyph.left for glyph in word), max(glyph.right for glyph in word)
        if first.text == " " or right - left < 0.05 * first.size:  # a space or a point has no ink of its own
            return True
        has_letters = any(glyph.text.isalnum() for glyph in word)
        above, below = (0.6, 0) if has_letters else (0.9, 0.3)
        area = self._crop(Box(left, first.baseline - above * first.size, right, first.baseline + below * first.size))
        if area is None or first.size < SMALLEST_POINTS:
            return False
        if not ink.painted:
            return any(scan.holds(*first.middle) for scan in scans)
        if _is_flat(area):
            # This machine may lack the font, and so have drawn nothing where a reader's draws letters.
            may_be_undrawn = not ink.font_is_embedded and not all(glyph.text.isascii() for glyph in word)
            return may_be_undrawn and abs((ink.lightness or 0) - ImageStat.Stat(area).mean[0]) > CONTRAST
        if ink.lightness is not None and ink.lightness > 255 - CONTRAST:  # white, perhaps across other text
            around = self._crop(Box(left, first.baseline - first.size, right, first.baseline + 0.3 * first.size))
            return ImageStat.Stat(around or area).median[0] < 255 - CONTRAST
        return True

    def _crop(self, box: Box) -> Image.Image | None:
        left, top, right, bottom = (side * self._scale for side in box)
        left, top = max(0, round(left)), max(0, round(top))
        right = min(self._image.width, max(math.floor(right), left + 2) if right > 0 else 0)
        bottom = min(self._image.height, max(math.floor(bottom), top + 2) if bottom > 0 else 0)
        return self._image.crop((left, top, right, bottom)) if left < right and top < bottom else None


def _replaced(words: list[list[Glyph]], covers: list[tuple[int, Box]]) -> set[int]:
    """The first glyphs of words that were painted over and written on, as a price is corrected. Their place has ink."""
    replaced = set()
    placed = sorted((word for word in words if word[0].text != " "), key=lambda word: word[0].middle[1])
    heights = [word[0].middle[1] for word in placed]
    for drawn_before, cover in covers:
        level = placed[bisect_left(heights, cover.top) : bisect_right(heights, cover.bottom)]
        inside = [word for word in level if cover.holds(*word[0].middle) and cover.holds(*word[-1].middle)]
        newer = [glyph for word in inside for glyph in word if glyph.order >= drawn_before]
        for word in (word for word in inside if word[-1].order < drawn_before):
            if any(_overlap(old, new) for old in word for new in newer):
                replaced.add(word[0].order)
    return replaced


def _overlap(old: Glyph, new: Glyph) -> bool:
    return old.left < new.middle[0] < old.right and abs(old.baseline - new.baseline) < 0.7 * max(old.size, new.size)


def _is_flat(area: Image.Image) -> bool:
    darkest, lightest = area.getextrema()
    return bool(lightest - darkest < CONTRAST)  # type: ignore[operator]  # a grey image has one band


def _words(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """Glyphs that were drawn one after another, side by side and alike."""
    word: list[Glyph] = []
    for glyph in glyphs:
        if word and not _continues(word[-1], glyph):
            yield word
            word = []
        word.append(glyph)
    if word:
        yield word


def _continues(last: Glyph, glyph: Glyph) -> bool:
    gap = max(glyph.left - last.right, last.left - glyph.right)
    is_alike = (last.ink, last.baseline, last.size) == (glyph.ink, glyph.baseline, glyph.size)
    return is_alike and gap < 0.2 * glyph.size and " " not in (last.text, glyph.text)
