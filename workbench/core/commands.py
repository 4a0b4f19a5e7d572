"""What the workbench's commands share: set-up, progress, `--json` and plain errors."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from workbench.core.errors import UserError
from workbench.core.jobs import recovery, running
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import foreground_jobs
from workbench.core.models import Job, Project
from workbench.core.outages import outage_in
from workbench.core.upgrading import upgrade


def migrate() -> None:
    with _plain_errors():
        if backup := upgrade():
            print(f"Upgraded the database. Its backup is {backup}.", file=sys.stderr)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise CommandError(error) from None
    except KeyboardInterrupt:
        raise CommandError("Stopped.", returncode=130) from None
    except Exception as error:
        outage = outage_in(error)
        if not (outage or isinstance(error, DatabaseError)):
            raise
        problem = outage.message if outage else "The database cannot be used."
        raise CommandError(f"{problem} ({str(error).strip()})") from None


def find_project(name: str) -> Project:
    project = Project.objects.named(name)
    if project is None:
        known = ", ".join(Project.objects.values_list("name", flat=True)) or "none yet"
        raise UserError(f"There is no project “{name}”. Projects: {known}.")
    return project


class WorkbenchCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback"),
        *("--no-color", "--force-color"),
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> Any:
        parser: ArgumentParser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        return parser

    def run(self, **options: Any) -> Job | tuple[Result, str]:
        """Start a job, or do the work and give its result with a sentence about it."""
        raise NotImplementedError

    def prepare(self) -> None:
        migrate()
        for job in Job.objects.lost().filter(foreground=True):
            recovery.take_back(job)

    def handle(self, *args: Any, **options: Any) -> None:
        token = foreground_jobs.set(jobs := list[int]())
        try:
            with _plain_errors():
                self.prepare()
                outcome = self.run(**options)
                while jobs:
                    self._run_job(jobs.pop(0))
        finally:
            foreground_jobs.reset(token)
        if isinstance(outcome, Job):
            outcome.refresh_from_db()
            outcome = outcome.result, outcome.summary
        self.stdout.write(json.dumps(outcome[0]) if options["json"] else outcome[1])

    def _run_job(self, job_id: int) -> None:
        with progress_bar() as show:
            running.execute(job_id, lambda run: show(run.step, run.done, run.total))
        job = Job.objects.get(pk=job_id)
        if job.log:
            self.stderr.write(job.log, style_func=str)
        if job.state in (Job.State.FAILED, Job.State.CANCELLED):
            raise UserError(job.error or "The job was cancelled.")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Gives `show(step, done, total)`, which draws only in a terminal."""
    if not sys.stderr.isatty():
        yield lambda step, done, total: None
        return
    from rich import console, markup, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda step, done, total: bar.update(
            task, description=markup.escape(step), completed=done, total=total or None
        )
