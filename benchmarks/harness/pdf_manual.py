"""A long Hebrew PDF."""

import textwrap
from collections.abc import Iterable

from tests.support import pdfs


def manual_of(articles: Iterable[dict[str, str]]) -> bytes:
    return pdfs.pdf(*(_page(number, article) for number, article in enumerate(articles, 1)))


def _page(number: int, article: dict[str, str]) -> list[str]:
    """An article's sections, a small ruled table, a running header and a page number."""
    page, y = [pdfs.hebrew("מדריך למשתמש", 30), pdfs.english(str(number), 780)], 120
    for block in article["body"].split("\n\n"):
        size = 14 if block.startswith("## ") else 10
        for line in textwrap.wrap(block.removeprefix("## "), 98):
            page.append(pdfs.hebrew(line, y, size=size))
            y += 13
        y += 14
    for word in article["title"].split():
        page += [f"{x} {pdfs.HEIGHT - y - 6} 150 20 re S" for x in (250, 400)]
        page += [pdfs.hebrew(word, y, 545), pdfs.hebrew(f"{number} ₪", y, 395)]
        y += 20
    return page
