"""What an owner may choose about a crawl."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import TypedDict
from urllib.parse import unquote, urlsplit

from cssselect import SelectorError
from django.utils.translation import gettext as _
from lxml.cssselect import CSSSelector
from lxml.etree import XPathError

from sitecontent.importing.items import SourceError

MAX_PATTERNS = 100
MAX_CHARS = 500
_ORIGIN = re.compile(r"^https?://[^/]*/?")
_REGULAR_EXPRESSION = re.compile(r"[\\^$|]|\.\*|\.\+")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")  # they come along when Hebrew is copied


class GivenOptions(TypedDict, total=False):
    """What an import says of a site's options. One that it does not name keeps its stored value."""

    include: tuple[str, ...]
    exclude: tuple[str, ...]
    selector: str


@dataclass(frozen=True)
class CrawlOptions:
    include: tuple[str, ...] = ()  # patterns of URLs; with none, every page under the address
    exclude: tuple[str, ...] = ()
    selector: str = ""  # CSS, for the main text

    def check(self) -> None:
        """Raises SourceError for a bad pattern or selector."""
        patterns = (*self.include, *self.exclude)
        if len(patterns) > MAX_PATTERNS or any(len(text) > MAX_CHARS for text in (*patterns, self.selector)):
            reason = _("The limit is %(count)d patterns, and %(limit)d characters in a pattern or a selector.")
            raise SourceError(reason % {"count": MAX_PATTERNS, "limit": MAX_CHARS})
        for pattern in patterns:
            if not _as_read(pattern) or _REGULAR_EXPRESSION.search(pattern):
                reason = _("“%(pattern)s” is not a pattern. Write a part of an address, with * for any text.")
                raise SourceError(reason % {"pattern": pattern})
        if self.selector:
            try:
                CSSSelector(self.selector, translator="html")
            except (SelectorError, XPathError, ValueError, RecursionError) as error:
                raise SourceError(_("“%(selector)s” is not a CSS selector.") % {"selector": self.selector}) from error

    def allows(self, url: str) -> bool:
        return not self.excludes(url) and (not self.include or any(_matches(each, url) for each in self.include))

    def excludes(self, url: str) -> bool:
        return any(_matches(pattern, url) for pattern in self.exclude)


def _matches(pattern: str, url: str) -> bool:
    """A pattern that starts with a slash is that path and all under it. Any other may be anywhere in the path."""
    parts = urlsplit(url)
    path, query = _as_read(parts.path).rstrip("/"), _as_read(f"?{parts.query}" if parts.query else "")
    glob = _ORIGIN.sub("/", _as_read(pattern)).replace("[", "[[]").replace("?", "[?]")
    globs = [glob, f"{glob.rstrip('/')}/*"] if glob.startswith("/") else [f"*{glob}*"]
    return any(fnmatchcase(spelling, each) for each in globs for spelling in (path + query, f"{path}/{query}"))


def _as_read(text: str) -> str:
    return _DIRECTION_MARKS.sub("", unquote(text)).strip().lower()
