"""HTML that is all content, such as an article's body or a Word document's, as Markdown."""

import re
from itertools import chain

import nh3
from bs4 import Tag
from lxml import etree, html
from markdownify import MarkdownConverter

from .elements import BLOCKS, BOXES
from .list_numbers import spell_out_numbers
from .merged_cells import MAX_CELLS, flatten_tables
from .seen.controls import drop_controls
from .seen.rewriting import rewrite_as_seen

_CLEANER = nh3.Cleaner(url_schemes={"http", "https", "mailto", "tel"}, link_rel=None)
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PARAGRAPH_END = "\x1e"  # no text holds it: see _CONTROLS
# A browser reads on past these, where the parser would stop.
_END_TAGS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_LONG_STRIKE_CHARS = 300
_OPENING_NUMBER = re.compile(r"^(\d{1,9})\.(?= )")
# An underscore in a URL or inside a word is not emphasis, and escaping it would hide `api_key` from a search.
_UNDERSCORE = re.compile(r"(?P<kept>(?:https?://|www\.)\S+|(?<=[^\W_])_+(?=[^\W_]))|_")


class NestedTooDeeply(ValueError):
    pass


def to_markdown(markup: str, *, keep_images: bool = False, max_cells: int = MAX_CELLS) -> str:
    """Raises NestedTooDeeply or TooManyCells."""
    tree = parse_fragment(markup)
    rewrite_as_seen(tree)
    return seen_to_markdown(tree.find("body"), keep_images=keep_images, max_cells=max_cells)


def seen_to_markdown(region: html.HtmlElement, *, keep_images: bool = False, max_cells: int = MAX_CELLS) -> str:
    """Converts, and changes, a part of a tree that `rewrite_as_seen` has been over."""
    drop_controls(region)
    spell_out_numbers(region)
    for box in region.iter(*BOXES):
        box.tag = "div"
    if region.tag in ("body", "td", "th", "li"):
        region.tag = "div"
    tree = parse_fragment(_CLEANER.clean(html.tostring(region, encoding="unicode", with_tail=False)))
    if not keep_images:
        etree.strip_tags(tree, "img")
    spell_out_layout(tree, max_cells)
    converter = _Converter(heading_style="ATX", bullets="-", table_infer_header=True)
    try:
        return converter.convert(html.tostring(tree, encoding="unicode")).strip()
    except RecursionError as error:
        raise NestedTooDeeply from error


def parse_fragment(markup: str) -> html.HtmlElement:
    return parse_html(f"<body>{markup}")


def parse_html(markup: str) -> html.HtmlElement:
    """Raises NestedTooDeeply if the parser gave up part of the way."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    tree = html.document_fromstring(_END_TAGS.sub("", _CONTROLS.sub("", markup)).encode(), parser)
    if parser.error_log.filter_from_fatals():
        raise NestedTooDeeply
    return tree


def spell_out_layout(tree: html.HtmlElement, max_cells: int = MAX_CELLS) -> None:
    """Rewrites what would say something else without its layout. Raises TooManyCells."""
    for raised in tree.iter("sup"):
        if raised.text_content()[:1].isdecimal():  # or 49<sup>90</sup> would read 4990
            raised.text = f"^{raised.text or ''}"
    flatten_tables(tree, max_cells)


def _is_spaced(element: Tag, side: str) -> bool:
    """Whether a space, a stop or the line's end is next to it on that side."""
    for each in chain([element], element.parents):
        if each.name in BLOCKS:
            break
        if (beside := getattr(each, f"{side}_sibling")) is not None:
            text = beside.get_text() if beside.name not in BLOCKS else ""
            return not text or text[0 if side == "next" else -1] in " \n\xa0.,:;!?()"
    return True


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        return _UNDERSCORE.sub(lambda found: found["kept"] or r"\_", text).replace("*", r"\*").replace("~~", r"\~\~")

    def convert_del(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Markdown does not see marks that stand between a letter and a sign, as in `~~320 ₪~~240`."""
        if not (struck := " ".join(text.split())) or "pre" in parent_tags:
            return text
        before = " " if text[0].isspace() or not (struck[0].isalnum() or _is_spaced(el, "previous")) else ""
        after = " " if text[-1].isspace() or not _is_spaced(el, "next") else ""
        if len(struck) > _LONG_STRIKE_CHARS and not re.search(r"[\[*`]", struck):
            struck = re.sub(r"(?<=[.!?]) ", "~~ ~~", struck)  # a quote may take one sentence of it
        return f"{before}~~{struck}~~{after}"

    def convert_b(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """The library drops a line break at the end of bold text, which joins two lines."""
        bold: str = super().convert_b(el, text, parent_tags)  # type: ignore[misc]
        return f"{bold.rstrip()}  \n" if text.rstrip(" ").endswith("  \n") and "_noformat" not in parent_tags else bold

    convert_strong = convert_b

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """A cell is one line, so its paragraphs are set apart by a mark, or two dates would read as one."""
        *parts, last = [part.strip() for part in text.split(_PARAGRAPH_END) if part.strip()] or [""]
        line = " ".join([*(part if part[-1] in ".,:;?!" else f"{part};" for part in parts), last])
        return " {} |".format(line.replace("\n", " ").replace("|", r"\|"))

    def convert_p(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        converted: str = super().convert_p(el, text, parent_tags)  # type: ignore[misc]
        return converted + _PARAGRAPH_END if "td" in parent_tags else converted

    convert_th = convert_td

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """The library numbers an item by counting those before it, which takes minutes on a long list."""
        marker = "- "
        if el.parent and el.parent.name == "ol":
            start = str(el.parent.get("start", ""))[:9]
            number = int(start) if start.isdecimal() else 1
            el.parent["start"] = str(number + 1)
            marker = f"{number}. "
        if not text.strip():
            return "\n"
        text = _OPENING_NUMBER.sub(r"\1\\.", text.strip())  # or it would open a list inside the item
        return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text.strip()) + "\n"
