"""Writing many rows without holding up the annotators. The only code that differs by database."""

import threading
import time
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model, QuerySet

Item = TypeVar("Item")

BATCH = 500
LONGEST_RUN_SECONDS = 0.02  # of transactions with no pause between them
# For this long after someone has saved their work, a job leaves the lock free for longer.
CROWDED_SECONDS = 0.5
CROWDED_PAUSE = 5
LONGEST_QUEUEING_SECONDS = 5

_next_turn = 0.0
_writers = threading.RLock()


def batches(items: Iterable[Item], size: int = BATCH) -> Iterator[list[Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


@contextmanager
def short_transaction() -> Iterator[None]:
    """One of a series of transactions.

    SQLite has one writer and no queue, so back-to-back transactions would starve everyone else.
    The lock is left free for as long as it was held, and longer while people are at work. Nor does
    each wait for the disk: the job's last commit does, and that makes the earlier ones durable too.
    """
    global _next_turn
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        with transaction.atomic():
            yield
        return
    if (owed := _next_turn - time.monotonic()) > LONGEST_RUN_SECONDS:
        time.sleep(owed)
    pause = CROWDED_PAUSE if _is_crowded() else 1
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA synchronous=NORMAL")
        try:
            with transaction.atomic():
                started = time.monotonic()
                yield
                _next_turn = max(_next_turn, started) + (1 + pause) * (time.monotonic() - started)
        finally:
            cursor.execute("PRAGMA synchronous=FULL")


@contextmanager
def in_turn() -> Iterator[None]:
    """Queue this process's writers. Left to SQLite, those that have waited longest try least often.

    It only sets their order, so one that is held up for long goes on without its turn.
    """
    queues = connection.vendor == "sqlite" and not connection.in_atomic_block
    has_turn = queues and _writers.acquire(timeout=LONGEST_QUEUEING_SECONDS)
    try:
        yield
    finally:
        if has_turn:
            _writers.release()


def ask_for_room() -> None:
    """Tell the jobs that someone is at work. It is a file's time, which costs them no query."""
    if connection.vendor == "sqlite":
        with suppress(OSError):
            (settings.HOME / "crowded").touch()


def _is_crowded() -> bool:
    with suppress(FileNotFoundError):
        return 0 <= time.time() - (settings.HOME / "crowded").stat().st_mtime < CROWDED_SECONDS
    return False


@contextmanager
def consistent_reading() -> Iterator[None]:
    """Queries in the block see the database as it was at the first of them, and block nobody."""
    level = " ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        # Not `atomic`, which takes SQLite's write lock.
        cursor.execute(f"BEGIN{level}")
        try:
            yield
        finally:
            cursor.execute("COMMIT")


def insert(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert plain values, without building model instances. `fields` are column names."""
    table, *columns = map(connection.ops.quote_name, [model._meta.db_table, *fields])
    target = f"{table} ({', '.join(columns)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(
                f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(fields))})", list(rows)
            )


def delete(rows: QuerySet[Any], but: Container[int] = ()) -> None:
    for batch in batches([pk for pk in rows.values_list("pk", flat=True) if pk not in but]):
        with short_transaction():
            rows.model._base_manager.filter(pk__in=batch).only("pk").delete()


def pages(rows: QuerySet[Any], size: int = BATCH) -> Iterator[list[Any]]:
    """The rows in order of id, a page a query, so that no cursor stays open across writes."""
    page = list(rows.order_by("pk")[:size])
    while page:
        yield page
        page = list(rows.filter(pk__gt=page[-1].pk).order_by("pk")[:size])


def add_counts(
    model: type[Model], keys: Sequence[str], counts: Sequence[str], rows: Sequence[Sequence[int]]
) -> None:
    """Add to the counts of each row that `keys` identify, creating it if need be."""
    table = connection.ops.quote_name(model._meta.db_table)
    sums = ", ".join(f"{name} = {table}.{name} + excluded.{name}" for name in counts)
    values = ", ".join(["%s"] * (len(keys) + len(counts)))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {table} ({', '.join([*keys, *counts])}) VALUES ({values}) "
            f"ON CONFLICT ({', '.join(keys)}) DO UPDATE SET {sums}",
            rows,
        )


def update(model: type[Model], fields: Sequence[str], rows: Sequence[Model]) -> None:
    """Save plain fields of many instances. Django's `bulk_update` is slow to build its SQL."""
    table, *columns = map(connection.ops.quote_name, [model._meta.db_table, *fields])
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {table} SET {', '.join(f'{name} = %s' for name in columns)} WHERE id = %s",
            [[*(getattr(row, name) for name in fields), row.pk] for row in rows],
        )


def assign(model: type[Model], ids: Iterable[int], values: Mapping[str, Any]) -> None:
    """Give these rows the same plain values."""
    table, *columns = map(connection.ops.quote_name, [model._meta.db_table, *values])
    changes = ", ".join(f"{name} = %s" for name in columns)
    with connection.cursor() as cursor:
        for batch in batches(ids):
            cursor.execute(
                f"UPDATE {table} SET {changes} WHERE id IN ({', '.join(['%s'] * len(batch))})",
                [*values.values(), *batch],
            )
