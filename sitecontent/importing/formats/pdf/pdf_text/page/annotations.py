"""The links and marks that lie over a page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import dict_value, list_value, num_value, resolve1

from ..values import Box

_SCHEMES = ("http://", "https://", "mailto:", "tel:")


@dataclass
class Annotations:
    links: list[tuple[Box, str]] = field(default_factory=list)
    struck: list[Box] = field(default_factory=list)
    hold_text: bool = False


def annotations_of(page: PDFPage, to_page: Callable[[Sequence[float]], Box]) -> Annotations:
    found = Annotations()
    for annotation in map(dict_value, list_value(page.annots or [])):
        kind = getattr(resolve1(annotation.get("Subtype")), "name", "")
        if kind == "Link" and (url := _url(annotation)):
            found.links += [(to_page(rect), url) for rect in _rects(annotation)]
        elif kind == "StrikeOut":
            found.struck += map(to_page, _rects(annotation))
        elif kind == "FreeText" or (kind == "Widget" and _is_filled(annotation)):
            found.hold_text = True
    return found


def _url(link: dict[str, Any]) -> str:
    target = resolve1(dict_value(link.get("A", {})).get("URI"))
    url = target.decode(errors="replace").strip() if isinstance(target, bytes) else ""
    return url if url.lower().startswith(_SCHEMES) else ""


def _is_filled(widget: dict[str, Any]) -> bool:
    value = resolve1(widget.get("V"))
    return isinstance(value, bytes) and bool(value.strip())


def _rects(annotation: dict[str, Any]) -> list[Sequence[float]]:
    """An annotation over several lines has four corners for each."""
    corners = [num_value(each) for each in list_value(annotation.get("QuadPoints", []))]
    quads = [corners[at : at + 8] for at in range(0, len(corners) - 7, 8)]
    rect = [num_value(each) for each in list_value(annotation.get("Rect", []))]
    if not quads and len(rect) == 4:
        return [rect]
    return [(min(quad[::2]), min(quad[1::2]), max(quad[::2]), max(quad[1::2])) for quad in quads]
