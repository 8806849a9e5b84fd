"""The drills: what is done to a server, and what must hold meanwhile and afterwards."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

import httpx2
import psutil

from benchmarks.harness.processes import Failed, Server, holds_within
from benchmarks.harness.report import Figure, at_most

from .deployment import Deployment
from .traffic import Traffic

HEALTH = "/sandy/health"
NEED_THE_DATABASE = (HEALTH, "/sandy/api/config", "/sandy/api/conversations/unknown", "/")
# Each is about twice what an idle machine takes, and well under any timeout that could pass for it.
REFUSAL_SECONDS = 10
RECOVERY_SECONDS = 10
MORE_THREADS = 40
PATIENCE_SECONDS = 90


@contextmanager
def stopped(server: Server) -> Iterator[None]:
    server.stop()
    yield
    server.start()


@contextmanager
def frozen(server: Server) -> Iterator[None]:
    server.freeze()
    yield
    server.thaw()


@contextmanager
def killed(server: Server) -> Iterator[None]:
    server.kill()
    yield
    server.start()


@dataclass(frozen=True, kw_only=True)
class Drill:
    server: str  # a field of `Deployment`
    fault: Callable[[Server], AbstractContextManager[None]]
    is_held: bool = True  # else the server is started again at once
    kills_the_webs: bool = False

    def run(self, site: Deployment, traffic: Traffic, seconds: float) -> Iterator[Figure]:
        _wait_for("an answer in progress", lambda: any(each.first_text_at for each in traffic.listening()))
        began, threads = time.monotonic(), _threads(site)
        with self.fault(getattr(site, self.server)):
            if self.is_held:
                end = time.monotonic() + seconds
                if self.server == "postgres":
                    yield from _refusals(site, end, threads)
                time.sleep(max(end - time.monotonic(), 0))
            if self.kills_the_webs:
                _wait_for("the open answers to end", lambda: not traffic.listening())
                for web in site.webs.values():
                    web.kill()
                    web.start()
        yield from _recovery(site, traffic)
        visits = [each for each in traffic.visits if each.ended_at > began]
        if self.server == "postgres":
            waits = [each.ended_at - each.began_at for each in visits if each.status == 503]
            yield at_most("Slowest 503 to a question", max(waits, default=0), REFUSAL_SECONDS, " s")
        elif self.server == "redis":
            yield at_most("Visitors left without a reply", sum(not each.outcome for each in visits), 0)
        else:
            yield at_most("Visitors without the model's answer", sum(each.outcome != "answered" for each in visits), 0)


DRILLS = {
    "postgres-stopped": Drill(server="postgres", fault=stopped),
    "postgres-frozen": Drill(server="postgres", fault=frozen),
    "postgres-restarted": Drill(server="postgres", fault=killed, is_held=False),
    "postgres-stopped-webs-killed": Drill(server="postgres", fault=stopped, kills_the_webs=True),
    "redis-stopped": Drill(server="redis", fault=stopped),
    "redis-frozen": Drill(server="redis", fault=frozen),
    "redis-restarted": Drill(server="redis", fault=killed, is_held=False),
    "worker-stopped": Drill(server="worker", fault=stopped),
    "worker-frozen": Drill(server="worker", fault=frozen),
    "worker-restarted": Drill(server="worker", fault=killed, is_held=False),
}


def wait_for_jobs(site: Deployment) -> None:
    """Makes the jobs that clear up due, and waits until the worker has run one. A killed job keeps its lease."""
    ((now,),) = site.sql("SELECT now()")
    jobs = ["close_orphans", "sweep_ledger"]

    def one_has_run() -> bool:
        site.sql("UPDATE sandy_jobrecord SET due_at = now() WHERE name = ANY(%s) AND due_at > now()", jobs)
        succeeded = "SELECT 1 FROM sandy_jobrecord WHERE started_at > %s AND finished_at > started_at AND error = ''"
        return bool(site.sql(f"{succeeded} AND name = ANY(%s)", now, jobs))

    _wait_for("the worker to run a job", one_has_run)


def _refusals(site: Deployment, end: float, threads_before: int) -> Iterator[Figure]:
    urls = [url + path for url in site.webs for path in NEED_THE_DATABASE]
    replies, most_threads = [], 0
    with ThreadPoolExecutor(len(urls)) as askers:
        while not replies or time.monotonic() < end:
            replies += askers.map(_timed_status, urls)
            most_threads = max(most_threads, _threads(site))
            time.sleep(0.5)
    yield at_most("Other routes that gave no 503", sum(status != 503 for status, _ in replies), 0)
    yield at_most("Slowest of them", max(seconds for _, seconds in replies), REFUSAL_SECONDS, " s")
    yield at_most("More threads in a web process", max(most_threads - threads_before, 0), MORE_THREADS)


def _recovery(site: Deployment, traffic: Traffic) -> Iterator[Figure]:
    back = time.monotonic()
    _wait_for("health", lambda: all(_is_healthy(url) for url in site.webs))
    yield at_most("Healthy again after", time.monotonic() - back, RECOVERY_SECONDS, " s")
    _wait_for("the model's answers", lambda: traffic.answering_since(back) == set(site.webs))
    wait_for_jobs(site)


def _is_healthy(url: str) -> bool:
    reply = _get(url + HEALTH)
    return reply is not None and reply.status_code == 200 and reply.json()["redis"] == "ok"


def _timed_status(url: str) -> tuple[int, float]:
    began = time.monotonic()
    reply = _get(url)
    return 0 if reply is None else reply.status_code, time.monotonic() - began


def _get(url: str) -> httpx2.Response | None:
    try:
        return httpx2.get(url, timeout=2 * REFUSAL_SECONDS, trust_env=False, verify=False)  # loading roots takes time
    except httpx2.TransportError:
        return None


def _threads(site: Deployment) -> int:
    return max(psutil.Process(web.process.pid).num_threads() for web in site.webs.values())


def _wait_for(what: str, condition: Callable[[], object]) -> None:
    if not holds_within(PATIENCE_SECONDS, condition):
        raise Failed(f"Waited {PATIENCE_SECONDS} seconds for {what}.")
