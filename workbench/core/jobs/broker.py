"""The Celery app and its broker."""

import logging
from typing import Any

from celery import Celery, beat
from django.conf import settings

from workbench.core.jobs.kinds import QUEUES

logger = logging.getLogger(__name__)

USES_SQLITE = settings.BROKER_URL.startswith("sqla+sqlite")
# A Redis that hangs must not hang a request.
REDIS_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 5}

if USES_SQLITE:
    from workbench.core.jobs import sqlite_broker

app = Celery("workbench")
app.conf.update(
    broker_url=settings.BROKER_URL,
    broker_transport_options=sqlite_broker.OPTIONS if USES_SQLITE else REDIS_OPTIONS,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_default_queue="quick",
    task_ignore_result=True,
    task_publish_retry=False,
    worker_pool="solo",
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    beat_scheduler=f"{__name__}:Scheduler",
    beat_schedule={
        "sweep": {
            "task": "workbench.sweep",
            "schedule": settings.JOB_CHECK_SECONDS,
            "options": {"expires": settings.JOB_CHECK_SECONDS},
        }
    },
)


def deliver(task: str, **options: Any) -> None:
    """Send a message if the broker takes it at once. Whatever matters is sent again later."""
    try:
        # A connection of its own: one from a pool may have been broken by an earlier failure.
        with app.connection_for_write(transport_options={"max_retries": 0}) as connection:
            app.send_task(task, connection=connection, **options)
    except Exception as error:
        # Each transport raises its own library's errors.
        logger.warning("The broker did not take a message: %s", str(error).partition("\n")[0])


class Scheduler(beat.Scheduler):
    """Keeps no file that a kill could damage, and no connection."""

    producer: Any = None

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        deliver(entry.task, **entry.options)


def prepare() -> None:
    """Declare the queues."""
    mend()
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=2)
        for queue in QUEUES:
            app.amqp.queues[queue](connection).declare()


def mend() -> None:
    if USES_SQLITE:
        sqlite_broker.mend()


def prune() -> None:
    if USES_SQLITE:
        sqlite_broker.prune()
