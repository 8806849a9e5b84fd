"""What the readers of APIs share."""

import json
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from urllib3 import HTTPHeaderDict

from sitecontent.importing.pages.page_urls import Scope
from sitecontent.importing.web import limits
from sitecontent.importing.web.fetching import FetchError, Unreachable, status_reason
from sitecontent.importing.web.polite_client import PoliteClient

PAGE_SIZE = 100


class Refused(FetchError):
    """The API is blocked or absent, as opposed to failing for now."""

    def __init__(self, reason: str, status: int = 0) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True)
class Entry:
    """An article in a list. Its texts are HTML."""

    url: str
    title: str
    content: str
    summary: str = ""
    withheld: str = ""  # why it may not be published


def get_json(client: PoliteClient, url: str) -> tuple[Any, HTTPHeaderDict]:
    """Raises FetchError."""
    try:
        arrival = client.get(
            url,
            within=Scope.whole_site(url),
            max_bytes=limits.API_BYTES,
            headers=lambda url: {"Accept": "application/json"},
        )
    except Unreachable:
        raise
    except FetchError as error:
        raise Refused(str(error)) from error
    response = arrival.response
    if response.is_failure:
        raise FetchError(status_reason(response.status))
    if response.status != 200:
        raise Refused(status_reason(response.status), response.status)
    try:
        return json.loads(response.body), response.headers
    except (ValueError, RecursionError) as error:
        raise not_a_list() from error


def not_a_list() -> Refused:
    return Refused(_("The answer is not a list of articles."))


def field(record: object, *path: str) -> Any:
    """None where the record has another shape."""
    for name in path:
        record = record.get(name) if isinstance(record, dict) else None
    return record


def text(record: object, *path: str) -> str:
    value = field(record, *path)
    return value if isinstance(value, str) else ""
