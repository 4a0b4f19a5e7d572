"""The built-in broker's file. Its messages are only reminders, so it can always be made anew."""

import logging
import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from filelock import FileLock
from kombu import Connection
from kombu.transport.sqlalchemy import Transport
from kombu.transport.sqlalchemy.models import metadata
from sqlalchemy import NullPool, create_engine

from workbench.core.jobs.kinds import QUEUES

logger = logging.getLogger(__name__)

# The file is opened again every few seconds, since another may have taken its place.
OPTIONS = {"pool_recycle": 2}

# This transport does not take the interval as an option.
Transport.polling_interval = 0.1


def _opened() -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(settings.BROKER_FILE, timeout=30, isolation_level=None))


def mend() -> None:
    """Make the file if it is missing or damaged. Processes that made it together would race."""
    with FileLock(settings.HOME / "broker.lock"):
        if settings.BROKER_FILE.exists():
            if _is_sound():
                return
            logger.warning("The broker's file was lost or damaged, and is made anew.")
        for ending in ("", "-wal", "-shm"):
            Path(f"{settings.BROKER_FILE}{ending}").unlink(missing_ok=True)
        # A channel declares the tables.
        with Connection(settings.BROKER_URL) as connection, connection.channel():
            metadata.create_all(
                create_engine(f"sqlite:///{settings.BROKER_FILE}", poolclass=NullPool)
            )
        with _opened() as database:
            database.execute("PRAGMA journal_mode=WAL")
            database.executemany("INSERT OR IGNORE INTO kombu_queue (name) VALUES (?)", zip(QUEUES))


def _is_sound() -> bool:
    try:
        with _opened() as database:
            database.execute("SELECT 1 FROM kombu_queue, kombu_message LIMIT 0")
            return database.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY


def prune() -> None:
    """The SQL transport never deletes a delivered message."""
    with _opened() as database:
        database.execute("DELETE FROM kombu_message WHERE NOT visible")
