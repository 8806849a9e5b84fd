"""Where a page's main text is.

Where the page marks its content, or little is left without its menus, that is taken whole. Elsewhere trafilatura says
where the text is. Its own output is not used: it is tuned for news, and drops headings, tables and lists of links.
"""

import re
import warnings
from collections import Counter
from collections.abc import Sequence

from lxml.html import HtmlElement

from sandy_text.html.elements import HEADINGS, names_of, new_element, text_lengths, with_ancestors, with_descendants
from sandy_text.html.merged_cells import flatten_tables
from sandy_text.html.pruning import drop_trees
from sandy_text.html.seen.labels import LABEL, PANEL, QUESTION

_SHORT_CHARS = 1000
_MAX_LEVELS = 20
_BOXES = ("div", "section", "center", "span", "ul", "form", "aside")
_WORD = re.compile(r"\w+")
_MARKS = (
    "//*[self::main or @role='main']",
    ".//article[not(ancestor::article)]",
    ".//*[@itemprop='articleBody' or @id='mw-content-text' or contains(concat(' ', @class, ' '), ' entry-content ')]",
)
_ABOUT_THE_POST = re.compile(r"meta|byline|author|date|posted|caption|credit|tags|categor|share|social|tagline")
_LEAD_CHARS = 1500


def main_region(body: HtmlElement, headlines: list[HtmlElement]) -> HtmlElement:
    """Takes a body without its furniture, and changes it. Raises TooManyCells."""
    region = _marked_region(body)
    if region is body and _length(body) > _SHORT_CHARS:
        flatten_tables(body)  # refuses a huge table before the slow step
        _trim_to_text(body)
    return joined([*_lead(headlines, region), region])


def joined(parts: Sequence[HtmlElement]) -> HtmlElement:
    """One box that holds them all, and stands where the last of them stood."""
    if len(parts) == 1:
        return parts[0]
    box = new_element("div")
    parts[-1].addprevious(box)
    for part in parts:
        part.tail = "\n"
        box.append(part)
    return box


def unwrap_layout_tables(tree: HtmlElement) -> None:
    for table in tree.xpath("//table[.//table or .//h1 or @role='presentation' or count(.//td) + count(.//th) = 1]"):
        rows = [row for part in (table, *table.findall("tbody")) for row in part.findall("tr")]
        for each in (table, *table.findall("tbody"), *rows, *(cell for row in rows for cell in row)):
            each.tag = "div"  # it lays the page out, and holds no data


def _lead(headlines: list[HtmlElement], region: HtmlElement) -> list[HtmlElement]:
    """The text between the page's heading and its marked content, such as an opening paragraph or a price."""
    around, inside = with_ancestors([region]), with_descendants([region])
    own = [each for each in headlines if not each.xpath("ancestor::a | .//a[@href]")]  # a logo is a link
    if not own or not inside.isdisjoint(headlines):
        return []
    headline = own[0]
    between: list[HtmlElement] = []
    for start in (headline, *headline.iterancestors()):
        if start in around:
            return []  # the heading comes after the region
        for each in start.itersiblings():
            if each in around:
                return _prose_among([*between, *_before(region, within=each)])
            between.append(each)
    return []


def _before(region: HtmlElement, within: HtmlElement) -> list[HtmlElement]:
    before: list[HtmlElement] = []
    while region is not within:
        before += region.itersiblings(preceding=True)
        region = region.getparent()
    return before[::-1]


def _prose_among(boxes: list[HtmlElement]) -> list[HtmlElement]:
    prose = []
    for box in boxes:
        lengths, linked = text_lengths(box)
        is_text = 0 < lengths[box] < _LEAD_CHARS and linked[box] * 2 < lengths[box]
        if is_text and box.tag not in ("figure", "time", "button") and not _ABOUT_THE_POST.search(names_of(box)):
            prose.append(box)
    return prose


def _trim_to_text(region: HtmlElement) -> None:
    """Goes down to the box that holds most of the text, and drops the boxes beside it that hold none."""
    found = Counter(_WORD.findall(_likely_text(region.getparent())))
    for _level in range(_MAX_LEVELS):
        boxes = {box: _words(box) for box in region.iterchildren(*_BOXES)}
        inner = max(boxes, key=lambda box: (boxes[box] & found).total(), default=None)
        if inner is None or inner.tag == "ul" or (boxes[inner] & found).total() * 2 <= found.total():
            return
        found, elsewhere = found & boxes[inner], found - boxes.pop(inner)
        beside = []
        for box, words in boxes.items():
            if (words & elsewhere).total() * 2 < words.total() and not _is_structured_text(box):
                beside.append(box)
        drop_trees(beside)
        region = inner


def _likely_text(tree: HtmlElement) -> str:
    with warnings.catch_warnings(action="ignore"):  # it probes for SOCKS support, and urllib3 warns that there is none
        import trafilatura  # slow to load, and most processes never read a page

    return trafilatura.extract(tree, include_comments=False, favor_recall=True) or ""


def _words(element: HtmlElement) -> Counter[str]:
    return Counter(_WORD.findall(" ".join(element.itertext())))


def _is_structured_text(box: HtmlElement) -> bool:
    is_menu = sum(map(_length, box.iter("a"))) * 2 > _length(box)
    return next(box.iter("table", "ol", "ul", *HEADINGS), None) is not None and not is_menu


def _marked_region(body: HtmlElement) -> HtmlElement:
    region = body
    for mark, share in zip(_MARKS, (0.1, 0.4, 0.4), strict=True):
        found = region.xpath(mark)
        if len(found) != 1 or PANEL in found[0].attrib:
            continue
        if found[0].tag == "article" and region is not body and region.xpath(".//h1[not(ancestor::article)]"):
            share = 0.9  # under the page's own heading, an <article> may be just one box of the text
        if _length(found[0]) >= _length(region) * share and (region is body or not _folds_beside(found[0], region)):
            region = found[0]
    return region


def _folds_beside(part: HtmlElement, region: HtmlElement) -> bool:
    """Whether tabs or a FAQ would be lost by taking only that part."""
    inside = with_descendants([part])
    return any({LABEL, QUESTION} & {*each.attrib} and each not in inside for each in region.iter(*HEADINGS))


def _length(element: HtmlElement) -> int:
    return len("".join(element.text_content().split()))
