"""What earlier reads of an article gave, and which of its sections a model has yet to see."""

from collections.abc import Iterable

from .article_outline import Outline
from .article_parts import Part
from .section_names import listed

COMMON_LINE_CHARS = 100  # so short a text may have been shown from another section


def pieces_seen(outline: Outline, parts: Iterable[Part], already_shown: str) -> set[int]:
    """The pieces of those parts that earlier reads gave, with the headings that came with them."""
    document, seen = outline.document, set[int]()
    for part in parts:
        text = document.render(part.span)
        telling = [text] if len(text) > COMMON_LINE_CHARS else [text, *map(document.text, part.context)]
        if all(words in already_shown for words in telling):
            seen.update(part.span)
            seen.update(index for index in part.context if document.text(index) in already_shown)
    return seen


def unread_sections(
    outline: Outline, shown: set[int], scores: Iterable[tuple[Part, float]]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of the sections that are left out, and of those that are incomplete."""
    names = outline.names
    best = [0.0] * len(names)
    for part, score in scores:
        position = outline.section_of[part.span.start]
        if score > best[position]:
            best[position] = score
    left_out, incomplete = [], []
    for position, text in enumerate(outline.section_texts):
        if shown.isdisjoint(text):
            left_out.append(position)
        elif not shown.issuperset(text):
            incomplete.append(position)

    def named(positions: list[int]) -> tuple[str, ...]:
        their_best = [best[position] for position in positions]
        likeliest_first = sorted(range(len(positions)), key=their_best.__getitem__, reverse=True)
        return listed([names[position] for position in positions], likeliest_first)

    return named(left_out), named(incomplete)
