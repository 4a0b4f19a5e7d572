import json
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from workbench.core import health
from workbench.core.commands import WorkbenchCommand

# A new process has yet to load its libraries.
PATIENCE_SECONDS = 15


class Command(WorkbenchCommand):
    help = "Check the parts of the installation. The exit status is 1 if one does not work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("parts", nargs="*", help=f"default: {' '.join(health.CHECKS)}")

    def handle(self, *args: Any, **options: Any) -> None:
        """Unlike the other commands, this one must not migrate."""
        for name in options["parts"]:
            if name not in health.CHECKS:
                raise CommandError(f"There is no part “{name}”. Parts: {', '.join(health.CHECKS)}.")
        faults = health.faults(options["parts"] or health.CHECKS, PATIENCE_SECONDS)
        if options["json"]:
            self.stdout.write(json.dumps(health.summary(faults) | {"causes": faults}))
        else:
            self.stdout.write("\n".join(f"{name:10}{faults[name] or 'ok'}" for name in faults))
        if failing := [name for name in faults if faults[name]]:
            raise CommandError(f"Not working: {', '.join(failing)}.")
