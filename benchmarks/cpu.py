"""Server CPU for an answer, against a bare Django view that relays the same two SDK calls"""

from collections.abc import Iterator
from itertools import islice

from .harness.model import loopback_model
from .harness.processes import Failed
from .harness.report import Figure, at_most
from .harness.script import shuffled_questions
from .harness.site import Site, scratch_site
from .harness.visitors import CHAT, Visit, unanswered, visit

PLAIN, RAW = "/bare/plain", "/bare/raw"
ROUTES = (CHAT, PLAIN, RAW)
ROUNDS, AT_ONCE = 6, 25
GOAL = 2.0


def run() -> Iterator[Figure]:
    for stack, embedded in (("Embedded", True), ("PostgreSQL and Redis", False)):
        with (
            loopback_model() as model,
            scratch_site(model_url=model, embedded=embedded, settings="benchmarks.bare.settings") as site,
        ):
            ms = milliseconds_for_an_answer(site)
        yield Figure(f"{stack}: Sandy, bare, bare raw", ", ".join(f"{ms[route]:.1f}" for route in ROUTES) + " ms")
        yield at_most("  against the bare view", ms[CHAT] / ms[PLAIN], GOAL, "×")
        yield Figure("  against a bare view that reads raw events", f"{ms[CHAT] / ms[RAW]:.2f}×")


def milliseconds_for_an_answer(site: Site) -> dict[str, float]:
    """In each round every route gets the same new questions, and the routes take turns to go first."""
    questions = shuffled_questions()
    warm_up = list(islice(questions, 2 * AT_ONCE))
    for route in ROUTES:
        _cpu_seconds(site, route, warm_up)
    spent = dict.fromkeys(ROUTES, 0.0)
    for number in range(ROUNDS):
        asked, first = list(islice(questions, AT_ONCE)), number % len(ROUTES)
        for route in ROUTES[first:] + ROUTES[:first]:
            spent[route] += _cpu_seconds(site, route, asked)
    return {route: 1000 * seconds / (ROUNDS * AT_ONCE) for route, seconds in spent.items()}


def _cpu_seconds(site: Site, route: str, questions: list[str]) -> float:
    before = site.cpu_seconds()
    visits = visit(site.url + route, (Visit(question=q) for q in questions), at_once=len(questions), arriving_over=1)
    if lost := unanswered(visits):
        raise Failed(f"{route} left {lost} questions without the model's answer.\n{site.log()[-2000:]}")
    return site.cpu_seconds() - before
