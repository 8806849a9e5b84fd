"""Server CPU for an answer from an article of 2 MB, against one from a usual article, on SQLite"""

import json
import random
from collections.abc import Iterator
from contextlib import ExitStack

from .harness.model import loopback_model
from .harness.processes import Failed
from .harness.report import Figure, at_most
from .harness.script import pages, questions
from .harness.site import Site, scratch_site
from .harness.visitors import CHAT, Visit, visit
from .site_search import articles

KEY = "everything"
BYTES = 2_000_000
ROUNDS, IN_A_ROUND = 5, 8
GOAL = 2


def run() -> Iterator[Figure]:
    first, usual, long = _milliseconds(with_model=True)
    yield Figure("With a model: the first, usual, long", f"{first:.0f}, {usual:.1f}, {long:.1f} ms")
    yield at_most("  after the first", long / usual, GOAL, "×")
    first, usual, long = _milliseconds(with_model=False)
    yield Figure("Quoted: the first, usual, long", f"{first:.0f}, {usual:.1f}, {long:.1f} ms")
    yield Figure("  after the first", f"{long / usual:.2f}×")


def long_body() -> str:
    """The sample's pages over and over, which match every question, between invented text, which has many words."""
    parts, size, filler = [], 0, articles(0, BYTES)
    while size < BYTES:
        for page in pages().values():
            parts.append(f"# {page.title}\n\n{page.body}\n\n{next(filler)['body']}\n\n")
            size += len(parts[-1].encode())
    return "".join(parts).encode()[:BYTES].decode(errors="ignore")


def _milliseconds(*, with_model: bool) -> tuple[float, float, float]:
    """Both sites get the same questions in turn. No two are wordings of one question."""
    with ExitStack() as stack:
        models = [stack.enter_context(loopback_model(reads=key)) if with_model else "" for key in ("", KEY)]
        usual, long = (stack.enter_context(scratch_site(model_url=model)) for model in models)
        source = long.folder / "long.jsonl"
        source.write_text(json.dumps({"key": KEY, "title": "המדריך המלא", "body": long_body()}))
        long.manage("content_import", source)
        if not with_model:  # or search would quote the short pages
            long.manage("content_sample", "--remove")
        asked, outcome = _distinct_questions(), "answered" if with_model else "quoted"
        _cpu_seconds(usual, asked[:1], outcome)
        first = _cpu_seconds(long, asked[:1], outcome)
        spent = [0.0, 0.0]
        for start in range(1, 1 + ROUNDS * IN_A_ROUND, IN_A_ROUND):
            for at, site in enumerate((usual, long)):
                spent[at] += _cpu_seconds(site, asked[start : start + IN_A_ROUND], outcome)
    return 1000 * first, *(1000 * seconds / (ROUNDS * IN_A_ROUND) for seconds in spent)


def _distinct_questions() -> list[str]:
    clauses = [f"{clause.strip(' .')}?" for page in pages().values() for clause in page.summary.split(",")]
    return random.Random(0).sample([each for each in clauses if each in questions()], 1 + ROUNDS * IN_A_ROUND)


def _cpu_seconds(site: Site, asked: list[str], outcome: str) -> float:
    before = site.cpu_seconds()
    visits = visit(site.url + CHAT, (Visit(question=each) for each in asked), at_once=len(asked), arriving_over=1)
    if 2 * sum(each.outcome == outcome for each in visits) <= len(visits):  # search hands a few questions off
        raise Failed(f"Too few questions were {outcome}.\n{site.log()[-2000:]}")
    return site.cpu_seconds() - before
