"""One HTTP request, bounded in size and time, to an IP that was checked."""

import http.client
import ipaddress
import socket
import ssl
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from urllib.parse import urlsplit

from django.utils.translation import gettext as _
from urllib3 import BaseHTTPResponse, HTTPHeaderDict
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError

from sandy_text.urls import DEFAULT_PORTS

from . import limits

IPAddress = ipaddress.IPv4Address | ipaddress.IPv6Address
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_HEADERS = {
    "User-Agent": f"Mozilla/5.0 (compatible; {limits.ROBOT_NAME}/1.0)",
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.5",
    "Accept-Encoding": "gzip",
    "Accept-Language": "he,en;q=0.5",
}


class FetchError(Exception):
    """The message is the reason, for people."""


class Unreachable(FetchError):
    """The server did not answer, which says nothing about the page."""


@dataclass(frozen=True)
class FetchedResponse:
    url: str
    status: int
    headers: HTTPHeaderDict
    body: bytes
    peer: IPAddress

    @property
    def content_type(self) -> str:
        return self.headers.get("Content-Type", "").lower()

    @property
    def is_failure(self) -> bool:
        """The server could not answer now, which says nothing about what was asked for."""
        return self.status == 429 or self.status >= 500


def is_public(ip: IPAddress) -> bool:
    if isinstance(ip, ipaddress.IPv6Address):
        if ip in _NAT64:
            return is_public(ipaddress.IPv4Address(ip.packed[-4:]))
        if inner := ip.ipv4_mapped or ip.sixtofour:
            return is_public(inner)
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def fetch(url: str, *, allow_private: bool, max_bytes: int, headers: Mapping[str, str]) -> FetchedResponse:
    """Follows no redirect. The name is resolved once, so a second answer from DNS cannot lead elsewhere."""
    parts = urlsplit(url)
    host, port = parts.hostname or "", parts.port or DEFAULT_PORTS[parts.scheme]
    try:
        connection, peer = _connect(_resolve(host, port, allow_private), port, host, parts.scheme == "https")
        with closing(connection), _deadline(connection.sock):
            target = f"{parts.path}?{parts.query}" if parts.query else parts.path
            sent = {"Host": parts.netloc, **_HEADERS, **headers}
            connection.request("GET", target, headers=sent, preload_content=False)
            with closing(connection.getresponse()) as reply:
                body = _read_body(reply, max_bytes) if reply.status == 200 else b""
                return FetchedResponse(url, reply.status, reply.headers, body, peer)
    except ssl.SSLCertVerificationError as error:
        raise Unreachable(_("The site's security certificate is not valid.")) from error
    except (OSError, ValueError, HTTPError, http.client.HTTPException) as error:
        raise Unreachable(_("The connection failed or was cut short.")) from error


def status_reason(status: int) -> str:
    return _("The server answered %(status)d.") % {"status": status}


def too_large(max_bytes: int) -> str:
    return _("It is larger than %(limit)d MB.") % {"limit": max_bytes // 2**20}


def _read_body(reply: BaseHTTPResponse, max_bytes: int) -> bytes:
    body = bytearray()
    for piece in reply.stream(2**16):  # decompressed a piece at a time
        body += piece
        if len(body) > max_bytes:
            raise FetchError(too_large(max_bytes))
    return bytes(body)


def _resolve(host: str, port: int, allow_private: bool) -> list[IPAddress]:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise Unreachable(_("The name %(host)s was not found.") % {"host": host}) from error
    ips = list(dict.fromkeys(ipaddress.ip_address(each[4][0]) for each in found))
    if not allow_private and not all(map(is_public, ips)):
        raise FetchError(_("%(host)s is a private address, and those are refused here.") % {"host": host})
    return ips


def _connect(ips: list[IPAddress], port: int, host: str, secure: bool) -> tuple[HTTPConnection, IPAddress]:
    failure: Exception = ConnectionError()
    # One of each family: a machine often has a route to only one of them.
    for ip in {each.version: each for each in reversed(ips)}.values():
        timeout = limits.CONNECT_SECONDS
        connection = (
            HTTPSConnection(str(ip), port, timeout=timeout, server_hostname=host, ssl_context=_tls())
            if secure
            else HTTPConnection(str(ip), port, timeout=timeout)
        )
        try:
            connection.connect()
        except (OSError, HTTPError) as error:
            connection.close()
            failure = error
        else:
            connection.timeout = limits.REQUEST_SECONDS
            return connection, ip
    raise failure


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


@contextmanager
def _deadline(connected: socket.socket) -> Iterator[None]:
    """A socket's own timeout starts again with every byte, so a server that drips would never meet it."""
    expired = threading.Event()

    def cut() -> None:
        expired.set()
        with suppress(OSError):
            connected.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(limits.REQUEST_SECONDS, cut)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if expired.is_set():
            raise Unreachable(_("No full answer came within %(limit)d seconds.") % {"limit": limits.REQUEST_SECONDS})
