from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from workbench.core.jobs.kinds import QUEUES
from workbench.management.service import ServiceCommand


class Command(ServiceCommand):
    help = "Run jobs, in one process for each queue, for a server started with --no-workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queues", default=",".join(QUEUES), help="default: %(default)s")

    def run(self, **options: Any) -> None:
        queues = list(dict.fromkeys(name.strip() for name in options["queues"].split(",")))
        for name in queues:
            if name not in QUEUES:
                raise CommandError(f"There is no queue “{name}”. Queues: {', '.join(QUEUES)}.")
        self.supervise(queues)
