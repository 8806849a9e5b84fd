"""The article in an HTML page: its main text as Markdown, and what the page says about itself."""

import copy
import re
from collections.abc import Iterable
from urllib.parse import urljoin, urlsplit

from django.utils.translation import gettext as _
from lxml import etree, html

from sandy_text.html.conversion import NestedTooDeeply, parse_html
from sandy_text.html.pruning import drop_tags
from sitecontent.importing.items import Draft, SourceError
from sitecontent.text import normalise_text

from . import limits
from .contacts import contact_lines
from .decoding import text_of
from .main_text import main_text, remove_furniture
from .page_urls import crawlable_or_none, key_of
from .stubs import redirect_of, says_not_found

_PLACEHOLDER_CHARS = 200
_TITLE_SEPARATOR = re.compile(" [|–—·»-] ")
_BREAKS_A_LINK = str.maketrans({" ": "%20", "(": "%28", ")": "%29"})
_STRAYS = "head/*[not(contains(' title meta link base script style noscript template ', concat(' ', name(), ' ')))]"
_APP_ROOT = "//*[@id='root' or @id='app' or @id='__next' or @id='__nuxt'] | //app-root"


def article_from_html(data: bytes, url: str = "") -> Draft:
    """Raises ValueError with the reason when the page holds no article. With no URL at all, the key is empty."""
    return HtmlPage(data, url).article()


def markdown_from_fragment(markup: str, base_url: str = "") -> str:
    """HTML that is all content, such as a body from an API. Raises SourceError."""
    try:
        page = HtmlPage(f"<body><main>{markup}".encode(), base_url, "text/html; charset=utf-8")
        return main_text(page._content())
    except ValueError as error:
        raise SourceError(str(error)) from error


def robot_rules(directives: Iterable[str]) -> set[str]:
    """The rules in robots meta tags or X-Robots-Tag headers, without those that are addressed to another robot."""
    rules: set[str] = set()
    for directive in directives:
        ours = True
        for part in directive.lower().split(","):
            name, colon, rest = (each.strip() for each in part.partition(":"))
            if colon and not name.startswith(("max-", "unavailable_after")) and " " not in name:
                ours, part = name == limits.ROBOT_NAME.lower(), rest
            elif colon:
                continue
            if ours:
                rules.update(part.split())
    return rules | {"noindex", "nofollow"} if "none" in rules else rules


class HtmlPage:
    def __init__(self, data: bytes, url: str = "", content_type: str = "") -> None:
        self.url = crawlable_or_none(url) or ""
        self._tree = _parse(data, content_type)
        base = crawlable_or_none(self._tree.xpath("string(//base/@href)"), self.url) or self.url
        self.canonical = self._canonical(base)
        self._base = base or self.canonical
        self.rules = robot_rules(self._meta("robots", limits.ROBOT_NAME.lower()))

    def links(self) -> list[str]:
        anchors = (each for each in self._tree.iter("a", "area") if "nofollow" not in each.get("rel", "").lower())
        targets = dict.fromkeys(each.get("href", "") for each in anchors)
        return list(dict.fromkeys(link for each in targets if (link := crawlable_or_none(each, self._base))))

    def is_not_found(self) -> bool:
        """Whether the page only says that it is missing."""
        return says_not_found(self._tree)

    def redirect_target(self) -> str | None:
        """The full URL that the page sends its reader on to, if it does nothing else."""
        target = redirect_of(self._tree)
        return crawlable_or_none(target, self._base) if target else None

    def contact_details(self) -> list[str]:
        """Markdown lines of the phone, e-mail, address and hours around the article."""
        return contact_lines(self._tree)

    def article(self, selector: str = "") -> Draft:
        """Raises ValueError with the reason when there is none. A CSS selector says where the main text is."""
        content = self._content()
        if selector:
            if not (chosen := content.cssselect(selector)):
                raise ValueError(_("Nothing on the page matches the selector %(selector)s.") % {"selector": selector})
            content.body[:] = chosen
        headline = next((text for each in content.iter("h1") if (text := _words(each.text_content()))), "")
        title = self._title(headline)
        body = _without_heading(main_text(content), title)
        if len(body) < _PLACEHOLDER_CHARS and self._is_drawn_by_script(body):
            raise ValueError(_("The page needs JavaScript to show its text."))
        if not body:
            raise ValueError(_("The page has no main text."))
        url = self.canonical or self.url
        return Draft(
            key=key_of(url) if url else "",
            title=(title or _words(body.partition("\n")[0].strip("#*- "))[:100])[:500],
            body=body,
            summary=next(iter(self._meta("description") + self._meta("og:description")), "")[:1000],
            url=url,
        )

    def _meta(self, *names: str) -> list[str]:
        return [
            content
            for each in self._tree.iter("meta")
            if (each.get("name") or each.get("property") or "").strip().lower() in names
            and (content := _words(each.get("content", "")))
        ]

    def _canonical(self, base: str) -> str:
        for each in self._tree.iter("link"):
            if each.get("rel", "").strip().lower() == "canonical":
                url = crawlable_or_none(each.get("href", ""), base) or ""
                # Some templates name the home page on every page.
                return "" if _is_home(url) and self.url and not _is_home(self.url) else url
        return ""

    def _title(self, headline: str) -> str:
        """The heading, unless it is only the site's name at the end of the window's title."""
        window = _words(self._tree.xpath("string(//head/title)"))
        *own, site = _TITLE_SEPARATOR.split(window)
        if own and headline == site:
            return window.removesuffix(site)[:-3]
        return headline or next(iter(self._meta("og:title")), window)

    def _content(self) -> html.HtmlElement:
        tree = copy.deepcopy(self._tree)
        remove_furniture(tree)
        not_links = []
        for anchor in tree.iter("a"):
            # Markdown has no link around blocks.
            is_card = next(anchor.iter("h2", "h3", "h4", "p"), None) is not None
            if not is_card and (target := self._link_target(anchor.get("href", "").strip())):
                anchor.set("href", target.translate(_BREAKS_A_LINK))
            else:
                not_links.append(anchor)
        drop_tags(not_links)
        return tree

    def _link_target(self, href: str) -> str | None:
        if href.lower().startswith(("mailto:", "tel:")):
            return href
        if not href or href.startswith("#") or not (url := crawlable_or_none(href, self._base)):
            return None
        return urljoin(url, "#" + href.partition("#")[2]) if "#" in href else url

    def _is_drawn_by_script(self, body: str) -> bool:
        if not self._tree.xpath("//script[not(contains(@type, 'ld+json'))]"):
            return False
        roots = self._tree.xpath(_APP_ROOT)
        return not body or any(len(_words(root.text_content())) < 30 for root in roots)


def _parse(data: bytes, content_type: str) -> html.HtmlElement:
    if len(data) > limits.PAGE_BYTES:
        raise ValueError(_("It is larger than %(limit)d MB.") % {"limit": limits.PAGE_BYTES // 2**20})
    too_complex = _("The page has too many elements, or they are nested too deeply.")
    try:
        tree = parse_html(normalise_text(text_of(data, content_type)))
    except etree.LxmlError as error:
        raise ValueError(_("The page has no main text.")) from error
    except NestedTooDeeply as error:
        raise ValueError(too_complex) from error
    if tree.xpath("count(//*)") > limits.PAGE_ELEMENTS:
        raise ValueError(too_complex)
    _open_body(tree)
    return tree


def _open_body(tree: html.HtmlElement) -> None:
    """Minifiers leave <body> out, and libxml2 then keeps in the head the elements that it does not know."""
    if strays := tree.xpath(_STRAYS):
        body = tree.find("body") if tree.find("body") is not None else etree.SubElement(tree, "body")
        for position, stray in enumerate(strays):
            body.insert(position, stray)


def _without_heading(body: str, title: str) -> str:
    first, _newline, rest = body.partition("\n")
    return rest.strip() if first.startswith("#") and _letters(first) == _letters(title) else body


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _words(text: str) -> str:
    return " ".join(text.split())


def _is_home(url: str) -> bool:
    parts = urlsplit(url)
    return parts.path == "/" and not parts.query
