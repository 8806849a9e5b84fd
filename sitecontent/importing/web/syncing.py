"""Brings saved sources up to date: every night, or when an editor asks."""

import logging
from datetime import timedelta
from time import monotonic

from celery import shared_task
from django.conf import settings
from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from sitecontent.history.recording import written_via
from sitecontent.importing.items import SourceError
from sitecontent.importing.pipeline import run_import
from sitecontent.models import Revision, WebSource

from .site_reader import read_site

logger = logging.getLogger(__name__)

LEASE = timedelta(minutes=5)
RENEW_SECONDS = 30
FRESH_FOR = timedelta(hours=20)
MAX_NAMED = 100


def sync_sources() -> None:
    """The nightly job. It tries every source, and then fails if one was down, so that somebody is told."""
    nightly = WebSource.objects.filter(nightly=True).order_by("id")
    due = list(nightly.all())
    if any(map(_is_down, due)):  # a failed job is retried, and the other sites need no second crawl for that
        stale = timezone.now() - FRESH_FOR
        due = [each for each in due if _is_down(each) or not each.crawled_at or each.crawled_at < stale]
    failures = []
    for source in due:
        try:
            sync_source(source.pk)
        except Exception as error:
            failures.append(error)
    if failures:
        raise failures[0]
    if down := [f"{source.address}: {source.problem}" for source in nightly.all() if _is_down(source)]:
        raise SourceError(" ".join(down))


def _is_down(source: WebSource) -> bool:
    """Its last crawl read no page at all."""
    counts = source.report.get("counts", {})
    return bool(source.problem) and not counts.get("draft") and not counts.get("unchanged")


@shared_task(name="sitecontent.sync_web_source", ignore_result=True)
def sync_source(pk: int) -> None:
    """Does nothing while another process syncs the same source."""
    row = WebSource.objects.filter(pk=pk)
    free = row.filter(Q(busy_until=None) | Q(busy_until__lte=timezone.now()))
    if not free.update(busy_until=timezone.now() + LEASE):
        return
    with translation.override(settings.LANGUAGE_CODE):  # the report is stored for the staff to read
        try:
            _sync(row.get())
        except SourceError as error:
            logger.warning("The web source %d could not be read: %s", pk, error)
        except Exception:
            row.update(crawled_at=timezone.now(), problem=_("The sync failed. The server's log has the details."))
            raise
        finally:
            row.update(busy_until=None)


@written_via(Revision.Via.SYNC)
def _sync(source: WebSource) -> None:
    row = WebSource.objects.filter(pk=source.pk)
    renewed = monotonic()

    def renew_lease() -> None:
        nonlocal renewed
        if monotonic() - renewed >= RENEW_SECONDS:
            renewed = monotonic()
            if not row.update(busy_until=timezone.now() + LEASE):
                raise SourceError("It was deleted.")

    report = run_import(read_site(source.address, allow_private=source.allow_private, heartbeat=renew_lease))
    keys = {name: getattr(report, name)[:MAX_NAMED] for name in ("unpublished", "created", "changed")}
    for crawled in row.values_list("report", flat=True):
        row.update(report=crawled | {"outcome": report.counts(), "keys": keys})
