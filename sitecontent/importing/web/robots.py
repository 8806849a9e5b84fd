"""Each host's robots.txt, read when it is first needed."""

from collections.abc import Callable
from urllib.parse import urljoin

from protego import Protego

from . import limits
from .fetching import FetchedResponse, FetchError, status_reason


class Robots:
    def __init__(self, download: Callable[[str], FetchedResponse]) -> None:
        self._download = download
        self._rules: dict[str, Protego | FetchError] = {}

    def allow(self, url: str) -> bool:
        return bool(self._rules_for(url).can_fetch(url, limits.ROBOT_NAME))

    def delay(self, url: str) -> float:
        return self._rules_for(url).crawl_delay(limits.ROBOT_NAME) or 0

    def sitemaps(self, url: str) -> list[str]:
        return list(self._rules_for(url).sitemaps)

    def _rules_for(self, url: str) -> Protego:
        """Raises FetchError: a host whose rules cannot be read is not crawled."""
        address = urljoin(url, "/robots.txt")
        if address not in self._rules:
            try:
                response = self._download(address)
                if response.is_failure:
                    raise FetchError(f"robots.txt: {status_reason(response.status)}")
            except FetchError as error:
                self._rules[address] = error
            else:
                # RFC 9309 makes it UTF-8, whatever charset the server adds to the header.
                text = response.body[: limits.ROBOTS_BYTES].decode("utf-8-sig", "replace")
                self._rules[address] = self._rules[response.url] = Protego.parse(text)
        rules = self._rules[address]
        if isinstance(rules, FetchError):
            raise rules.with_traceback(None)
        return rules
