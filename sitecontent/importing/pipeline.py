"""Takes a reader's items to the database, a batch at a time."""

import time
from collections.abc import Callable, Iterable

from django.core.exceptions import ValidationError
from django.db import DEFAULT_DB_ALIAS
from django.utils.translation import gettext as _

from sitecontent.models import Article
from sitecontent.signals import articles_written
from sitecontent.text import normalise_text
from sitecontent.writing import Author, Change, clean_change, write_articles

from .items import AllOrNothing, Draft, Gone, Item, Skipped, Unchanged
from .report import Report
from .rows import describe_errors
from .summaries import summary_of

BATCH_ARTICLES = 500
BATCH_CHARS = 5_000_000
BATCH_SECONDS = 10  # so that a slow reader's articles do not wait for a full batch
MAX_NOTE_CHARS = 500


def run_import(
    items: Iterable[Item],
    *,
    dry_run: bool = False,
    progress: Callable[[Report], object] | None = None,
    overwrite: bool = False,
) -> Report:
    """Editors' changes are kept and reported, unless `overwrite`. `progress` is called after every item.

    If the reader raises, what it had yielded is written first.
    """
    run = _ImportRun(Report(dry_run=dry_run), Author.OVERWRITING_IMPORT if overwrite else Author.IMPORT)
    try:
        for item in items:
            run.take(item)
            if run.is_due() and not isinstance(items, AllOrNothing):
                run.write()
            if progress:
                progress(run.report)
    except BaseException:
        if not isinstance(items, AllOrNothing):
            run.write()
        raise
    run.write()
    if not dry_run:
        articles_written.send_robust(sender=Article, ids=[], using=DEFAULT_DB_ALIAS)
    return run.report


class _ImportRun:
    def __init__(self, report: Report, author: Author) -> None:
        self.report, self.author = report, author
        self.seen: set[str] = set()
        self._start_batch()

    def _start_batch(self) -> None:
        self.changes: list[Change] = []
        self.gone: list[str] = []
        self.chars, self.started = 0, time.monotonic()

    def take(self, item: Item) -> None:
        self.report.read += 1
        match item:
            case Draft():
                self._take_draft(item)
            case Skipped(name, reason):
                self._skip(name, reason)
            case Gone(key):
                self.gone.append(key)
            case Unchanged(key):
                self.report.unchanged.append(key)

    def _take_draft(self, draft: Draft) -> None:
        try:
            change = clean_change(_change_of(draft))
        except ValidationError as error:
            self._skip(draft.key or draft.title, describe_errors(error.message_dict))
            return
        if change["key"] in self.seen:
            self._skip(draft.key, _("An earlier article in this import has the same key."))
            return
        self.seen.add(change["key"])
        self.changes.append(change)
        self.chars += len(draft.body)

    def _skip(self, name: str, reason: str) -> None:
        self.report.skipped.append(Skipped(_note(name), _note(reason)))

    def is_due(self) -> bool:
        is_full = len(self.changes) + len(self.gone) >= BATCH_ARTICLES or self.chars >= BATCH_CHARS
        return is_full or time.monotonic() - self.started >= BATCH_SECONDS

    def write(self) -> None:
        report, changes = self.report, self.changes
        gone = [{"key": key, "published": False} for key in self.gone if key not in self.seen]
        self._start_batch()  # first, so that a batch that fails is not tried again on the way out
        if changes:
            result = write_articles(changes, author=self.author, dry_run=report.dry_run)
            report.created += result.created
            report.changed += result.changed
            report.unchanged += result.unchanged
            report.summarised += result.summarised
            report.kept |= result.kept
        if gone:
            result = write_articles(gone, create=False, author=self.author, dry_run=report.dry_run)
            report.unpublished += result.changed
            report.kept |= result.kept
        self.started = time.monotonic()


def _note(text: object) -> str:
    return normalise_text(str(text))[:MAX_NOTE_CHARS]


def _change_of(draft: Draft) -> Change:
    is_automatic = not draft.summary.strip()
    return {
        "key": draft.key,
        "title": draft.title,
        "body": draft.body,
        "summary": summary_of(draft.body, draft.title) if is_automatic else draft.summary,
        "summary_is_automatic": is_automatic,
        "url": draft.url,
        "published": draft.published,
        "is_sample": False,
        **({"kind": draft.kind} if draft.kind else {}),
    }
