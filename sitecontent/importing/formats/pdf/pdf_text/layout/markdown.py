"""Writes a document's blocks as Markdown, with a mark where each page starts."""

import re
from collections.abc import Iterable

from sandy_text.page_marks import page_mark

from .bidi import text_of
from .blocks import Block, Table
from .habits import Habits
from .inline import inline
from .markers import BULLET, NUMBER
from .paragraphs import Paragraph

HEADING_SIZE = 1.15  # times the body's
MAX_HEADING_CHARS = 160
MAX_BOLD_HEADING_CHARS = 80
_ORDERED = re.compile(r"(\d{1,3}) ?\.(?: |(?=[א-ת]))")
_SENTENCE_START = re.compile(r"(?<=[.!?] )")


def title_and_body(blocks: Iterable[Block], habits: Habits) -> tuple[str, str]:
    writer = _Writer(habits)
    for block in blocks:
        writer.add(block)
    return writer.finish()


class _Writer:
    def __init__(self, habits: Habits) -> None:
        self._habits = habits
        self._parts: list[str] = []
        self._headings: dict[int, tuple[float, str]] = {}  # the size and plain text, by the place among the parts
        self._page = 0
        self._indents: list[float] = []  # of the lists that are open

    def add(self, block: Block) -> None:
        if isinstance(block, Table):
            self._indents = []
            self._parts.append(self._table(block))
        elif self._is_heading(block):
            self._indents = []
            self._headings[len(self._parts)] = (round(block.size), text_of(block.text))
            self._parts.append(self._marked(block, 0))
            if len(self._parts) == 1:  # it may leave as the title, and its mark with it
                self._parts[0], self._page = inline(block.text), 0
        else:
            self._add_text(block)

    def finish(self) -> tuple[str, str]:
        """The title is the largest heading, if it is among the first blocks. It leaves the body only from its top."""
        largest = max(self._headings, key=lambda at: self._headings[at][0], default=None)
        title = self._headings[largest][1] if largest is not None and largest < 5 else ""
        if title and largest == 0 and len(self._parts) > 1:
            del self._headings[0]
            self._parts[0] = ""
        sizes = sorted({size for size, _text in self._headings.values()}, reverse=True)
        for at, (size, _text) in self._headings.items():
            self._parts[at] = f"{'#' * min(2 + sizes.index(size), 5)} {self._parts[at]}"
        return title, "\n\n".join(filter(None, self._parts))

    def _is_heading(self, block: Paragraph) -> bool:
        text, habits = text_of(block.text), self._habits
        if BULLET.match(text) or sum(map(str.isalpha, text)) < 2:
            return False
        if block.size >= HEADING_SIZE * habits.size:
            return len(text) <= MAX_HEADING_CHARS and not (text.endswith(".") and len(text) > MAX_BOLD_HEADING_CHARS)
        stands_out = block.bold and not habits.bold and block.size > 0.95 * habits.size
        return stands_out and len(text) <= MAX_BOLD_HEADING_CHARS and text[-1] not in ".,;!"

    def _add_text(self, block: Paragraph) -> None:
        text = text_of(block.text)
        marker = BULLET.match(text) or _ORDERED.match(text)
        is_sub_item = bool(self._indents and NUMBER.match(text)) and block.indent > self._indents[0] + block.size
        start = marker.end() if marker else 0  # Markdown has no letters for items, so such a label stays in the text
        if not (marker or is_sub_item) or start == len(text):
            self._indents = []
            if text.strip(" •"):
                self._parts.append(self._marked(block, 0))
            return
        was_in_list = bool(self._indents)
        self._indents = [*(each for each in self._indents if each < block.indent - block.size), block.indent]
        opening = f"{marker[1]}. " if marker and marker.re is _ORDERED else "- "
        item = "    " * (len(self._indents) - 1) + opening + self._marked(block, start)
        if was_in_list:
            self._parts[-1] += f"\n{item}"
        else:
            self._parts.append(item)

    def _marked(self, block: Paragraph, start: int) -> str:
        """A sentence that crosses to the next page counts as on the page where it starts."""
        text, parts = text_of(block.text), [self._mark(block.page)]
        for turn, page in block.turns:
            if sentence := _SENTENCE_START.search(text, max(turn, start)):
                parts += [inline(block.text[start : sentence.end()]), self._mark(page)]
                start = sentence.end()
        return "".join([*parts, inline(block.text[start:])])

    def _mark(self, page: int) -> str:
        if page == self._page:
            return ""
        self._page = page
        return page_mark(page)

    def _table(self, table: Table) -> str:
        lines = []
        for page, row in table.rows:
            cells = " | ".join(inline(cell).replace("|", r"\|") for cell in row)
            lines.append(f"| {self._mark(page)}{cells} |")
        lines.insert(1, "|" + " --- |" * len(table.rows[0][1]))
        return "\n".join(lines)
