"""The CPU of reading an HTML paragraph with 8,000 anchors, against one with 2,000"""

import gc
import json
import sys
import time
from collections.abc import Callable, Iterator
from tempfile import TemporaryDirectory

from .harness.processes import ENVIRONMENT, finish
from .harness.report import Figure, at_most

SIZES = (2_000, 8_000)
ROUNDS = 5
ANCHORS = {
    "links": '<a href="https://shop.example/{0}">מוצר מספר {0}</a>, ',
    "links within the page": '<a href="#note-{0}">הערה מספר {0}</a> ועוד כמה מילים, ',
    "targets": '<a name="note-{0}"></a>הערה מספר {0} ועוד כמה מילים, ',
    "skipped links": '<a class="skip" href="#note-{0}">דילוג</a> הערה מספר {0} ועוד כמה מילים, ',
}


def run() -> Iterator[Figure]:
    with TemporaryDirectory(prefix="sandy-bench-") as folder:
        environment = ENVIRONMENT | {"DJANGO_SETTINGS_MODULE": "config.settings", "SANDY_DATA_DIR": folder}
        measured = json.loads(finish([sys.executable, "-m", __name__], env=environment, cwd=folder))
    for name, (few, many) in measured.items():
        yield at_most(f"{name}: {few * 1000:.0f}, {many * 1000:.0f} ms", many / few, 5, "×")


def seconds(read: Callable[[str], object], anchor: str) -> list[float]:
    """The best of several rounds, in which the sizes take turns."""
    best = dict.fromkeys(SIZES, float("inf"))
    for size in SIZES * ROUNDS:
        markup = f"<h1>מדריך</h1><p>{''.join(map(anchor.format, range(size)))}</p>"
        gc.collect()
        started = time.process_time()
        read(markup)
        best[size] = min(best[size], time.process_time() - started)
    return list(best.values())


if __name__ == "__main__":
    import django

    django.setup()
    from sandy_text.markdown import from_html
    from sitecontent.importing.pages.page import article_from_html

    gc.freeze()  # or a collection of Django's own objects falls into some rounds and not others
    readers = {"A page": lambda markup: article_from_html(markup.encode()), "A field": from_html}
    results = {
        f"{what}, {kind}": seconds(read, each) for what, read in readers.items() for kind, each in ANCHORS.items()
    }
    print(json.dumps(results))
