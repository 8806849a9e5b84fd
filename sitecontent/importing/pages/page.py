"""The article in an HTML page: its main text as Markdown, and what the page says about itself."""

import copy
import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from sandy_text.html.elements import classes_of, letters_of
from sandy_text.html.seen.rewriting import rewrite_as_seen
from sitecontent.importing.draft_marks import read_marks
from sitecontent.importing.items import Draft, SourceError
from sitecontent.importing.summaries import plain_text
from sitecontent.text import normalise_text

from . import limits, stubs
from .contacts import contact_lines
from .content import Content, content_of, fragment_text
from .decoding import encoding_and_text
from .links import LinkResolver
from .page_urls import crawlable_or_none, key_of
from .parsing import parse_page
from .structured_data import line_of, things_in

_PLACEHOLDER_CHARS = 200
_TITLE_SEPARATOR = re.compile(" [|–—·»-] ")
_LINK = re.compile(r"\[[^\[\]]*\]\([^()]*\)")
_MARK_NAMES = ("draft", "status", "published", "visibility", "private", "hidden")
_APP_ROOT = "//*[@id='root' or @id='app' or @id='__next' or @id='__nuxt' or self::app-root]"


def article_from_html(data: bytes, url: str = "") -> Draft:
    """Raises ValueError with the reason when the page holds no article. With no URL at all, the key is empty."""
    return HtmlPage(data, url).article()


def markdown_from_fragment(markup: str, base_url: str = "") -> str:
    """HTML that is all content, such as a body from an API. Raises SourceError."""
    try:
        tree = parse_page(f"<body>{normalise_text(markup)}")
        return fragment_text(tree, LinkResolver(crawlable_or_none(base_url) or ""))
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
        if len(data) > limits.PAGE_BYTES:
            raise ValueError(_("It is larger than %(limit)d MB.") % {"limit": limits.PAGE_BYTES // 2**20})
        self.url = crawlable_or_none(url) or ""
        encoding, markup = encoding_and_text(data, content_type)
        self._is_data = stubs.is_data(markup)
        self._tree = parse_page(normalise_text(markup))
        base = crawlable_or_none(self._tree.xpath("string(//base/@href)"), self.url) or self.url
        self.canonical = self._canonical(base)
        self._links = LinkResolver(base or self.canonical, encoding)
        self._things = things_in(self._tree)
        self.rules = robot_rules(self._meta("robots", limits.ROBOT_NAME.lower()))

    def links(self) -> list[str]:
        anchors = (each for each in self._tree.iter("a", "area") if "nofollow" not in each.get("rel", "").lower())
        targets = dict.fromkeys(each.get("href", "") for each in anchors if "/cdn-cgi/" not in each.get("href", ""))
        return list(dict.fromkeys(link for each in targets if (link := self._links.page_url(each))))

    def is_not_found(self) -> bool:
        """Whether the page only says that it is missing."""
        if stubs.is_marked_missing(self._tree):
            return True
        if not stubs.may_say_missing(self._tree):
            return False
        try:
            content = self._content
        except ValueError:
            return False
        prose = "\n".join(plain_text(_LINK.sub("", line)) for line in content.body[:20_000].splitlines() if line)
        return stubs.says_missing([content.headline, self._window_title()], prose.strip())

    def redirect_target(self) -> str | None:
        """The full URL that the page sends its reader on to, if it does nothing else."""
        return self._links.page_url(self._redirect) if self._redirect else None

    def contact_details(self) -> list[str]:
        """Markdown lines of the phone, e-mail, address and hours around the article."""
        tree = copy.deepcopy(self._tree)
        rewrite_as_seen(tree)
        return contact_lines(tree, self._things)

    def article(self, selector: str = "") -> Draft:
        """Raises ValueError with the reason when there is none. A CSS selector says where the main text is."""
        if self._is_data:
            raise ValueError(_("It is a feed or other data for programs, not a page."))
        if self._redirect:
            raise ValueError(_("The page only redirects to %(url)s.") % {"url": self._redirect[:200]})
        if stubs.asks_for_password(self._tree):
            raise ValueError(_("The page is protected by a password."))
        content = self._read(selector) if selector else self._content
        title = self._title(content.headline)
        body = _without_heading(content.body, title)
        if len(body) < _PLACEHOLDER_CHARS and self._is_drawn_by_script(body):
            raise ValueError(_("The page needs JavaScript to show its text."))
        if not body:
            raise ValueError(_("The page has no main text."))
        url, draft_note = self.canonical or self.url, self._draft_note()
        return Draft(
            key=key_of(url) if url else "",
            title=(title or plain_text(body.partition("\n")[0][:1000].strip("#- "))[:100])[:500],
            body=body,
            summary=next(iter(self._meta("description") + self._meta("og:description")), "")[:1000],
            url=url,
            published=not draft_note,
            notes=(*content.notes, draft_note) if draft_note else content.notes,
        )

    @cached_property
    def _content(self) -> Content:
        return self._read("")

    def _read(self, selector: str) -> Content:
        site_name = _TITLE_SEPARATOR.split(self._window_title())[1:][-1:]
        return content_of(copy.deepcopy(self._tree), self._links, self._things, selector, "".join(site_name))

    @cached_property
    def _redirect(self) -> str | None:
        target = stubs.redirect_of(self._tree)
        is_reload = target and self.url and self._links.page_url(target) == self.url
        return None if is_reload else target

    def _draft_note(self) -> str:
        """Says which meta tag, structured data or class of WordPress's marks it as a draft, if any does."""
        marks = {name: values[0] for name in _MARK_NAMES if (values := self._meta(name))}
        statuses = [line_of(thing, "creativeWorkStatus") for thing in self._things]
        if len(posts := list(islice(self._tree.iter("article"), 2))) == 1:
            statuses += [name.removeprefix("status-") for name in classes_of(posts[0]) if name.startswith("status-")]
        for row in (marks, *({"status": status} for status in statuses)):
            is_public, notes = read_marks(row)
            if not is_public:
                return notes[-1]
        return ""

    def _window_title(self) -> str:
        return _words(self._tree.xpath("string(//title[not(ancestor::svg)])"))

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
        window = self._window_title()
        *own, site = _TITLE_SEPARATOR.split(window)
        if own and headline == site:
            return window.removesuffix(site)[:-3]
        return headline or next(iter(self._meta("og:title")), window)

    def _is_drawn_by_script(self, body: str) -> bool:
        if not self._tree.xpath("//script[not(contains(@type, 'ld+json'))]"):
            return False
        roots = self._tree.xpath(_APP_ROOT)
        return not body or any(len(_words(root.text_content())) < 30 for root in roots)


def _without_heading(body: str, title: str) -> str:
    """The page's heading is the title. A short line, such as the name of its section, may stand above it."""
    lines = body.split("\n", 3)
    for place, line in enumerate(lines[:3]):
        if line.startswith("# " if place else "#") and letters_of(plain_text(line[:2000])) == letters_of(title):
            return "\n".join(lines[:place] + lines[place + 1 :]).replace("\n\n\n", "\n\n", 1).strip()
    return body


def _words(text: str) -> str:
    return " ".join(text.split())


def _is_home(url: str) -> bool:
    parts = urlsplit(url)
    return parts.path == "/" and not parts.query
