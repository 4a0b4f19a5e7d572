"""Whether each part of the installation works, answered promptly even if one of them hangs."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Self

from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse

from workbench.core import storage
from workbench.core.jobs.kinds import QUEUES
from workbench.core.models import Worker

logger = logging.getLogger(__name__)

BEAT = "beat"
PATIENCE_SECONDS = 2.0
# Anyone may ask, so an answer serves for a while.
FRESH_SECONDS = 1.0


def _database() -> None:
    Worker.objects.exists()


def _broker() -> None:
    from workbench.core.jobs.broker import app

    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)


def _heard_from(name: str) -> None:
    if name not in Worker.served_queues():
        raise TimeoutError("no process has reported lately")


class Check:
    """Runs in a thread, and never in two, so a part that hangs holds up nothing else."""

    def __init__(self, name: str, probe: Callable[[], None]) -> None:
        self._name, self._probe = name, probe
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._started, self._fault = 0.0, ""

    def start(self) -> Self:
        with self._lock:
            now = time.monotonic()
            if not (
                self._thread and (self._thread.is_alive() or now < self._started + FRESH_SECONDS)
            ):
                self._started, self._thread = now, threading.Thread(target=self._run, daemon=True)
                self._thread.start()
        return self

    def fault(self, patience: float) -> str:
        with self._lock:
            thread, deadline = self._thread, self._started + patience
        assert thread
        thread.join(max(0, deadline - time.monotonic()))
        return "no answer in time" if thread.is_alive() else self._fault

    def _run(self) -> None:
        try:
            self._probe()
            fault = ""
        except Exception as error:
            fault = " ".join(str(error).split()) or type(error).__name__
        finally:
            connection.close()
        if fault and not self._fault:
            logger.warning("The %s check fails: %s", self._name, fault)
        self._fault = fault


PROBES: dict[str, Callable[[], None]] = {
    "database": _database,
    "broker": _broker,
    "storage": storage.check,
    **{name: partial(_heard_from, name) for name in (*QUEUES, BEAT)},
}
CHECKS = {name: Check(name, probe) for name, probe in PROBES.items()}
# People can label with the database alone, so nothing else takes a web server out of service.
ROUTES = {"/health/live/": [], "/health/ready/": ["database"], "/health/": list(CHECKS)}


def faults(names: Iterable[str], patience: float) -> dict[str, str]:
    """What is wrong with each part; empty for one that works."""
    checks = {name: CHECKS[name].start() for name in names}
    return {name: check.fault(patience) for name, check in checks.items()}


def summary(found: dict[str, str]) -> dict[str, object]:
    """Without the causes, which can name hosts and accounts."""
    checks = {name: not fault for name, fault in found.items()}
    return {"ok": all(checks.values()), "checks": checks}


class HealthMiddleware:
    """Answers first, since a probe has no session, no HTTPS and seldom the site's host name."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        names = ROUTES.get(f"{request.path_info.rstrip('/')}/")
        if names is None:
            return self.get_response(request)
        answer = summary(faults(names, PATIENCE_SECONDS))
        status = 200 if answer["ok"] else 503
        response = JsonResponse(answer, status=status, headers={"Cache-Control": "no-store"})
        # A check logs once when it starts to fail. Django would log every probe.
        vars(response)["_has_been_logged"] = True
        return response
