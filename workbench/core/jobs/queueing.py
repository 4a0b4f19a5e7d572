"""Starting, cancelling and retrying jobs."""

import time
from contextvars import ContextVar
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from workbench.core.errors import UserError
from workbench.core.jobs.kinds import KINDS
from workbench.core.models import Job, Project, User

# Set by a command: the jobs that it must run itself, since there may be no worker.
foreground_jobs: ContextVar[list[int] | None] = ContextVar("foreground_jobs", default=None)


def enqueue(
    kind: str, *, title: str, project: Project | None, user: User | None = None, **params: Any
) -> Job:
    own = foreground_jobs.get()
    if KINDS[kind].chore:
        waiting = Job.objects.filter(
            kind=kind, project=project, user=user, params=params, state=Job.State.QUEUED
        )
        waiting = waiting.filter(foreground=False) if own is None else waiting.filter(pk__in=own)
        # The update holds the row, so no worker starts it before our own writes are visible.
        # Outside a transaction they already are.
        if (job := waiting.first()) and (
            not connection.in_atomic_block or waiting.filter(pk=job.pk).update(title=title)
        ):
            return job
    job = Job.objects.create(
        kind=kind,
        title=title,
        project=project,
        user=user,
        params=params,
        foreground=own is not None,
        heartbeat=timezone.now(),
    )
    transaction.on_commit(lambda: send(job) if own is None else own.append(job.pk))
    return job


def send(job: Job) -> None:
    """Tell the workers. If the broker is down the row waits, and a sweep sends it again."""
    from workbench.core.jobs.broker import deliver

    deliver("workbench.run_job", args=[job.pk], queue=KINDS[job.kind].queue)


def cancel(job: Job) -> None:
    same = Job.objects.filter(pk=job.pk)
    same.filter(state=Job.State.QUEUED).update(state=Job.State.CANCELLED, finished=timezone.now())
    same.filter(state=Job.State.RUNNING).update(cancel_requested=True)


def retry(job: Job) -> None:
    """Queue a failed or cancelled job again, as a further attempt at the same job."""
    if job.cannot_retry:
        raise UserError(job.cannot_retry)
    ended = Job.objects.filter(pk=job.pk, state=job.state, attempt=job.attempt)
    afresh = {"cancel_requested": False, "lost_attempts": 0, "error": "", "finished": None}
    if ended.update(**Job.requeued(), **afresh, log=""):
        transaction.on_commit(lambda: send(job))


def wait(job: Job, *, seconds: float) -> None:
    """Refresh the job until it is finished or the time is up."""
    deadline = time.monotonic() + seconds
    while not job.is_finished and time.monotonic() < deadline:
        time.sleep(0.02)
        job.refresh_from_db()
