"""The stream on which a visitor waits."""

from contextlib import ExitStack, contextmanager

import pytest
from django.db import OperationalError

from sandy.inbox import watching
from tests.support.web import events_of


@pytest.fixture(autouse=True)
def quick_looks(monkeypatch):
    monkeypatch.setattr(watching, "LOOK_EVERY_SECONDS", 0.02)


@contextmanager
def listening(server, visitor):
    with server.http.stream("GET", f"{visitor.path}/events") as response:
        yield events_of(response.iter_lines())


def test_every_tab_hears_of_a_reply_and_of_erasure_but_not_of_a_note(server, waiting, noa):
    with listening(server, waiting) as first, listening(server, waiting) as second:
        revision = waiting.sees()["revision"]
        assert next(first) == next(second) == ("change", {"revision": revision})

        noa.does("notes", waiting, text="הערה")
        noa.replies(waiting)
        assert next(first) == next(second) == ("change", {"revision": revision + 1})
        assert waiting.sees()["revision"] == revision + 1

        waiting.http.delete(waiting.path)
        assert list(first) == list(second) == [("gone", {})]


def test_past_the_limit_a_stream_gives_the_revision_and_ends(server, waiting, monkeypatch):
    monkeypatch.setattr(watching, "MOST_WATCHES_OF_A_THREAD", 1)

    with listening(server, waiting) as first, ExitStack() as stack:
        news = next(first)
        assert list(stack.enter_context(listening(server, waiting))) == [news]


def test_a_stream_ends_when_it_can_no_longer_know(server, waiting, monkeypatch):
    def away(_):
        raise OperationalError

    with listening(server, waiting) as stream:
        next(stream)
        monkeypatch.setattr(watching, "revisions_of", away)
        assert list(stream) == []


def test_under_wsgi_the_stream_is_one_event_and_only_a_request_has_one(waiting, visitor):
    assert waiting.http.get(f"{waiting.path}/events").content.decode().count("event: ") == 1

    visitor.token = None
    visitor.says("שלום")
    assert visitor.http.get(f"{visitor.path}/events").json()["error"] == "no_request"
