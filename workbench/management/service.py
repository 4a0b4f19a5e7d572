"""What the commands that run until they are stopped share."""

import signal
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import connection

from workbench.core.commands import WorkbenchCommand, migrate
from workbench.core.errors import UserError
from workbench.supervisor import Supervisor


class ServiceCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = WorkbenchCommand.suppressed_base_arguments

    def run(self, **options: Any) -> None:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        _on_stop(signal.default_int_handler)
        try:
            with suppress(KeyboardInterrupt):
                self.run(**options)
        except UserError as error:
            raise CommandError(error) from None
        self.stdout.write("Stopped.")

    def announce(self, *lines: str) -> threading.Event:
        """End the start-up. From now on, a first signal only sets the event."""
        stopping = threading.Event()

        def stop(*details: object) -> None:
            _on_stop(signal.SIG_DFL)
            stopping.set()

        connection.close()
        _on_stop(stop)
        self.stdout.write("\n".join(lines))
        self.stdout.flush()
        return stopping

    def supervise(self, names: Sequence[str]) -> None:
        _require_shared_broker()
        migrate()
        prepare_broker()
        with Supervisor(names):
            stopping = self.announce(f"Running: {', '.join(names)}.")
            # Not `wait`, whose lock the signal's handler could find taken.
            while not stopping.is_set():
                time.sleep(0.2)


def _on_stop(handler: Callable[..., Any] | signal.Handlers) -> None:
    signal.signal(signal.SIGTERM, handler)
    signal.signal(signal.SIGINT, handler)


def _require_shared_broker() -> None:
    from workbench.core.jobs import broker

    if broker.USES_SQLITE:
        raise CommandError(
            "Separate processes need Redis: set BROKER_URL, or run them all with `workbench serve`."
        )


def prepare_broker() -> None:
    from kombu.exceptions import OperationalError

    from workbench.core.jobs import broker

    try:
        broker.prepare()
    except OperationalError as error:
        raise CommandError(f"The broker that BROKER_URL names cannot be reached: {error}") from None
