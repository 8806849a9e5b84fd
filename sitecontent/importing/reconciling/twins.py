"""New articles that look like another version of one that is already published."""

from collections.abc import Container, Iterator, Sequence

from rapidfuzz import fuzz, process, utils

from sitecontent.importing.report import Titled, Twin
from sitecontent.models import Article

from .source_names import without_copy_marks

_ALIKE = 85
_MAX_PAIRS = 20_000_000  # about a second; past it, only equal titles are twins
_TELLING_CHARS = 20  # many articles may open with "Yes."


def find_twins(created: Sequence[tuple[Titled, str]], imported: Container[str]) -> Iterator[Twin]:
    """Each of `created` comes with its summary, which finds a reworded question by its unchanged answer."""
    if not created:
        return
    by_title: dict[str, Titled] = {}
    by_summary: dict[str, Titled] = {}
    stored = Article.objects.published().filter(is_sample=False).order_by("pk")
    for key, title, summary in stored.values_list("key", "title", "summary"):
        if key not in imported:
            by_title[_comparable(title)] = Titled(key, title)
            if len(summary) >= _TELLING_CHARS:
                by_summary[summary] = Titled(key, title)
    titles = list(by_title) if len(by_title) * len(created) <= _MAX_PAIRS else []
    for new, summary in created:
        title = _comparable(new.title)
        old = by_title.get(title) or by_summary.get(summary)
        if not old and (nearest := process.extractOne(title, titles, scorer=fuzz.ratio, score_cutoff=_ALIKE)):
            old = by_title[nearest[0]]
        if old:
            yield Twin(new, old)


def _comparable(title: str) -> str:
    return " ".join(utils.default_process(without_copy_marks(title)).split())
