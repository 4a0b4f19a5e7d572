"""Running one attempt at a job: claiming it, reporting its progress, and publishing its result."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any

from django import db
from django.db import connection, transaction
from django.db.models import F
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.module_loading import import_string

from workbench.core import logs, outages, storage
from workbench.core.errors import UserError, storable
from workbench.core.jobs.kinds import KINDS, Result, taking_turns
from workbench.core.jobs.queueing import send
from workbench.core.models import Job, Project

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 0.5
LOG_LINES = 1_000
RUN_AGAIN = "Its worker stopped or lost the database, so the job was started again."

_under_way: set["Run"] = set()


class Stopped(Exception):
    """The job was cancelled, or given to another worker."""


class Run:
    """The current attempt at a job, as its function sees it."""

    def __init__(self, job: Job, watch: Callable[["Run"], None] | None = None) -> None:
        self.job = job
        self.step, self.unit, self.done, self.total = "", "", 0, 0
        self._step_started = time.monotonic()
        self._log = [RUN_AGAIN] if job.lost_attempts else []
        self._watch = watch
        self._stopped = False
        self._row = Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)

    @property
    def project(self) -> Project:
        if self.job.project is None:
            raise Project.DoesNotExist
        return self.job.project

    def begin(self, step: str, unit: str = "") -> None:
        """Start a step whose progress is counted in `unit`."""
        self.step, self.unit, self._step_started = step, unit, time.monotonic()
        self.progress(0, 0)
        _reconnect_if_dropped()

    def progress(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        if self._stopped:
            raise Stopped

    def log(self, line: str) -> None:
        if len(self._log) <= LOG_LINES:
            self._log.append(storable(line) if len(self._log) < LOG_LINES else "… and more.")

    @contextmanager
    def still_current(self) -> Iterator[None]:
        """A transaction that runs only if the job is neither cancelled nor with another worker."""
        _reconnect_if_dropped()
        with transaction.atomic():
            if not self._row.filter(cancel_requested=False).update(heartbeat=timezone.now()):
                raise Stopped
            yield

    @contextmanager
    def publishing(self, result: Result) -> Iterator[None]:
        """Make the work visible and end the job, or do neither. The block may add to `result`."""
        with self.still_current():
            yield
            self.finish(Job.State.DONE, result=result)

    def finish(self, state: Job.State, **fields: Any) -> None:
        self._row.update(state=state, finished=timezone.now(), **self._status(), **fields)

    def requeue(self, *, lost: bool) -> None:
        row = self._row.filter(cancel_requested=False)
        if row.update(**Job.requeued(), lost_attempts=self.job.lost_attempts + lost):
            send(self.job)
        else:
            self.finish(Job.State.CANCELLED)

    def _status(self) -> dict[str, Any]:
        elapsed = time.monotonic() - self._step_started
        left = elapsed * (self.total - self.done) / self.done if self.done else None
        counts = {"step": self.step, "unit": self.unit, "done": self.done, "total": self.total}
        return {
            **counts,
            "seconds_left": left,
            "log": "\n".join(self._log),
            "heartbeat": timezone.now(),
        }

    @contextmanager
    def beating(self) -> Iterator[None]:
        ended = threading.Event()
        thread = threading.Thread(target=self._beat, args=[ended], daemon=True)
        thread.start()
        _under_way.add(self)
        try:
            yield
        finally:
            _under_way.discard(self)
            ended.set()
            thread.join()

    def _beat(self, ended: threading.Event) -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            if self._watch:
                self._watch(self)
            try:
                self._stopped = not self._row.filter(cancel_requested=False).update(
                    **self._status()
                )
            except db.Error:
                connection.close()
        connection.close()


def execute(job_id: int, watch: Callable[[Run], None] | None = None) -> None:
    """Run the job, unless it is already taken: a message delivered twice is harmless."""
    if job := claim(job_id):
        run = Run(job, watch)
        with logs.of_job(job), run.beating(), storage.job_copies(run.progress):
            _attempt(run)


def hand_back() -> None:
    """For a worker that is told to stop: its job waits for the next, and no attempt is lost."""
    for run in list(_under_way):
        run.requeue(lost=False)


@transaction.atomic
def claim(job_id: int) -> Job | None:
    waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    job = waiting.first()
    if job and job.project and KINDS[job.kind].in_turn:
        # With the database's clock, this makes `started` give the order of the claims.
        job.project.lock()
    claimed = waiting.update(
        state=Job.State.RUNNING, attempt=F("attempt") + 1, started=Now(), heartbeat=timezone.now()
    )
    return Job.objects.get(pk=job_id) if claimed else None


def _wait_for_turn(run: Run) -> None:
    rivals = Job.objects.filter(project=run.job.project, kind__in=taking_turns())
    while (first := rivals.alive().order_by("started", "pk").first()) and first != run.job:
        run.begin(f"Waiting for “{first}” to end")
        time.sleep(HEARTBEAT_SECONDS)


def _attempt(run: Run) -> None:
    job = run.job
    try:
        if job.attempt > 1:
            # The attempt before may have had no time to clear up.
            (earlier := copy(job)).attempt -= 1
            discard(earlier)
        if KINDS[job.kind].in_turn:
            _wait_for_turn(run)
        result = import_string(KINDS[job.kind].function)(run, **job.params)
        run.finish(Job.State.DONE, result=result)
    except Stopped:
        _give_up(run, partial(run.finish, Job.State.CANCELLED))
    except KeyboardInterrupt:
        _give_up(run, partial(run.finish, Job.State.CANCELLED))
        raise
    except UserError as error:
        _give_up(run, partial(run.finish, Job.State.FAILED, error=storable(str(error))))
    except Exception as error:
        outages.log(logger, f"Job {job.pk} failed", error)
        outage = outages.outage_in(error)
        if outage and outage.passes and job.has_another_chance:
            _give_up(run, partial(run.requeue, lost=True))
        else:
            cause = outage.message if outage else storable(f"{type(error).__name__}: {error}")
            _give_up(run, partial(run.finish, Job.State.FAILED, error=cause))


def _give_up(run: Run, record: Callable[[], None]) -> None:
    """Clear up, and record how the attempt ended. A worker waits until the database lets it."""
    steps: list[Callable[[], None]] = [partial(discard, run.job), record]
    while (steps := [step for step in steps if _is_held_up(step)]) and not run.job.foreground:
        time.sleep(HEARTBEAT_SECONDS)
    if record in steps:
        record()


def _is_held_up(step: Callable[[], None]) -> bool:
    try:
        _reconnect_if_dropped()
        step()
    except Exception as error:
        if isinstance(error, db.Error) and outages.outage_in(error):
            return True
        # What cannot be removed stays hidden, and the job must still end.
        outages.log(logger, "Clearing up failed", error)
    return False


def _reconnect_if_dropped() -> None:
    """A connection may lie idle for hours of training, and its loss must not cost that work."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()


def discard(job: Job) -> None:
    """Remove whatever this attempt at the job wrote and did not publish."""
    if path := KINDS[job.kind].discard:
        import_string(path)(job)
