"""The URLs that can be crawled, the key of each one's article, and what counts as the same site."""

import hashlib
import re
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from django.utils.translation import gettext as _

from sandy_text.urls import NotHttp, normalise
from sitecontent.text import slug_of

MAX_URL_CHARS = 2000
_INDEX_FILE = re.compile(r"/(index|default)\.(html?|php|aspx?)$", re.IGNORECASE)
_PAGE_FILE = re.compile(r"/[^/]*\.(html?|php|aspx?|jsp)$", re.IGNORECASE)


def crawlable(url: str, base: str = "") -> str:
    """The normalised URL. Raises ValueError with a reason for people."""
    try:
        normal = normalise(url, base)
    except NotHttp as error:
        raise ValueError(_("Only http:// and https:// addresses are read.")) from error
    except ValueError as error:
        raise ValueError(_("This is not a valid web address.")) from error
    if len(normal) > MAX_URL_CHARS:
        raise ValueError(_("The address is longer than %(limit)d characters.") % {"limit": MAX_URL_CHARS})
    return normal


def crawlable_or_none(url: str, base: str = "") -> str | None:
    try:
        return crawlable(url, base)
    except ValueError:
        return None


def key_of(url: str) -> str:
    """Short, since a model has to copy it, and the same when a site moves to https or drops its www."""
    parts = urlsplit(url)
    path = _INDEX_FILE.sub("", parts.path).rstrip("/")
    digest = hashlib.sha256(f"{_site_of(url)}{path}?{parts.query}".encode()).hexdigest()
    name = unquote(path.rpartition("/")[2]).partition(".")[0] or "home"
    return f"web:{slug_of(name)[:24].strip('-_')}-{digest[:12]}"


def readable(url: str) -> str:
    return "".join(letter if letter.isprintable() else quote(letter) for letter in unquote(url))


@dataclass(frozen=True)
class Scope:
    """A site, or the part of it under one path."""

    site: str
    path: str = ""

    @classmethod
    def whole_site(cls, url: str) -> "Scope":
        return cls(_site_of(url))

    @classmethod
    def under(cls, url: str) -> "Scope":
        return cls(_site_of(url), _PAGE_FILE.sub("", urlsplit(url).path).rstrip("/"))

    def __contains__(self, url: str) -> bool:
        return _site_of(url) == self.site and f"{urlsplit(url).path}/".startswith(f"{self.path}/")


def _site_of(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")
