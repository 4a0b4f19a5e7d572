"""Picking up after a worker, a command or the broker has died."""

import time
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from workbench.core import uploads
from workbench.core.jobs import running
from workbench.core.jobs.kinds import chores
from workbench.core.jobs.queueing import send
from workbench.core.models import Job
from workbench.core.models.jobs import silence_cutoff

COMMAND_STOPPED = "Its command was stopped."
CHORES_KEPT = timedelta(days=1)


def recover() -> None:
    # Live jobs too seem silent, until they next beat, after the computer has slept or the database
    # has been locked. This write waits as their heartbeats do.
    if Job.objects.lost().update(attempt=F("attempt")):
        time.sleep(4 * running.HEARTBEAT_SECONDS)
    for job in Job.objects.lost():
        take_back(job)
    for job in Job.objects.filter(state=Job.State.QUEUED, heartbeat__lt=silence_cutoff()):
        _send_again(job)
    Job.objects.filter(kind__in=chores(), finished__lt=timezone.now() - CHORES_KEPT).delete()
    uploads.remove_unused()


def take_back(job: Job) -> None:
    """Queue again a running job whose process is gone, or end it if that cannot help."""
    row = Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)
    if row.filter(cancel_requested=True).exists():
        taken = row.update(state=Job.State.CANCELLED, finished=timezone.now())
    elif not job.has_another_chance:
        cause = COMMAND_STOPPED if job.foreground else "Its worker stopped twice. Is memory short?"
        taken = row.update(state=Job.State.FAILED, error=cause, finished=timezone.now())
    else:
        taken = row.update(**Job.requeued(), lost_attempts=job.lost_attempts + 1)
    if taken:
        running.discard(job)
        send(job)


def _send_again(job: Job) -> None:
    """The message may have been lost, or the command that meant to run the job has gone."""
    row = Job.objects.filter(pk=job.pk, state=Job.State.QUEUED)
    # No worker can read the files on a command's own disk.
    if job.foreground and any("path" in file for file in job.params.get("files", ())):
        row.update(state=Job.State.FAILED, error=COMMAND_STOPPED, finished=timezone.now())
    elif row.update(heartbeat=timezone.now(), foreground=False):
        send(job)
