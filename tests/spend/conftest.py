import pytest

from tests.support.clock import Clock
from tests.support.redis_server import RedisServer

from .helpers import israel


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch, israel("2026-06-10 12:10"))


@pytest.fixture
def redis_server(tmp_path, sandy_settings):
    with RedisServer(tmp_path / "redis") as server:
        sandy_settings(REDIS_URL=server.url)
        yield server


@pytest.fixture(params=["embedded", "redis"])
def store(request, sandy_settings, clock):
    if request.param == "redis":
        request.getfixturevalue("redis_server")
    else:
        sandy_settings(REDIS_URL="")
    return request.param
