"""Takes out of Markdown what a renderer would not show. Sandy shows raw HTML as text, so it would be published."""

import re
from bisect import bisect_right
from html.parser import HTMLParser

from django.utils.translation import gettext as _
from markdown_it import MarkdownIt

_BLOCKS = MarkdownIt("commonmark").disable("inline")
_HINT = re.compile(r"<!--|%%|\{/\*|\{%|\]: *(?:#|<>)|<(?:script|style|template)|hidden|display\s*:", re.IGNORECASE)
_START = re.compile(
    r"""
      (?P<shown> \\[<`] | (?<!`)(?P<ticks>`{1,5})(?!`) (?:(?!\n\s*\n).){1,1000}? (?<!`)(?P=ticks)(?!`) )
    | (?P<percents> (?-i:%%[A-Z][A-Z_]{1,50}%%) | (?<=\d)%%(?=[\s.,)]) | %{3,} )  # a placeholder, or percent signs
    | (?P<comment> <!-- | %% | \{/\* | \{%-?\ *comment\ *-?%\} )
    | (?P<label> ^\[[^\]\n]{1,50}\]:\ *(?:\#|<>)\ +[("'][^\n]* )
    | <(?P<tag>[a-z][a-z0-9-]{0,30})(?:\s[^<>]{0,2000})?>
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE | re.DOTALL,
)
_COMMENT_ENDS = {"<!": re.compile("-->"), "{/": re.compile(r"\*/\}"), "{%": re.compile(r"\{%-? *endcomment *-?%\}")}
_COMMENT_ENDS["%%"] = re.compile("%%")  # Obsidian's
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NEVER_SHOWN = ("script", "style", "template")
_EMPTY_TAGS = ("img", "input", "br", "hr", "source", "embed", "link", "meta")


def without_hidden(text: str, *, is_page: bool = False) -> tuple[str, list[str]]:
    """The text, and a note if anything was left out. Code is left alone.

    Only a page's scripts, styles and %% comments are its own. In a cell or a field, they are a sample for the reader.
    """
    if not _HINT.search(text):
        return text, []
    code = code_blocks(text)
    unclosed: set[str] = set()
    kept, kept_from, at = [], 0, 0
    while found := _START.search(text, at):
        edge = bisect_right(code, found.start())
        if edge % 2:
            at = code[edge]
            continue
        at = found.end()
        if found["shown"] or (found["tag"] and not _hides(found, is_page)):
            continue
        if found["percents"] or (found["comment"] == "%%" and not is_page):
            continue
        if not found["label"]:
            end = _end_of(found, unclosed)
            if end is None and not _opens_line(found):  # one that opens a line and never closes hides all the rest
                if found["comment"]:  # Markdown shows it
                    continue
                end = max(0, text.find("\n\n", at))
            at = end or len(text)
        kept.append(text[kept_from : found.start()])
        if _opens_line(found) and text.startswith("\n", at):  # or a table or a list would be cut in two
            kept[-1] = kept[-1].rstrip(" \t")
            at += 1
        kept_from = at
    if not kept:
        return text, []
    return "".join([*kept, text[kept_from:]]), [_("Comments or hidden HTML were left out.")]


def code_blocks(text: str) -> list[int]:
    """Where each starts and ends, in order."""
    lines = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text)), len(text)]
    blocks = (token.map for token in _BLOCKS.parse(text) if token.type in ("fence", "code_block"))
    return [lines[line] for block in blocks for line in block or ()]


def _opens_line(found: re.Match[str]) -> bool:
    return not found.string[max(0, found.start() - 20) : found.start()].rpartition("\n")[2].strip()


def _hides(opening: re.Match[str], is_page: bool) -> bool:
    if opening["tag"].lower() in _NEVER_SHOWN:
        return is_page and _opens_line(opening)
    tag = _OpeningTag()
    tag.feed(opening[0])
    is_hidden = tag.attributes.get("hidden", "until-found") != "until-found"  # that one is a closed accordion
    is_closed_tab = tag.attributes.get("role") == "tabpanel"
    return not is_closed_tab and (is_hidden or bool(_HIDING_STYLE.search(tag.attributes.get("style") or "")))


def _end_of(opening: re.Match[str], unclosed: set[str]) -> int | None:
    """`unclosed` remembers what was searched for in vain, so that the text is not searched again."""
    kind = (opening["tag"] or opening["comment"][:2]).lower()
    if kind in _EMPTY_TAGS or opening[0].endswith("/>"):
        return opening.end()
    if kind in unclosed:
        return None
    if opening["comment"]:
        if closing := _COMMENT_ENDS[kind].search(opening.string, opening.start() + 2):
            return closing.end()
    else:
        depth = 1
        for tag in re.compile(rf"<(/?){kind}(?:\s[^<>]*)?>", re.IGNORECASE).finditer(opening.string, opening.end()):
            depth += -1 if tag[1] else 1
            if not depth:
                return tag.end()
    unclosed.add(kind)
    return None


class _OpeningTag(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.attributes: dict[str, str | None] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.attributes = dict(attrs)
