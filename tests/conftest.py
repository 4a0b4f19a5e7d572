"""The fixed cast and the small project that most tests use.

Alice manages the project, Carol curates it, and Bob and Dave annotate. Erin is not a member.
"""

import io
import json
import os
from itertools import count
from types import SimpleNamespace

import pytest
from django.core.cache import cache
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from hypothesis import HealthCheck, settings

from lexicon.models import Entry, Reading
from lexicon.services.changes import mark_changed
from lexicon.services.projects import create_project
from tests import samples
from tests.installation import PASSWORD, installed
from workbench.core.jobs import broker, running
from workbench.core.models import Job, Member, Role, User

# A busy machine must not fail a property test.
settings.register_profile("patient", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("patient")


def pytest_itemcollected(item):
    """`-m services` picks the tests whose outcome may depend on the database or the broker."""
    uses = {"db", "installation", "server"}.intersection(item.fixturenames)
    # These are too slow to run twice.
    if uses and not {"browser", "furnished"}.intersection(item.fixturenames):
        item.add_marker("services")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("WORKBENCH_TEST_NO_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def _broker():
    broker.prepare()


@pytest.fixture
def db(django_db_setup, django_db_blocker, _broker):
    """Jobs start on commit and have threads, so tests need real transactions.

    Deleting the rows afterwards takes a fraction of the time of Django's flush.
    """
    with django_db_blocker.unblock():
        yield
        with transaction.atomic(), connection.cursor() as cursor:
            for table in connection.introspection.django_table_names():
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
        cache.clear()


@pytest.fixture
def people(db):
    names = ("alice", "bob", "carol", "dave", "erin")
    return SimpleNamespace(
        **{name: User.objects.create_user(name, password=PASSWORD) for name in names}
    )


@pytest.fixture
def empty_project(people):
    project = create_project(name="Pilot", owner=people.alice)
    for user, role in (
        (people.bob, Role.ANNOTATOR),
        (people.carol, Role.CURATOR),
        (people.dave, Role.ANNOTATOR),
    ):
        Member.objects.create(project=project, user=user, role=role)
    return project


@pytest.fixture
def add_entries(empty_project, run_jobs):
    """Adds `{headword: [category, …]}` to the project's lexicon, and matches them."""

    def add(entries):
        made = {}
        for headword, categories in entries.items():
            made[headword] = entry = Entry.objects.create(
                lexicon=empty_project.lexicon, headword=headword
            )
            Reading.objects.bulk_create(Reading(entry=entry, pos=pos) for pos in categories)
        mark_changed(empty_project.lexicon_id, [entry.pk for entry in made.values()])
        run_jobs()
        return made

    return add


@pytest.fixture
def project(empty_project, add_entries, import_text):
    """Three entries and six trees, with six occurrences and no labels."""
    add_entries(samples.ENTRIES)
    import_text(samples.TREES, "trees.ptb")
    empty_project.refresh_from_db()
    return empty_project


@pytest.fixture
def command(db):
    """Runs a `workbench` command in this process, and gives its JSON."""

    def run(*arguments):
        output = io.StringIO()
        call_command(*map(str, arguments), "--json", stdout=output, stderr=io.StringIO())
        return json.loads(output.getvalue())

    return run


@pytest.fixture
def write_file(tmp_path):
    numbers = count()

    def write(content, name):
        path = tmp_path / str(next(numbers)) / name
        path.parent.mkdir()
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def import_text(empty_project, command, write_file):
    def run(text, name, *options):
        return command("import_corpus", write_file(text, name), "--project", "Pilot", *options)

    return run


@pytest.fixture
def export(command, tmp_path):
    def run(format, *options):
        path = tmp_path / "exported"
        command("export_corpus", "--project", "Pilot", "--format", format, "-o", path, *options)
        return path.read_bytes().decode()

    return run


@pytest.fixture
def run_jobs(db):
    """Runs the queued jobs in this process, as a worker would. Browser tests use real workers."""

    def run():
        while job := Job.objects.filter(state=Job.State.QUEUED).last():
            running.execute(job.pk)
            job.refresh_from_db()
            assert job.state == Job.State.DONE or job.user, job.error

    return run


@pytest.fixture
def signed_in(people):
    """`signed_in("bob")` is a client with Bob's session."""

    def sign_in(name):
        client = Client()
        client.force_login(getattr(people, name))
        return client

    return sign_in


@pytest.fixture
def installation(tmp_path):
    with installed(tmp_path / "home") as made:
        yield made
    assert "Traceback" not in "".join(made.output), "".join(made.output)
