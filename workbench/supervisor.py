"""The worker and beat processes of a command: started together, restarted, stopped together.

Run as a module, this is one such child.
"""

import logging
import os
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

logger = logging.getLogger(__name__)

BEAT = "beat"
# How long a job has to end when its worker is stopped. Waiting for one could take hours.
GRACE_SECONDS = 3


class Supervisor:
    def __init__(
        self, names: Sequence[str], before_start: Callable[[str], None] = lambda name: None
    ) -> None:
        self._stopping = threading.Event()
        self._before_start = before_start
        self._threads = [threading.Thread(target=self._keep_running, args=[name]) for name in names]

    def __enter__(self) -> None:
        for thread in self._threads:
            thread.start()

    def __exit__(self, *error: object) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    def _keep_running(self, name: str) -> None:
        while not self._stopping.is_set():
            try:
                self._before_start(name)
            except Exception:
                # A busy database must not end this thread, and with it the queue's only worker.
                logger.exception("Could not prepare for the %s process", name)
            # In its own group, so that Ctrl-C reaches only the supervisor; but in our session, as
            # Linux weighs niceness only within one. -P keeps the current folder's files from
            # shadowing our packages.
            command = [sys.executable, "-P", "-m", __name__, name]
            with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as child:
                while child.poll() is None and not self._stopping.wait(0.2):
                    pass
                with suppress(subprocess.TimeoutExpired):
                    child.communicate(b"stop", timeout=3 * GRACE_SECONDS)
                # Jobs are written to survive this.
                child.kill()
            if not self._stopping.wait(1):
                print(
                    f"The {name} process stopped (status {child.returncode}). Restarting it.",
                    file=sys.stderr,
                )


def _exit_with_parent() -> None:
    """At once if the parent has died. If it asks, a job first ends or goes back to its queue."""
    try:
        asked = os.read(sys.stdin.fileno(), 1)
        worker: Any = sys.modules.get("celery.worker.state")
        if asked and worker and worker.active_requests:
            from workbench.core.jobs.running import hand_back

            worker.should_stop, deadline = 0, time.monotonic() + GRACE_SECONDS
            while worker.active_requests and time.monotonic() < deadline:
                time.sleep(0.05)
            hand_back()
    finally:
        os._exit(0)


def _run_child(name: str) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Root is usual in a container, and the messages are never pickles.
    warnings.filterwarnings("ignore", message=".*superuser privileges")
    from workbench.celery import app

    if name == BEAT:
        app.start(["--quiet", "beat"])
    else:
        alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.start(["--quiet", "worker", "--queues", name, "--hostname", f"{name}@%h", *alone])


if __name__ == "__main__":
    _run_child(sys.argv[1])
