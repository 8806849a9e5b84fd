"""What a model is shown of an article when it writes the aids: all of it, or the opening of each section."""

import re
from dataclasses import dataclass

from sandy.core.retrieval.article_pieces import GAP, parse_once
from sandy.knowledge.values import Article, Redact

LONG_ARTICLE_CHARS = 4500  # a shorter one gets no questions by section
MAX_SHOWN_CHARS = 24_000
MAX_PARSED_CHARS = 500_000
MAX_SHOWN_SECTIONS = 80
MAX_ASKED_SECTIONS = 20
MIN_ASKED_SECTION_CHARS = 80
MAX_HEADING_CHARS = 200

_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]{1,2000}\)|https?://\S+")


@dataclass(frozen=True, kw_only=True)
class Excerpt:
    title: str
    text: str
    headings: dict[str, str]  # those to write questions for: as the model sees each, and as the article spells it


@dataclass(frozen=True, kw_only=True)
class _Section:
    heading: str  # empty for what stands before the first
    text: str  # its heading's line included


def excerpt(article: Article, redact: Redact) -> Excerpt:
    sections = _largest(_sections(article.body[:MAX_PARSED_CHARS]), MAX_SHOWN_SECTIONS)
    texts = {section: redact(_LINK_TARGET.sub("", section.text)).strip() for section in sections}
    share = _share([len(text) for text in texts.values()])
    askable = [
        section
        for section in sections
        if len(article.body) > LONG_ARTICLE_CHARS
        and section.heading
        and len(section.text) - len(section.heading) >= MIN_ASKED_SECTION_CHARS
    ]
    return Excerpt(
        title=redact(article.title)[:MAX_HEADING_CHARS],
        text="\n\n".join(text if len(text) <= share else f"{text[:share]} {GAP}" for text in texts.values()),
        headings={
            texts[section].split("\n")[0].strip("# \t")[:MAX_HEADING_CHARS]: section.heading
            for section in _largest(askable, MAX_ASKED_SECTIONS)
        },
    )


def _sections(body: str) -> list[_Section]:
    document = parse_once(body)
    heads = [(piece.start, document.heading(at)) for at, piece in enumerate(document.pieces) if piece.kind == "heading"]
    starts = [(0, ""), *heads]
    ends = [start for start, _ in heads] + [len(document.body)]
    return [
        _Section(heading=heading, text=document.body[start:end])
        for (start, heading), end in zip(starts, ends, strict=True)
        if start < end
    ]


def _largest(sections: list[_Section], count: int) -> list[_Section]:
    """In their own order."""
    by_size = sorted(range(len(sections)), key=lambda at: -len(sections[at].text))
    return [sections[at] for at in sorted(by_size[:count])]


def _share(lengths: list[int]) -> int:
    """The most characters that any one section may have. What the short ones leave goes to the long."""
    room = MAX_SHOWN_CHARS
    for at, length in enumerate(sorted(lengths)):
        if length > (even := room // (len(lengths) - at)):
            return even
        room -= length
    return MAX_SHOWN_CHARS
