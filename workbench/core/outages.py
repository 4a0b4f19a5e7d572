"""Failures of the machine rather than of the program or the user, and how to say what they are."""

import errno
import logging
import shutil
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from django.conf import settings
from django.db import InterfaceError, OperationalError

# With less than this, some of the database's writes fail.
LEAST_FREE_BYTES = 1 << 20


class Outage(NamedTuple):
    message: str
    status: int  # of an HTTP answer
    passes: bool  # by itself, so that it is worth trying again at once


DISK_FULL = Outage("The server's disk is full. Free some space on it, and try again.", 507, False)
DISK_FAILED = Outage("The database cannot be read or written. Is its disk full?", 507, False)
DISCONNECTED = Outage("The database cannot be reached. Try again in a moment.", 503, True)
BUSY = Outage("The database is busy with other work. Try again in a moment.", 503, True)
NO_MEMORY = Outage("The server has run out of memory.", 503, False)

SQLITE = {
    sqlite3.SQLITE_FULL: DISK_FULL,
    sqlite3.SQLITE_IOERR: DISK_FAILED,
    sqlite3.SQLITE_BUSY: BUSY,
}
# By the start of the SQLSTATE. A connection that breaks or is refused has none.
POSTGRESQL = {
    "53100": DISK_FULL,
    "53300": BUSY,
    "40": BUSY,
    "08": DISCONNECTED,
    "57P": DISCONNECTED,
}


def outage_in(error: BaseException) -> Outage | None:
    """The outage that led to this error, if one did."""
    return next(filter(None, map(_as_outage, _causes(error))), None)


def log(logger: logging.Logger, what: str, error: BaseException) -> None:
    """An outage gets one line. Anything else is a fault in the program, and gets its traceback."""
    if outage := outage_in(error):
        logger.error("%s: %s (%s)", what, outage.message, str(error).partition("\n")[0])
    else:
        logger.error(what, exc_info=error)


def disk_is_full() -> bool:
    return shutil.disk_usage(settings.HOME).free < LEAST_FREE_BYTES


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _as_outage(error: BaseException) -> Outage | None:
    if isinstance(error, MemoryError):
        return NO_MEMORY
    if isinstance(error, OSError):
        return DISK_FULL if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else None
    if isinstance(error, sqlite3.Error):
        return SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    if isinstance(error, OperationalError | InterfaceError):
        state = getattr(error.__cause__, "sqlstate", "") if error.__cause__ else None
        if state is None:
            return DISCONNECTED
        return next((kind for start, kind in POSTGRESQL.items() if state.startswith(start)), None)
    # Libraries written in Rust, such as safetensors, keep only the number in their message.
    return DISK_FULL if str(error).endswith(("(os error 27)", "(os error 28)")) else None
