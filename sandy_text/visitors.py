"""Which network a request came from, read from its headers."""

import ipaddress
from collections.abc import Mapping


def visitor_network(meta: Mapping[str, object], trusted_proxies: int, *, ipv6_prefix: int = 64) -> str:
    """`meta` is a request's CGI variables. An IPv6 visitor has a whole /64 at least, so all of it counts as one."""
    ip = _client_ip(str(meta.get("HTTP_X_FORWARDED_FOR", "")), str(meta.get("REMOTE_ADDR") or ""), trusted_proxies)
    return _network(ip, ipv6_prefix)


def _client_ip(header: str, peer: str, proxies: int) -> str:
    """Each trusted proxy appends the IP that it saw. Anything further left is the client's own claim."""
    forwarded = header.rsplit(",", proxies)
    if 0 < proxies <= len(forwarded) and forwarded[-proxies].strip():
        return forwarded[-proxies].strip()
    # Unless told otherwise, uvicorn swaps a loopback peer for whatever IP the header claims.
    return "" if peer in header else peer


def _network(ip: str, ipv6_prefix: int) -> str:
    if ip.startswith("["):  # some proxies add the port
        ip = ip[1:].partition("]")[0]
    elif ip.count(":") == 1:
        ip = ip.partition(":")[0]
    try:
        parsed = ipaddress.ip_address(ip)
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv6Address):
        return str(parsed.ipv4_mapped or f"{int(parsed) >> (128 - ipv6_prefix):x}/{ipv6_prefix}")
    return str(parsed)
