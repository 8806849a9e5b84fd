"""The knowledge page's first load at 2,000 and 20,000 articles, and visitors' wait while a lost index is rebuilt"""

import json
import shutil
import sys
import time
from collections.abc import Iterator
from statistics import median
from urllib.request import urlopen

from .harness.model import loopback_model
from .harness.processes import Failed, finish, holds_within
from .harness.report import Figure, at_most
from .harness.script import shuffled_questions
from .harness.site import Site, scratch_site
from .harness.visitors import CHAT, Visit, visit
from .site_search import SIZES, articles

PAGE = "/admin/sandy/entry/"
LOADS = 3
EDIT = "from sitecontent.models import Article; Article.objects.filter(key='article-0').update(title='חדש')"


def run() -> Iterator[Figure]:
    with loopback_model(pause=0) as model, scratch_site(model_url=model) as site:
        small, large = json.loads(finish([sys.executable, "-m", __name__], env=site.environment, cwd=site.folder))
        yield Figure("The page's first load, CPU", f"{small * 1000:.0f}, {large * 1000:.0f} ms")
        yield at_most("  growth", large / small, 12, "×")
        yield from _losing_the_index(site)


def _losing_the_index(site: Site) -> Iterator[Figure]:
    questions = shuffled_questions()
    holds_within(60, lambda: _is_up_to_date(site))
    usual = median(_wait(site, next(questions)) for _ in range(9))
    site.manage("shell", "-c", EDIT)
    shutil.rmtree(site.folder / "index")
    started, waits = time.monotonic(), [_wait(site, next(questions))]
    while not _is_up_to_date(site):
        if time.monotonic() - started > 1800:
            raise Failed(f"The index was not rebuilt.\n{site.log()[-2000:]}")
        time.sleep(2)
        waits.append(_wait(site, next(questions)))
    rebuilding = time.monotonic() - started
    yield Figure(f"A lost index is rebuilt, beside {len(waits)} answers", f"{rebuilding:.0f} s")
    yield Figure("  wait: usual, next, median meanwhile", f"{usual:.2f}, {waits[0]:.2f}, {median(waits):.2f} s")
    yield at_most("  the longest wait, of the rebuild", 100 * max(waits) / rebuilding, 10, "%")


def _wait(site: Site, question: str) -> float:
    started = time.monotonic()
    (made,) = visit(site.url + CHAT, [Visit(question=question)], at_once=1)
    if made.outcome != "answered":
        raise Failed(f"A visitor got no answer.\n{site.log()[-2000:]}")
    return made.first_text_at - started


def _is_up_to_date(site: Site) -> bool:
    with urlopen(f"{site.url}/sandy/health") as response:
        return json.load(response)["index"]["up_to_date"]


def first_loads() -> Iterator[float]:
    """Runs in a process of its own. An edit before each load makes it the first."""
    import django

    django.setup()
    from django.contrib.auth.models import User
    from django.test import Client

    from sitecontent.search import following_writes
    from sitecontent.signals import articles_written
    from sitecontent.writing import write_articles

    articles_written.disconnect(following_writes._index_written)  # the site's own search plays no part
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.create_superuser("operator"))
    client.get(PAGE)
    for start, stop in zip((0, *SIZES), SIZES, strict=False):
        write_articles(articles(start, stop))
        loads = []
        for number in range(LOADS):
            write_articles([{"key": "article-0", "summary": f"גרסה {stop + number}"}])
            started = time.process_time()
            if 'id="index-size"' not in client.get(PAGE).text:
                sys.exit("The page shows no index.")
            loads.append(time.process_time() - started)
        yield median(loads)


if __name__ == "__main__":
    print(json.dumps(list(first_loads())))
