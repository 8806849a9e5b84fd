"""Where the pages of a PDF start in its Markdown. A mark is an empty link, so it shows nothing and parts no block."""

import re

Pages = tuple[tuple[int, str], ...]  # each page's number and text

_MARK = re.compile(r"(?<!\\)\[\]\(#page=(\d{1,5})\)")


def page_mark(number: int) -> str:
    return f"[](#page={number})"


def without_page_marks(markdown: str) -> str:
    return _MARK.sub("", markdown)


def marked_pages(markdown: str) -> Pages:
    """Empty where there are no marks."""
    _before, *parts = _MARK.split(markdown)
    return tuple(zip(map(int, parts[::2]), parts[1::2], strict=True))
