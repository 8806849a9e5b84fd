"""What a site puts around each page's text: menus, headers, footers, side bars and banners.

A name such as `sidebar` or `menu` is only a hint. What the box holds, and where it stands, decide.
"""

import re
from collections.abc import Sequence

from lxml.html import HtmlElement

from sandy_text.html.elements import HEADINGS, dashed, text_lengths, with_ancestors, with_descendants, words_of
from sandy_text.html.seen.labels import PANEL, leads_away


def _named(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


def _part_of_site(core: str) -> re.Pattern[str]:
    before = "site|main|top|global|mobile|primary|secondary|left|right|bottom|elementor-location|page|app|l"
    after = r"wrap|wrapper|container|area|inner|outer|bar|section|main|top|bottom|links|widgets|holder|\d"
    return _named(rf"(?:(?:{before})-?)?(?:{core})(?:-?(?:{after}))?")


_NEVER_TEXT = _named(
    "navigation|navbar|search|toc|comments(-area)?|comment-(form|respond)|dialog|alertdialog|contentinfo"
    "|breadcrumbs?|(social-)?shar(e|ing)(-buttons|daddy)?|related(-posts|-articles)?|skip-(link|to-[a-z-]+)"
    "|(newsletter|subscribe|search|login)-?form|mc4wp-form|pojo-a11y-toolbar"
)
_CONSENT_TOOL = re.compile(
    r"(?<!\S)(onetrust-(banner|consent|pc)|cybot-cookiebot-dialog|cc-(window|banner)|cmplz-cookiebanner|didomi-"
    r"|cky-(consent|modal)|usercentrics|iubenda-cs|moove-gdpr|truste-consent|qc-cmp|osano-cm|cookie-law-info"
    r"|cli-modal|borlabs-cookie-box)"
)
_CONSENT_NAME = re.compile("cookie|consent|gdpr")
_OVERLAY = re.compile(r"banner|notice|\bbar\b|consent|popup|modal|overlay|toast|\bfixed\b|alert|message")
_ABOUT_COOKIES = re.compile("cookie|עוגיות|קוקי", re.IGNORECASE)
_ABOUT_USING = re.compile(r"\bus(e|es|ing)\b|site|brows|consent|accept|משתמש|שימוש|גלישה|קו?בצי", re.IGNORECASE)
_ACCEPTS = re.compile(
    r"\W*(accept|i? ?agree|allow|got it|close|dismiss|ok\b"
    r"|סגור|סגירה|אישור|(אני )?(מאשר|מסכי)|אשר|הבנתי|קבל)",
    re.IGNORECASE,
)
_FIXED = re.compile(r"position\s*:\s*(fixed|sticky)")
_RIGHTS = re.compile(r"©|הזכויות שמורות|all rights reserved", re.IGNORECASE)
_HEADER = _part_of_site("header|masthead|banner|topbar|top-bar")
_FOOTER = _part_of_site("footer|colophon|copyright")
_MENU = _part_of_site("menu|nav")
_SIDE = _part_of_site("side-?bar|aside|widget-area|complementary")
# A manual names its sections after their subjects.
_SUBJECT = re.compile("search|navigation|shar(e|ing)|cookies?(-policy)?")
_LINE_CHARS = 200
_BANNER_CHARS = 700


def furniture_of(tree: HtmlElement, chosen: Sequence[HtmlElement] = ()) -> tuple[list[HtmlElement], list[HtmlElement]]:
    """What is surely no part of the text, and the side boxes that probably are not. `chosen` boxes are text."""
    page = _Page(tree, chosen)
    sure: list[HtmlElement] = []
    likely: list[HtmlElement] = []
    boxes = list(tree.find("body"))
    while boxes:
        box = boxes.pop()
        names = "" if box in page.holders else _names(box)
        if names and page.is_furniture(box, names):
            sure.append(box)
            continue
        if names and page.is_side_box(box, names):
            likely.append(box)
        boxes += box
    return sure, likely


class _Page:
    def __init__(self, tree: HtmlElement, chosen: Sequence[HtmlElement]) -> None:
        mains = tree.xpath("//*[self::main or @role='main']")
        headlines = [each for each in tree.iter("h1") if words_of(each)]
        self.holders = with_ancestors([*tree.iter("h1"), *mains, *chosen])
        self._content = with_descendants([*mains, *tree.iter("article"), *chosen])
        self._chosen = with_descendants(chosen)
        self._lengths, self._linked = text_lengths(tree)
        self._places = {each: place for place, each in enumerate(tree.iter())}
        self._start = next((self._places[each] for each in (*headlines, *mains)), None)
        body = tree.find("body")
        self._prose = self._lengths[body] - self._linked[body]

    def is_furniture(self, box: HtmlElement, names: str) -> bool:
        if box.tag == "nav" or _NEVER_TEXT.search(names) or self._is_cookie_banner(box, names):
            return True
        if box.tag == "a" and box.get("href", "").startswith("#"):
            return box.getparent().tag == "body" or "skip" in names
        if box in self._content:
            return "nav" in names.split() and self._link_share(box) > 0.5
        if self._holds_most(box) and self._lengths[box] > _BANNER_CHARS and not _FOOTER.search(names):
            return False  # a wrapper that is named for what stands beside the text
        if _FOOTER.search(names):
            return box.getparent().tag not in ("blockquote", "figure")
        if _HEADER.search(names):
            return not self._heads_a_part(box)
        if _MENU.search(names):
            return self._link_share(box) > 0.5 or self._is_before_text(box) or self._lengths[box] < 15
        return self._is_unnamed_menu(box) or self._is_rights_line(box)

    def is_side_box(self, box: HtmlElement, names: str) -> bool:
        if not _SIDE.search(names) or box in self._chosen:
            return False
        if box in self._content:
            return self._link_share(box) > 0.3 and _SIDE.search(names.removeprefix("aside")) is not None
        return not self._holds_most(box) and (self._link_share(box) > 0.3 or self._prose > 1000)

    def _link_share(self, box: HtmlElement) -> float:
        return self._linked[box] / max(1, self._lengths[box])

    def _holds_most(self, box: HtmlElement) -> bool:
        return (self._lengths[box] - self._linked[box]) * 2 > self._prose

    def _is_before_text(self, box: HtmlElement) -> bool:
        return self._start is not None and self._places[box] < self._start

    def _heads_a_part(self, box: HtmlElement) -> bool:
        """As against the site's own header, which comes first and holds its links."""
        if self._is_before_text(box) or self._link_share(box) > 0.3:
            return False
        return self._start is not None or box.getparent().tag == "section" or words_of(box).endswith("?")

    def _is_unnamed_menu(self, box: HtmlElement) -> bool:
        is_links = box.tag in ("div", "ul", "table", "p", "center") and self._link_share(box) > 0.8
        if not is_links or self._is_before_text(box):
            return is_links
        after = box.getnext()
        return words_of(box).count("|") > 1 or (after is not None and self._is_rights_line(after))

    def _is_rights_line(self, box: HtmlElement) -> bool:
        """The last line of a page, and not a clause of its terms of use."""
        if box.tag not in ("div", "p", "small", "center") or not 0 < self._lengths[box] < _LINE_CHARS // 2:
            return False
        is_last = len(self._places) - self._places[box] < 30 and all(
            not self._lengths[each] or _mentions_cookies(each) for each in box.itersiblings()
        )
        is_line = not any(each.tag in ("p", "div", *HEADINGS) for each in box)
        return is_last and is_line and bool(_RIGHTS.search(words_of(box)))

    def _is_cookie_banner(self, box: HtmlElement, names: str) -> bool:
        if _CONSENT_TOOL.search(names):
            return True
        if box.tag not in ("div", "section", "aside", "form", "p", "li") or PANEL in box.attrib:
            return False
        is_outer, is_named = box not in self._content, _CONSENT_NAME.search(names)
        if is_named and (_OVERLAY.search(names) or (is_outer and _mentions_cookies(box) and not self._holds_most(box))):
            return "cookie" in names or _mentions_cookies(box)
        if not is_outer or not 0 < self._lengths[box] < _BANNER_CHARS or not _mentions_cookies(box):
            return False
        if _FIXED.search(box.get("style", "")):
            return True
        # The smallest box around both the notice and its button.
        controls = [each for each in box.iter("button", "a") if _ACCEPTS.match(words_of(each)) and not leads_away(each)]
        around = with_ancestors(controls)
        return bool(controls) and not any(each in around and _mentions_cookies(each) for each in box)


def _mentions_cookies(box: HtmlElement) -> bool:
    """Those of a browser, and not a bakery's."""
    text = words_of(box, _BANNER_CHARS)
    return bool(_ABOUT_COOKIES.search(text) and _ABOUT_USING.search(text))


def _names(element: HtmlElement) -> str:
    """Its tag, role, classes and id, unless the id is only the anchor of a part of the text."""
    name: str = element.get("id", "")
    is_section = element.tag == "section" and next(element.iterchildren(*HEADINGS), None) is not None
    if element.tag in HEADINGS or PANEL in element.attrib or (is_section and _SUBJECT.fullmatch(name)):
        name = ""
    return dashed(f"{element.tag} {element.get('role', '')} {name} {element.get('class', '')}")
