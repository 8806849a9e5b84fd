"""A real PostgreSQL that freezes, stops and restarts, under the database settings that a host may have."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from django.db import OperationalError, close_old_connections, connection, connections, transaction
from django.db.backends.postgresql.base import DatabaseWrapper
from django.test import Client
from psycopg_pool.base import AttemptWithBackoff

from benchmarks.harness import services
from sandy.outages import database_watch
from sandy.outages.database_watch import watched
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

# Left alone, each of these would wait for longer than a test may take.
POOL = {"OPTIONS": {"pool": {"min_size": 3, "timeout": 600}}, "CONN_HEALTH_CHECKS": True}
HOSTS = {
    "plain": {"OPTIONS": {"connect_timeout": 600}},
    "persistent": {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True},
    "pool": POOL,
}


@pytest.fixture(scope="module")
def postgres():
    with services.postgres() as (server, url):
        server.url = url
        yield server


@pytest.fixture
def host(postgres, monkeypatch, django_db_blocker):
    """Returns a function that sets up the database, and gives a thread that uses it."""
    with django_db_blocker.unblock(), ExitStack() as stack:

        def set_up(settings, behind_pgbouncer=False):
            url = stack.enter_context(services.pgbouncer(postgres.url))[1] if behind_pgbouncer else postgres.url
            where = {"NAME": "postgres", "USER": "sandy", "HOST": "127.0.0.1", "PORT": urlsplit(url).port}
            databases = {"default": {"ENGINE": "django.db.backends.postgresql", **where, **settings}}
            monkeypatch.setitem(connections.settings, "default", connections.configure_settings(databases)["default"])
            monkeypatch.setattr(DatabaseWrapper, "_connection_pools", {})
            monkeypatch.setattr(database_watch, "_watch", database_watch._Watch())
            monkeypatch.setattr(AttemptWithBackoff, "INITIAL_DELAY", 600)  # as after a long outage
            thread = stack.enter_context(ThreadPoolExecutor(1))
            stack.callback(thread.submit, lambda: (connection.close(), connection.close_pool()))
            stack.callback(postgres.thaw)
            return lambda function, *arguments: thread.submit(function, *arguments).result()

        yield set_up


def query(sql="SELECT 1"):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()[0]


def works():
    try:
        with watched():
            return query() == 1
    except OperationalError:
        return False
    finally:
        close_old_connections()


@pytest.mark.parametrize(
    ("name", "behind_pgbouncer"), [("plain", False), ("persistent", False), ("pool", False), ("plain", True)]
)
def test_nobody_waits_for_a_frozen_server_and_it_is_used_again_when_it_wakes(host, postgres, name, behind_pgbouncer):
    run = host(HOSTS[name], behind_pgbouncer)
    assert run(works)

    postgres.freeze()
    assert [run(works) for _ in range(50)] == [False] * 50
    postgres.thaw()

    wait_until(lambda: run(works))


def test_a_probe_that_is_always_refused_shuts_nobody_out_for_good(host, postgres, monkeypatch):
    monkeypatch.setattr(database_watch, "_server_answers", lambda: False)
    monkeypatch.setattr(database_watch, "PROBE_SECONDS", 0)
    run = host(POOL)
    assert run(works)

    postgres.freeze()
    assert not run(works)
    postgres.thaw()

    wait_until(lambda: run(works))


def test_a_commit_that_hangs_is_given_up(host, postgres):
    def commit_into_a_freeze():
        with watched(), transaction.atomic():
            query()
            postgres.freeze()

    run = host(HOSTS["persistent"])
    with pytest.raises(OperationalError):
        run(commit_into_a_freeze)
    postgres.thaw()

    wait_until(lambda: run(works))


def test_a_slow_query_on_a_sound_server_is_left_alone(host):
    run = host(POOL)

    assert run(watched()(query), "SELECT 1 FROM pg_sleep(3)") == 1


def test_a_pool_is_not_left_to_sleep_after_the_server_is_back(host, postgres):
    run = host(POOL)
    assert run(works)

    postgres.stop()
    assert not run(works)
    postgres.start()

    wait_until(lambda: run(works))


def test_the_first_visitor_after_a_restart_is_not_held_up_by_the_pools_dead_connections(host, postgres):
    run = host(POOL)
    assert run(works)
    run(lambda: connection.pool.wait())

    postgres.stop()
    postgres.start()

    assert run(works)


@pytest.mark.parametrize("path", ["health", "api/config"])
def test_the_visitors_routes_need_no_middleware_for_it(host, postgres, settings, path):
    settings.MIDDLEWARE = []
    run = host(HOSTS["plain"])

    postgres.freeze()
    assert run(Client().get, f"/sandy/{path}").status_code == 503
    postgres.thaw()

    wait_until(lambda: run(works))
