"""A page's main text as Markdown.

Where the page marks its content, or little is left without its menus, that is taken whole. Elsewhere trafilatura says
where the text is. Its own output is not used: it is tuned for news, and drops headings, tables and lists of links.
"""

import re
import warnings
from collections import Counter

from lxml import html

from sandy_text.html.conversion import spell_out_layout
from sandy_text.html.pruning import drop_trees
from sitecontent.importing.html_content import explaining_refusals, markdown_from_html
from sitecontent.importing.items import SourceError

_SHORT_CHARS = 1000
_MAX_LEVELS = 20
_BOXES = ("div", "section", "center", "span", "ul")
_WORD = re.compile(r"\w+")
_INVISIBLE = (
    "//script | //style | //noscript | //template | //svg | //iframe | //select | //textarea | //dialog"
    " | //a[starts-with(@href, '#') and (parent::body or contains(@class, 'skip'))]"
)
_FURNITURE = re.compile(
    "nav|navigation|navbar|search|sidebar|widget-area|toc|comments(-area)?|dialog|contentinfo|complementary"
    "|breadcrumbs?|cookies?-[a-z-]+|(social-)?shar(e|ing)(-buttons|daddy)?|related(-posts|-articles)?"
)
# Inside the content, these names may mean an article's own heading, a note or a restaurant's menu.
_OUTER_FURNITURE = re.compile("(site-|main-|top-|elementor-location-)?(header|footer|menu)|masthead|banner|aside")
# A manual names its sections after their subjects.
_SUBJECT = re.compile("search|navigation|shar(e|ing)|cookies?-policy")
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_FOLDING = re.compile("accordion|collaps|faq|question")
_MARKS = (
    "//main | //*[@role='main']",
    ".//article[not(ancestor::article)]",
    ".//*[@itemprop='articleBody' or @id='mw-content-text' or contains(concat(' ', @class, ' '), ' entry-content ')]",
)


def remove_furniture(tree: html.HtmlElement) -> None:
    drop_trees(tree.xpath(_INVISIBLE))
    # Not a union of three paths: libxml2 merges those in quadratic time.
    content = set(tree.xpath("//*[ancestor::main or ancestor::article or ancestor::*[@role='main']]"))
    holders = set(tree.xpath("(//h1 | //main | //*[@role='main'])/ancestor-or-self::*"))
    furniture = []
    for each in tree.xpath("//body//*"):
        names = f"{each.tag} {_telling_id(each)} {each.get('class', '')} {each.get('role', '')}".lower().split()
        is_outer = each not in content and any(map(_OUTER_FURNITURE.fullmatch, names))
        if each not in holders and (is_outer or any(map(_FURNITURE.fullmatch, names))):
            furniture.append(each)
    drop_trees(furniture)


def _telling_id(element: html.HtmlElement) -> str:
    """The id, unless it is only the anchor of a part of the text."""
    name: str = element.get("id", "")
    is_section = element.tag == "section" and next(element.iterchildren(*_HEADINGS), None) is not None
    return "" if element.tag in _HEADINGS or (is_section and _SUBJECT.fullmatch(name)) else name


def main_text(tree: html.HtmlElement) -> str:
    """Takes a tree without its furniture, and changes it. Raises ValueError."""
    _untangle(tree)
    if (body := tree.find("body")) is None:
        return ""
    region = _marked_region(body)
    try:
        with explaining_refusals():
            spell_out_layout(region)  # refuses a huge table before the slow steps
        if region is body and _length(body) > _SHORT_CHARS:
            _trim_to_text(body)
        return markdown_from_html(html.tostring(region, encoding="unicode", with_tail=False))
    except SourceError as error:
        raise ValueError(str(error)) from error


def _trim_to_text(region: html.HtmlElement) -> None:
    """Goes down to the box that holds most of the text, and drops the boxes beside it that hold none."""
    found = Counter(_WORD.findall(_likely_text(region.getparent())))
    for _level in range(_MAX_LEVELS):
        boxes = {box: _words(box) for box in region.iterchildren(*_BOXES)}
        inner = max(boxes, key=lambda box: (boxes[box] & found).total(), default=None)
        if inner is None or inner.tag == "ul" or (boxes[inner] & found).total() * 2 <= found.total():
            return
        found, elsewhere = found & boxes[inner], found - boxes.pop(inner)
        for box, words in boxes.items():
            if (words & elsewhere).total() * 2 < words.total() and not _is_structured_text(box):
                box.drop_tree()
        region = inner


def _likely_text(tree: html.HtmlElement) -> str:
    with warnings.catch_warnings(action="ignore"):  # it probes for SOCKS support, and urllib3 warns that there is none
        import trafilatura  # slow to load, and most processes never read a page

    return trafilatura.extract(tree, include_comments=False, favor_recall=True) or ""


def _words(element: html.HtmlElement) -> Counter[str]:
    return Counter(_WORD.findall(" ".join(element.itertext())))


def _is_structured_text(box: html.HtmlElement) -> bool:
    is_menu = sum(map(_length, box.iter("a"))) * 2 > _length(box)
    return next(box.iter("table", "ol", "ul", *_HEADINGS), None) is not None and not is_menu


def _marked_region(body: html.HtmlElement) -> html.HtmlElement:
    region = body
    for mark, share in zip(_MARKS, (0.1, 0.4, 0.4), strict=True):
        found = region.xpath(mark)
        if len(found) != 1:
            continue
        if found[0].tag == "article" and region is not body and region.xpath(".//h1[not(ancestor::article)]"):
            share = 0.9  # under the page's own heading, an <article> may be just one box of the text
        if _length(found[0]) >= _length(region) * share:
            region = found[0]
    return region


def _untangle(tree: html.HtmlElement) -> None:
    controls = []
    for each in list(tree.iter("button", "form", "summary")):
        if each.tag == "form" and each.xpath(".//h1 | .//input[@name='__VIEWSTATE']"):
            each.tag = "div"  # ASP.NET wraps the whole page in a form
        elif each.tag == "summary" or (each.tag == "button" and _is_question(each)):
            is_heading = each.xpath("ancestor::h2 | ancestor::h3 | ancestor::h4 | .//h2 | .//h3 | .//h4")
            each.tag = "span" if is_heading else "h3"
        elif each.getparent().tag in _HEADINGS:
            each.drop_tree()  # at once, since the next button may then be the whole heading
        else:
            controls.append(each)
    drop_trees(controls)
    for table in tree.xpath("//table[.//table or .//h1 or @role='presentation' or count(.//td) + count(.//th) = 1]"):
        for each in table.xpath(". | ./tr | ./tr/* | ./tbody | ./tbody/tr | ./tbody/tr/*"):
            each.tag = "div"  # it lays the page out, and holds no data


def _is_question(button: html.HtmlElement) -> bool:
    """Whether it unfolds a part of the text, as in a FAQ."""
    text = button.text_content().strip()
    is_marked = button.get("aria-expanded") is not None or _FOLDING.search(button.get("class", "").lower())
    is_whole_heading = button.getparent().tag in _HEADINGS and _length(button.getparent()) == _length(button)
    return bool(text and (is_marked or is_whole_heading))


def _length(element: html.HtmlElement) -> int:
    return len("".join(element.text_content().split()))
