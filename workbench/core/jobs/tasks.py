"""What Celery workers do."""

import logging
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery.signals import beat_init, celeryd_after_setup
from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.module_loading import import_string

from workbench.core import outages
from workbench.core.jobs import broker, running
from workbench.core.jobs.broker import app
from workbench.core.jobs.kinds import PERIODIC
from workbench.core.models import Job, Worker

logger = logging.getLogger(__name__)

# Jobs take the processor time that pages leave. An import may be holding the lock that an annotator
# waits for, so it gives way to no other job.
NICENESS = {"quick": 5, "imports": 5, "training": 15}


@contextmanager
def _surviving(what: str) -> Iterator[None]:
    """For work that will be tried again anyway."""
    try:
        yield
    except Exception as error:
        outages.log(logger, f"{what} failed", error)
        connection.close()


@app.task(name="workbench.run_job")
def run_job(job_id: int) -> None:
    with _surviving(f"Job {job_id}"):
        if Job.objects.filter(pk=job_id, foreground=False).exists():
            running.execute(job_id)


@app.task(name="workbench.sweep")
def sweep() -> None:
    for path in PERIODIC:
        with _surviving(path):
            import_string(path)()


@celeryd_after_setup.connect
def announce_worker(instance: Any, **kwargs: Any) -> None:
    queues = list(instance.app.amqp.queues.consume_from)
    if hasattr(os, "nice"):
        os.nice(min(NICENESS.get(queue, 0) for queue in queues))
    _start_rounds(queues)


@beat_init.connect
def announce_beat(**kwargs: Any) -> None:
    _start_rounds(["beat"])


def _start_rounds(queues: list[str]) -> None:
    # A damaged file would end this process before its first round.
    _mend_broker()
    threading.Thread(target=_make_rounds, args=[queues], daemon=True).start()


def _make_rounds(queues: list[str]) -> None:
    while True:
        with _surviving("Reporting to the database"):
            for queue in queues:
                # One statement: a transaction would hold SQLite's lock while a job has the GIL.
                if not Worker.objects.filter(queue=queue).update(seen=timezone.now()):
                    first = Worker(queue=queue, seen=timezone.now())
                    Worker.objects.bulk_create([first], ignore_conflicts=True)
        time.sleep(settings.JOB_CHECK_SECONDS)
        _mend_broker()


def _mend_broker() -> None:
    with _surviving("Mending the broker's file"):
        broker.mend()
