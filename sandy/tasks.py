"""What Celery discovers. A module that registers jobs is imported here, so that every process knows them."""

from celery import shared_task

import sandy.jobs
import sandy.scheduling.on_request  # noqa: F401
from sandy import scheduling
from sandy.conversations import reply_requests
from sandy.evals.stored import admin_runs
from sandy.outages.database_watch import watched
from sandy.scheduling.dispatch import DUE_JOBS_TASK, run_in_background
from sandy.scheduling.registry import add_former_path

__all__ = ["run_due_jobs", "run_in_background"]

# A message names its function by path, and one that version 0.1.0 queued may still wait in the broker.
add_former_path("sandy.chat.handoff.mail_waiting_transcripts", reply_requests.mail_waiting_transcripts)
add_former_path("sandy.evals.stored_runs.perform", admin_runs.perform)


@shared_task(name=DUE_JOBS_TASK, ignore_result=True)
def run_due_jobs() -> None:
    with watched():
        scheduling.run_due_jobs()
