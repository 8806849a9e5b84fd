"""An article's sections, and how firmly each of its pieces holds on to the one before it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import pairwise, takewhile

from .article_pieces import MAX_PIECE_CHARS, Document, parse
from .section_names import Path, names_of, plain_heading

LEAD_IN_CHARS = 500  # a longer paragraph does more than introduce the list after it
FRAGMENT_CHARS = 100
LABEL_CHARS = 200
LEAST_ROWS = 3  # a label that stands this often names a column
MOST_CELLS = 4  # thoughts from a row's label to a column's
BOLD_LEVEL = 7  # below every real heading

_BOLD_LINE = re.compile(r"(\*\*|__)(?:(?!\1).){1,120}(?<![.!])\1:?")
_TYPED_BULLET = re.compile(r"(?:[•◦▪●·–✓✔]|\(?[א-י][.)]|\(\d{1,2}\)|\d{1,2}(?:\.\d{1,2})+\.?)\s")
_EXAMPLE_WORD = r"(?:ו?ל?דוגמ(?:ה|א|אות)|ו?למשל|להמחשה|examples?|for instance)\b"
_EXAMPLE = re.compile(rf"[\W\d_]*(?:(?:כך|הנה|להלן|עוד|for|an) )?{_EXAMPLE_WORD}", re.I)
_NAMES_EXAMPLE = re.compile(rf"\b{_EXAMPLE_WORD}", re.I)
_NOTE = re.compile(r"[\W_]*(?:הער(?:ה|ות)|שימו? לב|לתשומת|חשוב\b|מקרא|מקור:|טבלה|notes?\b|table \d)", re.I)
_FOOTNOTE = re.compile(r"\\\*|\*(?!\*)|\*\* |[_†¹²³]|\(\*|\[\^")


class Bond(IntEnum):
    """Text is cut at its weakest bonds first."""

    NONE = 0  # between paragraphs that stand alone
    THOUGHT = 1  # a list or table with its lead-in, its notes, and the list right after it
    ITEM = 2  # and two more for each level of nesting
    ROW = 100  # of a table, or a line of code
    LINE = 101
    SENTENCE = 102


@dataclass(frozen=True, kw_only=True)
class Section:
    """A heading and the text up to the next one. The opening has no heading."""

    span: range  # of pieces
    text: range  # the same, less the heading
    headings: tuple[int, ...]  # the pieces that head it, its own last
    path: Path
    is_bold: bool  # a bold line stands for its heading
    is_example: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class Outline:
    document: Document
    sections: tuple[Section, ...]
    section_of: tuple[int, ...]  # this and the next two have an entry for each piece
    shapes: tuple[str, ...]  # "list", "table", "code", or blank for prose and headings
    bonds: tuple[int, ...]

    @cached_property
    def opening(self) -> range:
        """The pieces before the second real section. An article with none has only its first section's."""
        ends = [section.span.start for section in self.sections[1:] if not section.is_bold]
        return range(ends[0] if ends else sum(len(section.span) for section in self.sections[:1]))

    @cached_property
    def names(self) -> list[str]:
        return names_of([section.path for section in self.sections])

    @cached_property
    def section_texts(self) -> list[Sequence[int]]:
        """Each section's pieces. What stands under a bold line is also the text of the real section around it."""
        sections, texts = self.sections, list[Sequence[int]]()
        for position, section in enumerate(sections):
            bold = takewhile(lambda under: sections[under].is_bold, self.with_subsections(position)[1:])
            texts.append([index for at in (position, *bold) for index in sections[at].text] or section.span)
        return texts

    def size(self, span: range) -> int:
        return self.document.pieces[span[-1]].end - self.document.pieces[span[0]].start if span else 0

    def split(self, span: range) -> tuple[int, list[range]]:
        """The weakest bond in a span of several pieces, and the span cut wherever that bond is."""
        weakest = min(self.bonds[index] for index in span[1:])
        edges = [span.start, *(index for index in span[1:] if self.bonds[index] == weakest), span.stop]
        return weakest, [range(*pair) for pair in pairwise(edges)]

    def opens_example(self, index: int) -> bool:
        text = self.document.text(index)
        return bool(_EXAMPLE.match(text) or (len(text) <= FRAGMENT_CHARS and _announces_example(text)))

    def with_subsections(self, position: int) -> range:
        """The positions of a section and of those under it."""
        top, stop = self.sections[position].headings, position + 1
        while top and stop < len(self.sections) and top[-1] in self.sections[stop].headings:
            stop += 1
        return range(position, stop)


@lru_cache(maxsize=32)
def outline_of(body: str, piece_chars: int = MAX_PIECE_CHARS) -> Outline:
    document = parse(body, piece_chars)
    shapes = tuple(_shapes(document))
    sections = tuple(_sections(document, shapes))
    return Outline(
        document=document,
        sections=sections,
        section_of=tuple(position for position, section in enumerate(sections) for _ in section.span),
        shapes=shapes,
        bonds=_with_rows_joined(document, shapes, sections, list(_bonds(document, shapes))),
    )


def _announces_example(text: str) -> bool:
    return text.rstrip("*_").endswith(":") and bool(_NAMES_EXAMPLE.search(text))


def _opens_line(document: Document, index: int) -> bool:
    return index in (0, len(document.pieces)) or "\n" in document.joint(index - 1, index)


def _shapes(document: Document) -> Iterator[str]:
    typed_item = False  # a list from a PDF or a word processor, which Markdown takes for prose
    for index, piece in enumerate(document.pieces):
        if _opens_line(document, index):
            typed_item = bool(_TYPED_BULLET.match(document.text(index).lstrip()))
        if piece.kind == "text":
            yield "list" if piece.items or typed_item else ""
        else:
            yield {"row": "table", "code": "code"}.get(piece.kind, "")


def _heading_level(document: Document, shapes: tuple[str, ...], index: int) -> int:
    piece, text = document.pieces[index], document.text(index)
    if piece.kind == "heading":
        return len(piece.headings) + 1
    alone = not shapes[index] and _opens_line(document, index) and _opens_line(document, index + 1)
    heads_text = index + 1 < len(document.pieces) and document.pieces[index + 1].kind != "heading"
    return BOLD_LEVEL if alone and heads_text and _BOLD_LINE.fullmatch(text) and not _NOTE.match(text) else 0


def _sections(document: Document, shapes: tuple[str, ...]) -> Iterator[Section]:
    levels = [_heading_level(document, shapes, index) for index in range(len(document.pieces))]
    starts = [index for index, level in enumerate(levels) if level or index == 0]
    headings: tuple[int, ...] = ()
    for start, stop in pairwise([*starts, len(levels)]):
        if levels[start]:
            headings = (*(above for above in headings if levels[above] < levels[start]), start)
        path = tuple(plain_heading(document.heading(index)) for index in headings)
        yield Section(
            span=range(start, stop),
            text=range(start + bool(levels[start]), stop),
            headings=headings,
            path=path,
            is_bold=levels[start] == BOLD_LEVEL,
            is_example=any(map(_NAMES_EXAMPLE.search, path)),
        )


def _bonds(document: Document, shapes: tuple[str, ...]) -> Iterator[int]:
    sizes: Counter[int] = Counter()
    for piece in document.pieces:
        sizes[piece.outer] += piece.end - piece.start
    for index, piece in enumerate(document.pieces):
        before = document.pieces[index - 1]
        if index == 0:
            yield Bond.NONE
        elif not _opens_line(document, index):
            yield Bond.SENTENCE
        elif piece.kind in ("row", "code") and (piece.kind, piece.block) == (before.kind, before.block):
            yield Bond.ROW
        elif shapes[index] and shapes[index - 1]:
            yield _bond_in_list(document, shapes, index)
        elif _is_one_thought(document, shapes, index, sizes[before.outer]):
            yield Bond.THOUGHT
        else:
            yield Bond.NONE if _follows_blank_line(document, index) or shapes[index - 1] else Bond.LINE


def _with_rows_joined(
    document: Document, shapes: tuple[str, ...], sections: tuple[Section, ...], bonds: list[int]
) -> tuple[int, ...]:
    """A table that lost its grid may repeat a column's label in every row. That cell belongs with its row's label."""
    for section in sections:
        starts = [index for index in section.text if index == section.text.start or bonds[index] == Bond.NONE]
        labels = [_label(document, shapes, index) for index in starts]
        times = Counter(labels)
        for at, label in enumerate(labels):
            if not label or times[label] < LEAST_ROWS:
                continue
            for earlier in reversed(range(max(at - MOST_CELLS, 0), at)):
                if labels[earlier] == label:
                    break
                if labels[earlier] and times[labels[earlier]] < LEAST_ROWS:
                    for index in starts[earlier + 1 : at + 1]:
                        bonds[index] = Bond.THOUGHT
                    break
    return tuple(bonds)


def _label(document: Document, shapes: tuple[str, ...], index: int) -> str:
    """The piece's text, if it is a short line of its own and not a statement."""
    text = document.text(index)
    alone = not shapes[index] and _opens_line(document, index + 1)
    return text if alone and len(text) <= LABEL_CHARS and not text.rstrip("*_").endswith((".", "!")) else ""


def _follows_blank_line(document: Document, index: int) -> bool:
    return document.pieces[index].outer != document.pieces[index - 1].outer or (
        document.joint(index - 1, index).count("\n") > 1
    )


def _bond_in_list(document: Document, shapes: tuple[str, ...], index: int) -> int:
    before, piece = document.pieces[index - 1 : index + 1]
    if piece.outer != before.outer and (piece.items or shapes[index] != "list"):
        return Bond.THOUGHT
    shared = sum(mine == theirs for mine, theirs in zip(piece.items, before.items, strict=False))
    return Bond.ITEM + 2 * shared + (not _follows_blank_line(document, index))


def _is_one_thought(document: Document, shapes: tuple[str, ...], index: int, paragraph_chars: int) -> bool:
    """Whether a line belongs with the one before it, where at least one of them is prose."""
    before, text = document.text(index - 1).rstrip("*_"), document.text(index)
    if shapes[index - 1]:
        return before.endswith(":") or bool(_NOTE.match(text) or _FOOTNOTE.match(text))
    if shapes[index]:
        return before.endswith(":") or paragraph_chars <= LEAD_IN_CHARS or not _follows_blank_line(document, index)
    # A fragment is a label, a question over its answer, or a cell of a table that lost its grid.
    is_fragment = paragraph_chars <= FRAGMENT_CHARS and not before.endswith((".", "!"))
    return _follows_blank_line(document, index) and (before.endswith(":") or is_fragment)
