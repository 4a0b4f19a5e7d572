import socket
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.db import connection
from django.urls import reverse

from workbench import web_server
from workbench.core.commands import migrate
from workbench.core.first_run import setup_token
from workbench.core.jobs import recovery
from workbench.core.jobs.kinds import KINDS, QUEUES
from workbench.core.models import Job, Project, User
from workbench.core.upgrading import no_other_server
from workbench.management.service import ServiceCommand, prepare_broker
from workbench.supervisor import BEAT, Supervisor

LOOPBACK = ("127.0.0.1", "localhost", "::1")
EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(ServiceCommand):
    help = "Start the web server, the workers and the scheduler. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")
        parser.add_argument(
            "--no-demo", action="store_true", help="start a first run with no project"
        )
        parser.add_argument(
            "--no-workers",
            action="store_true",
            help="the web server alone, with no demo; run `worker` and `beat` beside it",
        )

    def run(self, **options: Any) -> None:
        host, alone = options["host"], options["no_workers"]
        migrate()
        with ExitStack() as stack:
            if not alone or connection.vendor == "sqlite":
                stack.enter_context(no_other_server("Use that one, or stop it first."))
            listener = stack.enter_context(web_server.listen(host, options["port"]))
            if not alone:
                prepare_broker()
                if not (options["no_demo"] or User.objects.exists() or Project.objects.exists()):
                    from workbench.demo.loading import load_demo

                    load_demo()
                stack.enter_context(Supervisor([*QUEUES, BEAT], _requeue_orphans))
            from workbench.wsgi import application

            name = _name_of(host)
            settings.ALLOWED_HOSTS.append(name)
            address = f"http://{name}:{listener.getsockname()[1]}"
            web_server.run(application, listener, self.announce(*_greeting(host, address, alone)))


def _name_of(host: str) -> str:
    return socket.gethostname() if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host


def _greeting(host: str, address: str, alone: bool) -> Iterator[str]:
    yield f"MWE Workbench is running at {address}/"
    if not alone:
        yield f"Its data is in {settings.HOME}. Ctrl-C stops it."
    if settings.PUBLIC_URL:
        yield f"Its public address is {settings.PUBLIC_URL}/"
    elif host not in LOOPBACK:
        yield "Other computers can reach it, unencrypted. List its names in WORKBENCH_ALLOWED_HOSTS."
    token = setup_token()
    if token and alone:
        # A container's output is a log, which more people read than should have the link.
        yield "There is no administrator yet. Create one with `workbench createsuperuser`."
    elif token:
        yield "\nCreate the administrator with this one-time link:"
        yield f"  {settings.PUBLIC_URL or address}{reverse('setup', args=[token])}"


def _requeue_orphans(queue: str) -> None:
    """On the built-in broker ours is the queue's only worker, so a job that it had is surely lost."""
    from workbench.core.jobs import broker

    if broker.USES_SQLITE:
        kinds = [name for name, kind in KINDS.items() if kind.queue == queue]
        for job in Job.objects.filter(kind__in=kinds, state=Job.State.RUNNING, foreground=False):
            recovery.take_back(job)
        connection.close()
