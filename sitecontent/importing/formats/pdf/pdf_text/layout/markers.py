"""The bullets and numbers that open the items of a list."""

import re
from dataclasses import replace

from ..scripts import RTL_MARK
from ..values import PLAIN, Item, Piece

BULLETS = "•◦▪▫■□●○‣⁃·∙◆❖➢➤►"
_LABEL = r"(?:\d{1,3}|[א-ת]|[יכ][א-ט]|ט[וז]|[a-zA-Z]|[ivx]{2,4})"
BULLET = re.compile(rf"[{BULLETS}] ?|[-–*o] ")
NUMBER = re.compile(rf"(?:{_LABEL} ?[.)]|\({_LABEL}\)|\d{{1,2}}(?:\.\d{{1,2}})+\.?) |\d{{1,3}}\.(?=[א-ת])")
_ALONE = re.compile(rf"[{BULLETS}o*–-]|[.()] ?{_LABEL}[()]?|{_LABEL}[.()]|\.\d+(?:\.\d+)+|\d+(?:\.\d+)+\.")
_CLAUSE = re.compile(r"\d{1,2}(?:\.\d{1,2})+")
MAX_TAB = 4  # ems


def with_markers_attached(row: list[Item], right_to_left: bool) -> list[Item]:
    """The tab after a marker would otherwise pass for a gap between columns."""
    joined: list[Item] = []
    for item in reversed(row) if right_to_left else row:
        last = joined[-1] if joined else None
        if isinstance(last, Piece) and isinstance(item, Piece) and _opens(last, item):
            joined[-1] = _joined(last, item, right_to_left)
        else:
            joined.append(item)
    return joined[::-1] if right_to_left else joined


def _opens(marker: Piece, text: Piece) -> bool:
    if max(marker.left - text.right, text.left - marker.right) > MAX_TAB * text.size:
        return False
    is_clause = _CLAUSE.fullmatch(marker.visual) and any(map(str.isalpha, text.visual))
    return bool(is_clause or _ALONE.fullmatch(marker.visual))


def _joined(marker: Piece, text: Piece, right_to_left: bool) -> Piece:
    left, right = (text, marker) if right_to_left else (marker, text)
    gap = f" {RTL_MARK}" if right_to_left else " "  # the number is no part of an English word beside it
    sides = [piece.styles or (PLAIN,) * len(piece.visual) for piece in (left, right)]
    styles = (*sides[0], *[PLAIN] * len(gap), *sides[1]) if left.styles or right.styles else ()
    visual = left.visual + gap + right.visual
    return replace(text, visual=visual, styles=styles, left=left.left, right=max(left.right, right.right))
