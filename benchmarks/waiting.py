"""500 visitors who wait for a person on one process, on PostgreSQL and Redis"""

import http.client
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from urllib.parse import urlsplit

import psycopg

from .harness.model import loopback_model
from .harness.processes import Failed
from .harness.report import Figure, at_most
from .harness.script import shuffled_questions
from .harness.site import Site, scratch_site
from .harness.visitors import CHAT, Visit, unanswered, visit

WAITING = 500
ROUNDS, QUESTIONS = 4, 15
GOAL = 1.2
IDLE_SECONDS, STREAM_SECONDS = 20, 105  # a stream is opened again after the latter, on average
OPEN_REQUESTS = f"""
from sandy.inbox.visitor_actions import request_person
from sandy.models import Conversation
for _ in range({WAITING}):
    request_person(conversation := Conversation(), {{"phone": "052-2345678"}}, "?")
    print(conversation.token)
"""


def run() -> Iterator[Figure]:
    with loopback_model() as model, scratch_site(model_url=model, embedded=False) as site:
        tokens = site.manage("shell", "--no-imports", "-c", OPEN_REQUESTS).split()
        questions, alone, beside, connections, megabytes = shuffled_questions(), [], [], 0, 0.0
        _waits(site, list(islice(questions, QUESTIONS)))  # warms up
        for _ in range(ROUNDS):
            asked = list(islice(questions, 2 * QUESTIONS))
            alone += _waits(site, asked[::2])
            with _listening(site, tokens):
                beside += _waits(site, asked[1::2])
                connections, megabytes = max(connections, site.database_connections()), site.megabytes()
        idle = site.cpu_seconds()
        with _listening(site, tokens) as streams:
            connected = site.cpu_seconds()
            time.sleep(IDLE_SECONDS)
            core_share = (site.cpu_seconds() - connected) / IDLE_SECONDS + (connected - idle) / STREAM_SECONDS
            heard_in = _seconds_until_all_hear(site, streams)
    medians = statistics.median(alone), statistics.median(beside)
    yield Figure("Wait for the first text: alone, beside them", ", ".join(f"{1000 * s:.0f}" for s in medians) + " ms")
    yield at_most("  beside them, against alone", medians[1] / medians[0], GOAL, "×")
    yield at_most("Database connections", connections, 12)
    yield Figure("Their share of a core, with reconnecting", f"{core_share:.0%}")
    yield Figure("Memory", f"{megabytes:.0f} MB")
    yield at_most("Until all have heard of a change", heard_in, 2, " s")


def _waits(site: Site, questions: list[str]) -> list[float]:
    waits = []
    for question in questions:
        began = time.monotonic()
        (made,) = visit(site.url + CHAT, [Visit(question=question)], at_once=1)
        if unanswered([made]):
            raise Failed(f"A question got no answer from the model.\n{site.log()[-2000:]}")
        waits.append(made.first_text_at - began)
    return waits


@contextmanager
def _listening(site: Site, tokens: list[str]) -> Iterator[list[http.client.HTTPResponse]]:
    with ExitStack() as stack:
        streams = []
        for number, token in enumerate(tokens):
            own_ip = f"127.0.{1 + number // 250}.{1 + number % 250}", 0  # one IP would meet the rate limit
            connection = http.client.HTTPConnection(urlsplit(site.url).netloc, timeout=30, source_address=own_ip)
            stack.callback(connection.close)
            connection.request("GET", f"/sandy/api/conversations/{token}/events")
            streams.append(stack.enter_context(connection.getresponse()))
            _hear_a_change(streams[-1])
        yield streams
    time.sleep(2)  # the server sees them go


def _seconds_until_all_hear(site: Site, streams: list[http.client.HTTPResponse]) -> float:
    with psycopg.connect(site.environment["DATABASE_URL"]) as database:
        database.execute("UPDATE sandy_inboxthread SET revision = revision + 1")
    began = time.monotonic()
    for stream in streams:
        _hear_a_change(stream)
    return time.monotonic() - began


def _hear_a_change(stream: http.client.HTTPResponse) -> None:
    if not any(line.startswith(b"event: change") for line in stream):
        raise Failed(f"A waiting visitor's stream ended early, with HTTP {stream.status}.")
