"""The public API of Zendesk Guide. Requests are anonymous, so it answers as it would a visitor."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from sitecontent.importing.pages.page_urls import crawlable_or_none
from sitecontent.importing.web.fetching import FetchError
from sitecontent.importing.web.polite_client import PoliteClient

from .listing import PAGE_SIZE, Entry, Refused, field, get_json, not_a_list, text

_API = "/api/v2/help_center"
_PATH = re.compile(
    r"/hc(?:/(?P<locale>[a-z]{2,3}(?:-[a-z0-9]{2,8})*))?"
    r"(?:/(?P<part>categories|sections|articles)/(?P<id>\d+)[^/]*)?/?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Place:
    """What an address in a help centre names."""

    locale: str = ""
    part: str = ""  # categories, sections or articles; empty for the whole help centre
    id: str = ""


def place_of(url: str) -> Place | None:
    parts = urlsplit(url)
    if found := _PATH.fullmatch(parts.path):
        return Place(*((each or "").lower() for each in found.groups()))
    return Place() if parts.path == "/" and (parts.hostname or "").endswith(".zendesk.com") else None


def choose_locale(client: PoliteClient, url: str, offered: str) -> str:
    """The language of Sandy's site if the help centre has it, else its default. It `offered` one by a redirect."""
    language = settings.LANGUAGE_CODE.lower()
    try:
        answer, _headers = get_json(client, urljoin(url, f"{_API}/locales"))
    except Refused:
        return offered or language
    listed = field(answer, "locales")
    locales = [str(each).lower() for each in listed] if isinstance(listed, list) else []
    alike = [each for each in locales if each.partition("-")[0] == language.partition("-")[0]]
    if language in locales:
        return language
    return next(iter(alike), text(answer, "default_locale").lower() or offered or language)


def entries(client: PoliteClient, url: str, place: Place) -> Iterator[Entry]:
    """Raises FetchError."""
    under = f"/{place.part}/{place.id}" if place.part in ("categories", "sections") else ""
    endpoint = urljoin(url, f"{_API}/{place.locale}{under}/articles")
    query, asked = f"page%5Bsize%5D={PAGE_SIZE}", set()
    while query not in asked:
        asked.add(query)
        answer, _headers = get_json(client, f"{endpoint}?{query}")
        if not isinstance(articles := field(answer, "articles"), list):
            raise not_a_list()
        yield from (_entry(article) for article in articles if _is_in(place, article))
        if not field(answer, "meta", "has_more") and not text(answer, "next_page"):
            return
        # Only its query is used: on a custom domain, the link may name the zendesk.com host.
        following = crawlable_or_none(text(answer, "links", "next") or text(answer, "next_page"), endpoint)
        query = urlsplit(following or "").query or query
    raise FetchError(_("The list does not lead on to its next page."))


def _is_in(place: Place, article: object) -> bool:
    is_in_locale = text(article, "locale").lower() in ("", place.locale)
    return is_in_locale and (place.part != "articles" or str(field(article, "id")) == place.id)


def _entry(article: object) -> Entry:
    is_for_some = field(article, "user_segment_id") is not None or field(article, "user_segment_ids")
    withheld = _("It is a draft, or only for some users.") if is_for_some or field(article, "draft") else ""
    return Entry(text(article, "html_url"), text(article, "title"), text(article, "body"), withheld=withheld)
