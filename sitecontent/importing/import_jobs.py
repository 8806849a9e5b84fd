"""Runs the imports that admin starts."""

import logging
import time
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from celery import shared_task
from django.core.files import File
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from sandy_background import start_task
from sitecontent.models import ImportJob, Revision, UploadPart

from .files import MB
from .items import Item, SourceError
from .pipeline import run_import
from .readers import read_path, read_source
from .report import Report
from .web.options import GivenOptions

logger = logging.getLogger(__name__)

MAX_UPLOAD_BYTES = 100 * MB
UPLOAD_LIFE = timedelta(days=1)
_PROGRESS_SECONDS = 1


def start(job: ImportJob, upload: "File[bytes] | None" = None) -> None:
    UploadPart.objects.filter(job__heard_at__lt=timezone.now() - UPLOAD_LIFE).delete()
    job.language = translation.get_language() or "en"
    with transaction.atomic():
        job.save()
        while upload and (data := upload.read(MB)):
            UploadPart.objects.create(job=job, data=data)
        start_task(run_job, job.pk, is_long=True)


def can_restart(job: ImportJob) -> bool:
    is_complete = job.state == ImportJob.State.DONE and not job.dry_run
    return not job.is_active and not is_complete and (not job.is_upload or job.parts.exists())


def is_outdated(job: ImportJob) -> bool:
    """Whether a finished dry run may no longer show what saving would do. Editors' changes would be kept."""
    since = Revision.objects.filter(at__gt=job.heard_at)
    since = since if job.overwrite else since.exclude(via=Revision.Via.EDITOR, is_deletion=False)
    return job.dry_run and job.state == ImportJob.State.DONE and since.exists()


def restart(job: ImportJob) -> None:
    """Runs a failed, stalled or outdated import again, or a finished dry run for real."""
    dry_run = job.dry_run and (job.state != ImportJob.State.DONE or is_outdated(job))
    same = ImportJob.objects.filter(pk=job.pk, heard_at=job.heard_at)  # a second click finds nothing
    if same.update(state=ImportJob.State.WAITING, dry_run=dry_run, report={}, error="", heard_at=timezone.now()):
        start_task(run_job, job.pk, is_long=True)


@shared_task(name="sitecontent.run_import_job", ignore_result=True)
def run_job(job_id: int) -> None:
    """Of two deliveries of the task, the one that claims the job runs it."""
    waiting = ImportJob.objects.filter(pk=job_id, state=ImportJob.State.WAITING)
    if not waiting.update(state=ImportJob.State.RUNNING, heard_at=timezone.now()):
        return
    job = ImportJob.objects.get(pk=job_id)
    progress = _Progress(job)
    with translation.override(job.language):
        try:
            with TemporaryDirectory(prefix="sitecontent-") as folder:
                items = _items(job, Path(folder, "upload"))
                progress.report = run_import(items, dry_run=job.dry_run, overwrite=job.overwrite, progress=progress)
        except SourceError as error:
            job.parts.all().delete()  # the same file would be refused again
            progress.save(state=ImportJob.State.FAILED, error=str(error))
        except Exception:
            logger.exception("Import %s failed", job_id)
            progress.save(state=ImportJob.State.FAILED, error=_("Something went wrong. The server's log says what."))
        else:
            if not job.dry_run:
                job.parts.all().delete()
            progress.save(state=ImportJob.State.DONE)


def _items(job: ImportJob, scratch: Path) -> Iterable[Item]:
    if not job.is_upload:
        return read_source(job.source, trusted=False, dry_run=job.dry_run, options=_filled_in(**job.options))
    with scratch.open("wb") as file:
        for part in list(job.parts.order_by("pk").values_list("pk", flat=True)):
            file.write(UploadPart.objects.get(pk=part).data)
    return read_path(scratch, job.source, source=job.options.get("version_of", ""))


def _filled_in(**fields: list[str] | str) -> GivenOptions:
    """A field that was left empty keeps what the site has."""
    given = {name: value if isinstance(value, str) else tuple(value) for name, value in fields.items() if value}
    return cast(GivenOptions, given)


class _Progress:
    def __init__(self, job: ImportJob) -> None:
        self.job = job
        self.report = Report(dry_run=job.dry_run)
        self.saved_at = time.monotonic()

    def __call__(self, report: Report) -> None:
        self.report = report
        if time.monotonic() - self.saved_at >= _PROGRESS_SECONDS:
            self.save()

    def save(self, **fields: str) -> None:
        report = self.report.as_dict() if fields else {"read": self.report.read, "counts": self.report.counts()}
        ImportJob.objects.filter(pk=self.job.pk).update(report=report, heard_at=timezone.now(), **fields)
        self.saved_at = time.monotonic()
