"""An import's report as staff see it, and the unpublishing that it offers."""

from collections.abc import Collection

from django.utils.translation import gettext_lazy as _

from sitecontent.importing import import_jobs
from sitecontent.importing.report import MAX_LISTED
from sitecontent.models import Article, ImportJob
from sitecontent.writing import Author, write_articles

OUTCOMES = {
    "created": _("New articles"),
    "changed": _("Changed articles"),
    "unchanged": _("Unchanged articles"),
    "unpublished": _("Unpublished articles"),
    "kept": _("Editors' changes kept"),
    "skipped": _("Skipped"),
}
_CUT = ("created", "changed", "unpublished", "kept", "skipped")
_LISTS = {name: OUTCOMES[name] for name in ("created", "changed", "unpublished")} | {
    "drafts": _("Marked as drafts in the source, and not published")
}


def report_context(job: ImportJob) -> dict[str, object]:
    report = {} if job.is_active else job.report
    counts, lengths = job.report.get("counts", {}), report.get("lengths", {})
    kept, notes, previews = (report.get(name, []) for name in ("kept", "notes", "previews"))
    lists = {name: report.get(name, []) for name in _LISTS}
    outdated = _outdated(job)
    keys = [each["key"] for each in kept + notes] + [key for listed in (*lists.values(), outdated) for key in listed]
    articles = Article.objects.only("key", "title", "published").in_bulk(keys, field_name="key")
    previewed = {each["key"]: each for each in previews}
    labels = {field.name: field.verbose_name for field in Article._meta.fields}
    longest = max(*lengths.values(), *(counts.get(name, 0) for name in _CUT))
    return {
        "counts": [(label, counts.get(name, 0)) for name, label in OUTCOMES.items()],
        "skipped": report.get("skipped"),
        "notes": [(each, articles.get(each["key"])) for each in notes],
        "outdated": [(articles[key], why) for key, why in outdated.items() if key in articles],
        "may_unpublish": not job.dry_run and any(articles[key].published for key in outdated if key in articles),
        "kept": [(each["key"], articles.get(each["key"]), [labels[name] for name in each["fields"]]) for each in kept],
        "lists": [
            (_LISTS[name], [(key, articles.get(key), previewed.get(key)) for key in keys])
            for name, keys in lists.items()
            if keys
        ],
        "cut_at": MAX_LISTED if longest > MAX_LISTED else 0,
        "can_restart": import_jobs.can_restart(job),
    }


def unpublish(job: ImportJob, chosen: Collection[str]) -> int:
    """A row that left its file returns when it does. A twin that its own file still holds stays unpublished."""
    count = 0
    for is_absent, author in ((True, Author.OVERWRITING_IMPORT), (False, Author.EDITOR)):
        keys = [key for key, why in _outdated(job).items() if key in chosen and why["is_absent"] is is_absent]
        changes = [{"key": key, "published": False} for key in keys]
        count += len(write_articles(changes, create=False, author=author).changed)
    return count


def _outdated(job: ImportJob) -> dict[str, dict[str, object]]:
    """By key: whether the article left the file, and the title of a new one that looks like it."""
    report = {} if job.is_active else job.report
    absent = dict.fromkeys(each["key"] for each in report.get("absent", []))
    twins = {each["old"]["key"]: each["new"]["title"] for each in report.get("twins", [])}
    return {key: {"is_absent": key in absent, "twin": twins.get(key)} for key in (*twins, *absent)}
