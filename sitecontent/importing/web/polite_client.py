"""A polite visitor to one site: it obeys robots.txt, keeps its pace and stays within the crawl's limits."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from time import monotonic, sleep, time

from django.utils.http import parse_http_date_safe
from django.utils.translation import gettext as _

from sitecontent.importing.pages.page_urls import Scope, crawlable, readable

from . import limits
from .fetching import FetchedResponse, FetchError, fetch, is_public
from .robots import Robots

_PERMANENT = (301, 308)
_REDIRECTS = (*_PERMANENT, 302, 303, 307)


class LimitReached(Exception):
    """The crawl must stop. The message is the reason, for people."""


@dataclass(frozen=True)
class Trail:
    """The redirects that a request met."""

    hops: tuple[str, ...] = ()
    is_permanent: bool = True  # none was a temporary one


@dataclass(frozen=True)
class Arrival:
    response: FetchedResponse
    trail: Trail


class LeftScope(FetchError):
    def __init__(self, trail: Trail) -> None:
        reason = _("It redirects to %(address)s, outside the address being imported.")
        super().__init__(reason % {"address": readable(trail.hops[-1])})
        self.trail = trail


class PoliteClient:
    def __init__(self, *, allow_private: bool, heartbeat: Callable[[], None] = lambda: None) -> None:
        self.met_private_ip = False
        self.robots = Robots(lambda url: self.get(url, within=None).response)
        self._allow_private = allow_private
        self._heartbeat = heartbeat
        self._deadline = monotonic() + limits.CRAWL_SECONDS
        self._bytes = 0
        self._rest_since = self._pause = self._crawl_delay = 0.0

    def get(
        self,
        url: str,
        *,
        within: Scope | None,
        max_bytes: int | None = None,
        headers: Callable[[str], Mapping[str, str]] = lambda url: {},
    ) -> Arrival:
        """Every URL on the way is checked like the first. Only robots.txt itself is asked for `within` no scope."""
        trail = Trail()
        for _hop in range(limits.REDIRECTS + 1):
            if within is not None:
                if not self.robots.allow(url):
                    raise FetchError(_("robots.txt does not allow reading it."))
                self._crawl_delay = self.robots.delay(url)
            response = self._patient_request(url, max_bytes or limits.PAGE_BYTES, headers(url))
            if response.status not in _REDIRECTS or "Location" not in response.headers:
                return Arrival(response, trail)
            url = _destination(response)
            trail = Trail((*trail.hops, url), trail.is_permanent and response.status in _PERMANENT)
            if within is not None and url not in within:
                raise LeftScope(trail)
        raise FetchError(_("It redirects more than %(limit)d times.") % {"limit": limits.REDIRECTS})

    def _patient_request(self, url: str, max_bytes: int, headers: Mapping[str, str]) -> FetchedResponse:
        response = self._request(url, max_bytes, headers)
        if response.status == 429 or (response.status == 503 and response.headers.get("Retry-After")):
            seconds = _seconds_to_wait(response)
            if seconds > limits.RETRY_AFTER_SECONDS:
                raise LimitReached(_("The site asked to come back later."))
            self._pause = max(self._pause, seconds)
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
        turn = self._rest_since + max(self._pause, self._crawl_delay)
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


def _seconds_to_wait(response: FetchedResponse) -> float:
    asked = response.headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return int(asked[:9])
    if (until := parse_http_date_safe(asked)) is None:
        return limits.BACK_OFF_SECONDS
    return until - (parse_http_date_safe(response.headers.get("Date", "")) or time())  # by the server's own clock


def _destination(response: FetchedResponse) -> str:
    # http.client reads headers as Latin-1, and servers do send raw Hebrew in this one.
    location = response.headers["Location"].encode("latin-1", "replace").decode("utf-8", "replace")
    try:
        return crawlable(location, response.url)
    except ValueError as error:
        raise FetchError(_("It redirects to an address that cannot be used. %(why)s") % {"why": error}) from error
