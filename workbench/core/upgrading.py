"""Bringing the database up to this version."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock, Timeout

from workbench.core import schema
from workbench.core.backups import stored
from workbench.core.errors import UserError

ADVISORY_LOCK = 0x6D7765


def upgrade(*, back_up: bool = True) -> str | None:
    """Gives the name of the backup, if there was something to migrate."""
    with one_at_a_time():
        loader = MigrationLoader(connection)
        applied = loader.applied_migrations
        schema.check_known(applied, loader, "The database")
        if all(step in applied for step in loader.graph.nodes):
            return None
        if not connection.introspection.table_names():
            _create(loader)
            return None
        with no_other_server("It is of an earlier version: stop it, to upgrade the database."):
            name = _back_up() if back_up and applied else None
            # All or none, so that after a failure the earlier version still opens the database.
            with connection.constraint_checks_disabled(), transaction.atomic():
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        return name


@contextmanager
def no_other_server(advice: str) -> Iterator[None]:
    """Fails if another process serves this data folder, and keeps any from starting."""
    with ExitStack() as stack:
        try:
            stack.enter_context(
                FileLock(settings.HOME / "serve.lock", timeout=0, is_singleton=True)
            )
        except Timeout:
            raise UserError(
                f"A server is already running on the data in {settings.HOME}. {advice}"
            ) from None
        yield


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Processes that start together may share a disk, or only the database."""
    if connection.vendor == "sqlite":
        with FileLock(settings.HOME / "migrate.lock", is_singleton=True):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def _create(loader: MigrationLoader) -> None:
    apps = loader.project_state().apps
    with schema.creating(apps, schema.all_steps(loader)):
        pass
    emit_post_migrate_signal(0, False, connection.alias, apps=apps)


def _back_up() -> str:
    try:
        return stored.make(stored.BEFORE_UPGRADE)["name"]
    except UserError as error:
        raise UserError(f"The database was not upgraded, as its backup failed. {error}") from None
