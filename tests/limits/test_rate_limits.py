import re
import time
from unittest import mock

import pytest
from django.test import RequestFactory

from sandy.limits import rate_limits
from sandy.limits.callers import web_caller
from sandy.limits.rate_limits import retry_after
from tests.support.redis_server import RedisServer


def visit(ip="192.0.2.1", forwarded=None):
    headers = {} if forwarded is None else {"X-Forwarded-For": forwarded}
    return web_caller(RequestFactory().get("/", REMOTE_ADDR=ip, headers=headers))


def admitted(rates, ip="192.0.2.1", group="chat", conversation=""):
    return retry_after(visit(ip), rates.split(), group=group, conversation=conversation) == 0


@pytest.fixture
def shared_cache(settings, tmp_path):
    options = {"socket_timeout": 0.6, "socket_connect_timeout": 0.6}
    backend = "django.core.cache.backends.redis.RedisCache"
    with RedisServer(tmp_path / "redis") as server:
        settings.CACHES = {"default": {"BACKEND": backend, "LOCATION": server.url, "OPTIONS": options}}
        yield server


def test_a_visitors_hash_is_the_one_that_the_first_release_stored(settings):
    settings.SECRET_KEY = "a fixed key"
    assert visit().limit_key == "932d3a25aa41a937e2e843dfd5b43e3f"
    assert visit("2001:db8:0:1::1").limit_key == "42ee83c763a66f5986a700431115d4e5"


def test_a_visitor_is_a_keyed_hash(settings):
    before = visit().limit_key
    settings.SECRET_KEY = "another"
    assert re.fullmatch("[0-9a-f]{32}", before)
    assert visit().limit_key != before


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("2001:db8:0:1::1", "2001:DB8:0:1:ffff::2", True),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", False),
        ("::ffff:192.0.2.1", "192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
        ("192.0.2.1:5000", "192.0.2.1", True),
        ("[2001:db8::1]:5000", "2001:db8::2", True),
        ("", "no ip \ud83d", True),
    ],
)
def test_a_visitor_is_an_ipv4_address_or_an_ipv6_network(one, other, same):
    assert (visit(one).limit_key == visit(other).limit_key) is same


def test_two_visitors_behind_a_trusted_proxy_are_two_buckets(sandy_settings):
    sandy_settings(TRUSTED_PROXIES=1)
    visitors = ["198.51.100.1", "198.51.100.2", "203.0.113.9, 198.51.100.1"]
    waits = [retry_after(visit(forwarded=each), ["visitor:1/d"], group="chat") for each in visitors]
    assert [wait == 0 for wait in waits] == [True, True, False]


def test_with_no_trusted_proxy_a_varying_forwarded_header_is_one_bucket():
    assert len({visit(forwarded=f"198.51.100.{n}").limit_key for n in range(5)}) == 1


@pytest.mark.parametrize(
    ("forwarded", "visitor"),
    [("203.0.113.9, 198.51.100.1, 10.0.0.1", "198.51.100.1"), ("203.0.113.9", "192.0.2.1"), (None, "192.0.2.1")],
)
def test_behind_two_proxies_only_their_own_entries_are_believed(sandy_settings, forwarded, visitor):
    sandy_settings(TRUSTED_PROXIES=2)
    assert visit(forwarded=forwarded).limit_key == visit(visitor).limit_key


def test_a_refused_request_counts_against_its_own_visitor_and_not_against_the_site():
    rates = "visitor:1/h visitor:3/d site:3/d"
    assert [admitted(rates) for _ in range(3)] == [True, False, False]
    assert not admitted("visitor:3/d")
    assert [admitted(rates, f"192.0.2.{n}") for n in (2, 3, 4)] == [True, True, False]


def test_what_the_sites_short_window_refused_does_not_fill_its_long_one():
    assert [admitted("site:3/d site:1/h") for _ in range(5)] == [True] + [False] * 4
    assert admitted("site:3/d")


@pytest.mark.parametrize(
    ("addresses", "visitors"), [("2001:db8:0:{:x}::1", 2), ("2001:db8:0:{:x}00::1", 8)], ids=["/56", "/48"]
)
def test_one_subscribers_many_networks_are_a_few_visitors(addresses, visitors):
    rates = "visitor:3/d site:25/d"
    assert sum(admitted(rates, addresses.format(n)) for n in range(1, 40) for _ in range(4)) == 3 * visitors
    assert admitted(rates, "2001:db8:1::1")


def test_a_flooding_visitor_leaves_room_for_a_neighbour():
    assert sum(admitted("visitor:3/d", "2001:db8:0:1::1") for _ in range(40)) == 3
    assert admitted("visitor:3/d", "2001:db8:0:2::1")


def test_a_conversation_is_limited_from_any_address_and_no_conversation_is_skipped():
    rates = "conversation:1/d"
    assert [admitted(rates, f"192.0.2.{n}", conversation="a") for n in (1, 2)] == [True, False]
    assert all([admitted(rates, conversation="b"), admitted(rates), admitted(rates)])


def test_groups_count_apart_and_a_rate_written_twice_counts_once():
    assert all(admitted("visitor:1/d visitor:1/24h", group=group) for group in ("chat", "feedback"))


def test_waiting_as_long_as_told_is_enough(monkeypatch):
    rates, now = ["visitor:1/m", "visitor:2/h"], time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    waits = [retry_after(visit(), rates, group="chat") for _ in range(2)]
    assert waits == [0, 3600]
    now += waits[1]
    assert retry_after(visit(), rates, group="chat") == 0


def test_processes_share_their_counts_and_store_no_address(shared_cache, sandy_settings):
    assert admitted("visitor:1/9999d")
    sandy_settings()  # forgets what this process counted
    assert not admitted("visitor:1/9999d")
    assert "192.0.2.1" not in str(shared_cache.client.keys())


def test_with_redis_away_the_process_goes_on_from_its_own_count(shared_cache):
    assert admitted("visitor:2/d")
    with shared_cache.stopped():
        assert [admitted("visitor:2/d") for _ in range(2)] == [True, False]


def test_only_the_first_request_waits_for_a_cache_that_hangs(shared_cache):
    with shared_cache.frozen(), mock.patch.object(rate_limits, "get_usage", wraps=rate_limits.get_usage) as asked:
        assert [admitted("visitor:2/d site:9/d") for _ in range(3)] == [True, True, False]
    assert asked.call_count == 1


def test_the_limit_holds_on_a_dummy_cache(settings):
    settings.CACHES = {"default": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}}
    assert [admitted("visitor:2/d") for _ in range(3)] == [True, True, False]


def test_a_crowd_of_addresses_takes_bounded_memory_and_does_not_reset_the_site_limit(monkeypatch):
    monkeypatch.setattr(rate_limits, "MOST_LOCAL_BUCKETS", 20)
    assert sum(admitted("visitor:1/d site:100/d", f"2001:db8:{n:x}::1") for n in range(400)) == 100
    assert len(rate_limits._local._windows) == 20
