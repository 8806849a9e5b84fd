"""A polite visitor to one site: it obeys robots.txt, keeps its pace and stays within the crawl's limits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import monotonic, sleep
from urllib.parse import urljoin

from django.utils.translation import gettext as _
from protego import Protego

from sitecontent.importing.pages.decoding import text_of
from sitecontent.importing.pages.page_urls import Scope, crawlable, readable

from . import limits
from .fetching import FetchedResponse, FetchError, fetch, is_public

_PERMANENT = (301, 308)
_REDIRECTS = (*_PERMANENT, 302, 303, 307)


class LimitReached(Exception):
    """The crawl must stop. The message is the reason, for people."""


@dataclass(frozen=True)
class Arrival:
    response: FetchedResponse
    is_permanent: bool  # no redirect on the way was a temporary one


def status_reason(status: int) -> str:
    return _("The server answered %(status)d.") % {"status": status}


class PoliteClient:
    def __init__(self, *, allow_private: bool, heartbeat: Callable[[], None] = lambda: None) -> None:
        self.met_private_ip = False
        self._allow_private = allow_private
        self._heartbeat = heartbeat
        self._robots = Protego.parse("")
        self._deadline = monotonic() + limits.CRAWL_SECONDS
        self._bytes = 0
        self._rest_since = self._pause = 0.0

    def read_robots(self, url: str) -> list[str]:
        """Returns the sitemaps that it names. A site whose rules cannot be read is not crawled."""
        response = self.get(urljoin(url, "/robots.txt"), within=None).response
        if response.status == 429 or response.status >= 500:
            raise FetchError(f"robots.txt: {status_reason(response.status)}")
        self._robots = Protego.parse(text_of(response.body[: limits.ROBOTS_BYTES], response.content_type))
        return list(self._robots.sitemaps)

    def get(
        self,
        url: str,
        *,
        within: Scope | None,
        max_bytes: int | None = None,
        conditions: Callable[[str], Mapping[str, str]] = lambda url: {},
    ) -> Arrival:
        """Every URL on the way is checked like the first."""
        is_permanent = True
        for _hop in range(limits.REDIRECTS + 1):
            if not self._robots.can_fetch(url, limits.ROBOT_NAME):
                raise FetchError(_("robots.txt does not allow reading it."))
            response = self._patient_request(url, max_bytes or limits.PAGE_BYTES, conditions(url))
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                return Arrival(response, is_permanent)
            is_permanent = is_permanent and response.status in _PERMANENT
            url = _destination(response)
            if within is not None and url not in within:
                reason = _("It redirects to %(address)s, outside the address being imported.")
                raise FetchError(reason % {"address": readable(url)})
        raise FetchError(_("It redirects more than %(limit)d times.") % {"limit": limits.REDIRECTS})

    def _patient_request(self, url: str, max_bytes: int, headers: Mapping[str, str]) -> FetchedResponse:
        response = self._request(url, max_bytes, headers)
        asked = response.headers.get("Retry-After", "").strip()[:9]
        if response.status == 429 or (response.status == 503 and asked):
            seconds = int(asked) if asked.isdecimal() else limits.BACK_OFF_SECONDS
            if seconds > limits.RETRY_AFTER_SECONDS:
                raise LimitReached(_("The site asked to come back later."))
            self._pause = seconds
            return self._request(url, max_bytes, headers)
        return response

    def _request(self, url: str, max_bytes: int, headers: Mapping[str, str]) -> FetchedResponse:
        self._wait()
        try:
            response = fetch(url, allow_private=self._allow_private, max_bytes=max_bytes, headers=headers)
        finally:
            self._rest_since = monotonic()
        self._pause = 0 if response.peer.is_loopback else limits.PAUSE_SECONDS
        self.met_private_ip |= not is_public(response.peer)
        self._bytes += len(response.body)
        return response

    def _wait(self) -> None:
        turn = self._rest_since + max(self._pause, self._robots.crawl_delay(limits.ROBOT_NAME) or 0)
        if max(turn, monotonic()) > self._deadline:
            raise LimitReached(
                _("The crawl reached its limit of %(limit)d hours.") % {"limit": limits.CRAWL_SECONDS // 3600}
            )
        if self._bytes > limits.CRAWL_BYTES:
            raise LimitReached(
                _("The crawl reached its limit of %(limit)d GB.") % {"limit": limits.CRAWL_BYTES // 2**30}
            )
        self._heartbeat()
        while (left := turn - monotonic()) > 0:
            sleep(min(left, 30))
            self._heartbeat()


def _destination(response: FetchedResponse) -> str:
    # http.client reads headers as Latin-1, and servers do send raw Hebrew in this one.
    location = response.headers["Location"].encode("latin-1", "replace").decode("utf-8", "replace")
    try:
        return crawlable(location, response.url)
    except ValueError as error:
        raise FetchError(_("It redirects to an address that cannot be used. %(why)s") % {"why": error}) from error
