"""The database's tables: which migrations they have had, and making them in one step."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from workbench.core.errors import UserError

Step = tuple[str, str]  # a migration: its app and its name


def check_known(steps: Collection[Step], loader: MigrationLoader, what: str) -> None:
    if unknown := set(steps).difference(all_steps(loader)):
        raise UserError(
            f"{what} comes from a later version of MWE Workbench "
            f"(it has the migration {'.'.join(min(unknown))}). Install that version."
        )


def all_steps(loader: MigrationLoader) -> list[Step]:
    migrations = [loader.get_migration(*key) for key in loader.graph.nodes]
    return [key for each in migrations for key in [*each.replaces, (each.app_label, each.name)]]


def models_after(steps: Collection[Step], loader: MigrationLoader) -> Apps:
    """The models as they were when just these migrations had run."""
    return loader.project_state([step for step in steps if step in loader.graph.nodes]).apps


def tables(apps: Apps) -> dict[str, type[Model]]:
    models = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.can_migrate(connection)}


@contextmanager
def creating(apps: Apps, steps: Collection[Step]) -> Iterator[None]:
    """Make the tables of an empty database, several times sooner than by migrating it.

    Indexes and foreign keys follow the block, which can therefore fill the tables quickly.
    This holds as long as migrations only shape tables and convert rows, and add none.
    """
    row = MigrationRecorder.Migration
    # On SQLite the editor would leave a transaction of its own open if a foreign key were broken.
    with (
        connection.constraint_checks_disabled(),
        transaction.atomic(),
        connection.schema_editor(atomic=False) as editor,
    ):
        editor.create_model(row)
        for model in tables(apps).values():
            if not model._meta.auto_created:
                editor.create_model(model)
        row.objects.bulk_create(row(app=app, name=name) for app, name in steps)
        yield
