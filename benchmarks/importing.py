"""How an import's time and memory grow from 1,000 articles to 10,000, and from a PDF of 50 pages to 500, on SQLite."""

import csv
import json
import random
import resource
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import psutil

from .harness.processes import ENVIRONMENT, ROOT, Failed, finish
from .harness.report import Figure, at_most

SIZES = (1_000, 10_000)
PDF_PAGES = (50, 500)
LEVEL = 1.5  # the most that memory may grow and still be called level
CHILD_PEAK = "the child's peak MB"
LETTERS = "אבגדהוזחטיכלמנסעפצקרשת"
# Indexing costs the same whatever the format, and far more than reading, so it is measured once.
CASES = {"ZIP": (".zip", ""), "CSV": (".csv", ""), "JSONL": (".jsonl", ""), "ZIP, indexed": (".zip", "index")}
NOISE = 1.25  # the allowance for timing on a shared machine


def run() -> Iterator[Figure]:
    growth = SIZES[1] / SIZES[0]
    for case in CASES:
        small, large = (measure(*CASES[case], size) for size in SIZES)
        for name in large:
            yield Figure(f"{case}, {name}: 1,000, 10,000", f"{small[name]:.1f}, {large[name]:.1f}")
        yield at_most(f"{case}, growth of time", large["CPU s"] / small["CPU s"], growth * NOISE, "×")
        yield at_most(f"{case}, growth of memory", large["peak MB"] / small["peak MB"], growth, "×")
    yield from pdf_figures()


def pdf_figures() -> Iterator[Figure]:
    small, large = (measure(".pdf", "", pages) for pages in PDF_PAGES)
    for name in large:
        yield Figure(f"PDF, {name}: 50, 500 pages", f"{small[name]:.1f}, {large[name]:.1f}")
    yield at_most("PDF, growth of time", large["CPU s"] / small["CPU s"], PDF_PAGES[1] / PDF_PAGES[0] * NOISE, "×")
    for name in ("peak MB", CHILD_PEAK):
        yield at_most(f"PDF, growth of {name}", large[name] / small[name], LEVEL, "×")


def measure(suffix: str, indexing: str, size: int) -> dict[str, float]:
    with TemporaryDirectory(prefix="sandy-bench-") as folder:
        source = Path(folder, f"articles{suffix}")
        write(source, articles(size))
        variables = {"DJANGO_SETTINGS_MODULE": "config.settings", "SANDY_DATA_DIR": folder}
        command = [sys.executable, "-m", "benchmarks.importing", source, indexing]
        output = finish(command, env=ENVIRONMENT | variables, cwd=ROOT)
    figures = json.loads(output.splitlines()[-1])
    if figures.pop("counts") != [1 if suffix == ".pdf" else size] * 2:
        raise Failed(f"Not every article of {source.name} was created, and then found unchanged.")
    return figures


def articles(count: int) -> Iterator[dict[str, str]]:
    """Each is five sections of invented words, about 1,500 characters in all."""
    chance = random.Random(0)
    words = ["".join(chance.choices(LETTERS, k=chance.randint(3, 7))) for _ in range(5000)]

    def phrase(length: int) -> str:
        return " ".join(chance.choices(words, k=length))

    for number in range(count):
        body = "\n\n".join(f"## {phrase(3)}\n\n{phrase(46)}." for _ in range(5))
        yield {"key": f"article-{number}", "title": phrase(5), "body": body}


def write(path: Path, rows: Iterator[dict[str, str]]) -> None:
    if path.suffix == ".pdf":
        from .harness.pdf_manual import manual_of  # not at the top, where it would add to what is measured

        path.write_bytes(manual_of(rows))
        return
    if path.suffix == ".zip":
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            for row in rows:
                archive.writestr(f"{row['key']}.md", f"---\ntitle: {row['title']}\n---\n{row['body']}")
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerow(["key", "title", "body"])
            csv.writer(file).writerows(row.values() for row in rows)
        else:
            file.writelines(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows)


def cpu_seconds() -> float:
    """With that of the child that parses a PDF."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def watch_children(peak: dict[str, float]) -> None:
    """Sampled, since a child's own count of its peak starts from its parent's."""
    while True:
        time.sleep(0.2)
        with suppress(psutil.Error):
            for child in psutil.Process().children():
                while "pdf_text" in child.cmdline():  # listing the children again would cost more
                    peak[CHILD_PEAK] = max(peak.get(CHILD_PEAK, 0), child.memory_info().rss / 1e6)
                    time.sleep(0.05)


def import_twice(source: str) -> dict[str, object]:
    from sitecontent.importing import read_source, run_import

    child_peak: dict[str, float] = {}
    if source.endswith(".pdf"):
        threading.Thread(target=watch_children, args=[child_peak], daemon=True).start()
    started = cpu_seconds()
    first = run_import(read_source(source, trusted=True))
    between = cpu_seconds()
    second = run_import(read_source(source, trusted=True))
    return {
        "counts": [len(first.created), len(second.unchanged)],
        "CPU s": between - started,
        "CPU s, unchanged": cpu_seconds() - between,
        "peak MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
        **child_peak,
    }


if __name__ == "__main__":
    import django
    from django.core.management import call_command

    from sitecontent.signals import articles_changed, articles_written

    django.setup()
    if not sys.argv[2]:
        articles_changed.receivers.clear()
        articles_written.receivers.clear()
    call_command("migrate", verbosity=0)
    print(json.dumps(import_twice(sys.argv[1])))
