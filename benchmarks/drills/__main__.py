"""Stops, freezes and restarts PostgreSQL, Redis and a Celery worker under traffic, and then checks the books."""

import argparse
import sys
from collections.abc import Iterable, Sequence

from benchmarks.harness.processes import Failed, Missing
from benchmarks.harness.report import Figure, hardware

from .books import check_books
from .deployment import Deployment, deployed
from .faults import DRILLS, wait_for_jobs
from .traffic import Traffic

FULL_SECONDS, QUICK_SECONDS = 80, 3
QUICK = [name for name in DRILLS if name.endswith(("-stopped", "-frozen"))]
LOG_LINES = 40


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.drills", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {', '.join(DRILLS)}; default: all")
    parser.add_argument("--quick", action="store_true", help=f"only stop and freeze, for {QUICK_SECONDS} seconds")
    parser.add_argument("--seconds", type=float, help=f"how long a fault lasts; default: {FULL_SECONDS}")
    parser.add_argument("--pgbouncer", action="store_true", help="reach PostgreSQL through PgBouncer")
    options = parser.parse_args()
    names = options.names or (QUICK if options.quick else list(DRILLS))
    if unknown := [name for name in names if name not in DRILLS]:
        parser.error(f"there is no drill {unknown[0]!r}; choose from {', '.join(DRILLS)}")
    seconds = options.seconds or (QUICK_SECONDS if options.quick else FULL_SECONDS)
    print(hardware())
    try:
        with deployed(behind_pgbouncer=options.pgbouncer) as site:
            if short := run(site, names, seconds):
                print_logs(site)
    except (Missing, Failed) as failure:
        sys.exit(f"The drills could not be run: {failure}")
    if short:
        sys.exit(f"\nShort of a goal: {', '.join(short)}")


def run(site: Deployment, names: Sequence[str], seconds: float) -> list[str]:
    """Returns the names of the parts that missed a goal."""
    try:
        with Traffic(site.webs) as traffic:
            wait_for_jobs(site)
            short = [name for name in names if not report(name, DRILLS[name].run(site, traffic, seconds))]
        return short if report("the books", check_books(site, traffic.visits)) else [*short, "the books"]
    except Failed:
        print_logs(site)
        raise


def report(name: str, figures: Iterable[Figure]) -> bool:
    print(f"\n{name}", flush=True)
    met = True
    for figure in figures:
        print(f"  {figure}", flush=True)
        met = met and figure.met
    return met


def print_logs(site: Deployment) -> None:
    for log in sorted(site.folder.glob("*.log")):
        print(f"\nThe end of {log.name}:", *log.read_text(errors="replace").splitlines()[-LOG_LINES:], sep="\n")


if __name__ == "__main__":
    main()
