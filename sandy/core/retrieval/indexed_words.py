"""An article's words as the index keeps them, so that a close call is settled without reading the article again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from .aids import Aids
from .article_pieces import Document, searchable_words
from .word_runs import Run, searchable


@dataclass(frozen=True, kw_only=True)
class IndexedWords:
    title: Run
    about: Run  # the summary, and the aids' loose words
    asks: Sequence[Run]  # questions that it answers: the editors' phrasings, and the aids'
    passages: Sequence[Run]  # each under its heading
    headings: Sequence[Run] = ()

    @classmethod
    def of(cls, title: str, summary: str, body: Document, phrasings: Sequence[str], aids: Aids) -> "IndexedWords":
        return cls(
            title=searchable_words(title),
            about=searchable_words("\n".join([summary, *aids.words])),
            asks=[searchable_words(ask) for ask in (*phrasings, *aids.all_asks)],
            passages=[body.words((*body.pieces[passage.start].headings[-1:], *passage)) for passage in body.passages],
            headings=[piece.words for piece in body.pieces if piece.kind == "heading"],
        )

    @cached_property
    def every_word(self) -> frozenset[str]:
        return frozenset(chain(self.title, *self.passages, *self.asks))

    def dump(self) -> bytes:
        groups = ([self.title], [self.about], self.asks, self.passages, self.headings)
        return "\f".join("\n".join(map(" ".join, runs)) for runs in groups).encode()

    @classmethod
    def load(cls, stored: bytes) -> "IndexedWords":
        title, about, asks, passages, headings = stored.decode().split("\f")
        return cls(
            title=title.split(),
            about=about.split(),
            asks=_runs(asks),
            passages=searchable(_runs(passages)),
            headings=_runs(headings),
        )


def _runs(lines: str) -> list[Run]:
    return [line.split() for line in lines.split("\n") if line]
