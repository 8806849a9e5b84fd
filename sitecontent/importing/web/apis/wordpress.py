"""A WordPress site's REST API."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import count
from urllib.parse import urlencode, urljoin

from django.utils.translation import gettext as _

from sitecontent.importing.pages.page_urls import Scope, crawlable_or_none
from sitecontent.importing.web.fetching import FetchedResponse
from sitecontent.importing.web.polite_client import PoliteClient

from .listing import PAGE_SIZE, Entry, Refused, field, get_json, not_a_list, text

_RELATION = r"""rel=["']?https://api\.w\.org/"""
_IN_HEADER = re.compile(rf"<([^<>]+)>[^,<]*{_RELATION}")
_IN_TAG = re.compile(rf"""<link\s(?=[^<>]*{_RELATION})[^<>]*href=["']?([^"'\s<>]+)""")
_OWN_FILES = re.compile(rb"/wp-(?:content|includes)/")
_API_PATH = re.compile(r"(?:wp-json(?:[/?].*)?|(?:index\.php)?\?rest_route=.*)$")
_BODY_CLASSES = re.compile(rb"""<body\s[^<>]*class=["']([^"'<>]*)""")
_LISTINGS = {b"blog", b"category", b"tag", b"author", b"date", b"search", b"attachment"}
_FIELDS = "id,link,status,title,content,yoast_head_json.robots,yoast_head_json.description"


def api_root(response: FetchedResponse) -> str:
    """Where a page says that its site's API is; empty if it is not a page of WordPress."""
    found = _IN_HEADER.search(response.headers.get("Link", "")) or _IN_TAG.search(
        response.body.decode("utf-8", "replace")
    )
    if found:
        root = crawlable_or_none(unescape(found[1]), response.url)
        return root if root and root in Scope.whole_site(response.url) else ""
    # Plugins remove the link and leave the API on. This route works whatever the site's permalinks are.
    return urljoin(response.url, "/?rest_route=/") if _OWN_FILES.search(response.body) else ""


def site_of_api(url: str) -> str:
    """The site's address, for an owner who gave that of its API. Any other URL stays as it is."""
    site = _API_PATH.sub("", url)
    return site if site.endswith("/") else url


def is_listing(response: FetchedResponse) -> bool:
    """Whether WordPress made the page out of its posts, as it does for a category."""
    classes = _BODY_CLASSES.search(response.body)
    return classes is not None and not _LISTINGS.isdisjoint(classes[1].split())


def asks_for_password(response: FetchedResponse) -> bool:
    return b"action=postpass" in response.body and not is_listing(response)


def entries(client: PoliteClient, root: str, route: str) -> Iterator[Entry]:
    """`route` is "pages" or "posts". Raises FetchError."""
    base = f"{root.removesuffix('%2F').rstrip('/')}/wp/v2/{route}"
    seen: set[str] = set()
    last = None
    for number in count(1):
        # By id, so that a post published meanwhile moves nothing from one page to the next.
        query = urlencode({"per_page": PAGE_SIZE, "page": number, "orderby": "id", "order": "asc", "_fields": _FIELDS})
        try:
            posts, headers = get_json(client, f"{base}{'&' if '?' in base else '?'}{query}")
        except Refused as refusal:
            if refusal.status == 400 and number > 1 and last is None:  # past the end
                return
            raise
        if not isinstance(posts, list):
            raise not_a_list()
        links = {text(post, "link") for post in posts}
        if links <= seen:  # the end, or a cache that ignores the page's number
            return
        seen |= links
        yield from map(_entry, posts)
        total = headers.get("X-WP-TotalPages", "")[:9]
        last = int(total) if total.isdecimal() else None
        if last is not None and number >= last:
            return


def _entry(post: object) -> Entry:
    withheld = ""
    if field(post, "content", "protected") or text(post, "status") not in ("", "publish"):
        withheld = _("It is not public, or is protected by a password.")
    elif text(post, "yoast_head_json", "robots", "index") == "noindex":
        withheld = _("The page is marked noindex.")
    return Entry(
        url=text(post, "link"),
        title=text(post, "title", "rendered"),
        content=text(post, "content", "rendered"),
        summary=text(post, "yoast_head_json", "description"),
        withheld=withheld,
    )
