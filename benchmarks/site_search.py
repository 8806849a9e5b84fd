"""The CPU of a search on the help site, the database's included, at 2,000 articles and at 20,000."""

import json
import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from functools import cache
from itertools import accumulate, count
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from .harness import services
from .harness.processes import ENVIRONMENT, ROOT, Failed, finish
from .harness.report import Figure, at_most

SIZES = (2_000, 20_000)
ROUNDS = 7
LETTERS = "אבגדהוזחטיכלמנסעפצקרשת"
PREFIXES, SUFFIXES = ("", "", "", "", "ה", "ו", "ב", "ל"), ("", "", "", "", "ים", "ות")
VOCABULARY = 5_000  # once inflected, somewhat more different words than real articles of that length use
# Each query's words, as ranges of their rank in frequency.
QUERIES = {
    "a common word": [(0, 20)],
    "a rare word": [(2_000, VOCABULARY)],
    "three words": [(0, 20), (20, 100), (100, 500)],
    "ten words, not all found": [(0, 100)] * 4 + [(100, 2_000)] * 6,
}


def run() -> Iterator[Figure]:
    for database, server in {"SQLite": nullcontext((None, "")), "PostgreSQL": services.postgres()}.items():
        with server as (_, url), TemporaryDirectory(prefix="sandy-bench-") as folder:
            variables = {"DJANGO_SETTINGS_MODULE": "config.settings", "SANDY_DATA_DIR": folder, "DATABASE_URL": url}
            output = finish([sys.executable, "-m", __name__], env=ENVIRONMENT | variables, cwd=ROOT)
        small, large = json.loads(output.splitlines()[-1])
        for name in large:
            yield Figure(f"{database}, {name}", f"{small[name]:.1f}, {large[name]:.1f}")
        for kind in QUERIES:
            yield at_most(f"{database}, growth for {kind}", large[f"ms for {kind}"] / small[f"ms for {kind}"], 2, "×")


@cache
def vocabulary() -> list[str]:
    chance = random.Random(0)
    return ["".join(chance.choices(LETTERS, k=chance.randint(3, 6))) for _ in range(VOCABULARY)]


def articles(start: int, stop: int) -> Iterator[dict[str, str]]:
    """About 1,500 characters of invented words, inflected, and as unevenly frequent as real ones (Zipf's law)."""
    chance = random.Random(start)
    weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

    def phrase(length: int) -> str:
        words = chance.choices(vocabulary(), cum_weights=weights, k=length)
        return " ".join(
            map(
                "".join, zip(chance.choices(PREFIXES, k=length), words, chance.choices(SUFFIXES, k=length), strict=True)
            )
        )

    for number in range(start, stop):
        body = "\n\n".join(f"## {phrase(3)}\n\n{phrase(42)}." for _ in range(5))
        yield {"key": f"article-{number}", "title": phrase(5), "summary": phrase(15), "body": body}


def cpu_of(work: Callable[[], object]) -> float:
    """Seconds, of this process and of the database server's."""
    from django.db import connection

    servers = []
    if connection.vendor == "postgresql":
        postmaster = psutil.Process(ask("SELECT pg_backend_pid()")).parent()
        servers = [postmaster, *postmaster.children()]
    before = {}
    for server in servers:
        with suppress(psutil.NoSuchProcess):  # a vacuum's worker comes and goes
            before[server] = sum(server.cpu_times()[:2])
    started = time.process_time()
    work()
    spent = time.process_time() - started
    for server, seconds in before.items():
        with suppress(psutil.NoSuchProcess):
            spent += sum(server.cpu_times()[:2]) - seconds
    return spent


def ask(sql: str) -> int:
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()[0]


def megabytes() -> float:
    from django.db import connection

    if connection.vendor == "postgresql":
        return ask("SELECT pg_database_size(current_database())") / 1e6
    return ask("PRAGMA page_count") * ask("PRAGMA page_size") / 1e6


def grow(start: int, stop: int) -> dict[str, float]:
    """Stores and then indexes, to tell the two apart."""
    from sitecontent.search.mending import mend
    from sitecontent.writing import write_articles

    rows, empty = list(articles(start, stop)), megabytes()
    storing, stored = cpu_of(lambda: write_articles(rows)), megabytes()
    indexing = cpu_of(mend)
    return {
        "CPU s to store": storing,
        "CPU s to index": indexing,
        "MB of articles": stored - empty,
        "MB of index": megabytes() - stored,
    }


def search_times() -> dict[str, float]:
    from django.test import Client

    client, visitors = Client(SERVER_NAME="localhost"), count()

    def search(queries: list[str]) -> None:
        pages = [client.get("/search/", {"q": each}, REMOTE_ADDR=f"2001:db8:{next(visitors):x}::1") for each in queries]
        if any(page.status_code != 200 for page in pages) or not any('class="listing"' in page.text for page in pages):
            raise Failed("A search was refused, or none found anything.")

    times = {}
    for kind, ranks in QUERIES.items():
        chance = random.Random(kind)
        queries = [" ".join(vocabulary()[chance.randrange(*each)] for each in ranks) for _ in range(30)]
        rounds = [cpu_of(lambda queries=queries: search(queries)) for _ in range(ROUNDS)]
        times[f"ms for {kind}"] = 1000 * median(rounds) / len(queries)
    return times


if __name__ == "__main__":
    import django
    from django.core.management import call_command

    from sitecontent.signals import articles_changed, articles_written

    django.setup()
    articles_changed.receivers.clear()
    articles_written.receivers.clear()
    call_command("migrate", verbosity=0)
    first = grow(0, SIZES[0])
    at_first = first | search_times()
    in_all = {name: first[name] + amount for name, amount in grow(*SIZES).items()}
    print(json.dumps([at_first, in_all | search_times()]))
