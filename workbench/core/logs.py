"""Log lines that name their request and their job, and hold no secret."""

import logging
import re
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django.http import HttpRequest, HttpResponse

    from workbench.core.models import Job

logger = logging.getLogger(__name__)

HEADER = "X-Request-ID"
PLAIN_ID = re.compile(r"[\w-]{8,64}", re.A)
# The rest of an address under /accounts/, where every link with a token is, and a URL's password.
SECRETS = re.compile(r"""(/accounts/[\w-]+/)(?!\S*\.py")\S+|(://[^\s:/@]*:)[^\s/]+(?=@)""")

_context: ContextVar[tuple[str, int | None]] = ContextVar("log_context", default=("", None))


def request_id() -> str:
    """Of the request being answered, or of the one that led to the job being run."""
    return _context.get()[0]


@contextmanager
def _naming(request: str, job: int | None = None) -> Iterator[None]:
    token = _context.set((request, job))
    try:
        yield
    finally:
        _context.reset(token)


@contextmanager
def of_job(job: "Job") -> Iterator[None]:
    with _naming(job.request_id, job.pk):
        logger.info("Started %s, attempt %s", job.kind, job.attempt)
        started = time.monotonic()
        yield
        if logger.isEnabledFor(logging.INFO):
            state = type(job).objects.filter(pk=job.pk).values_list("state", flat=True).first()
            logger.info("Ended %s after %.1f s: %s", job.kind, time.monotonic() - started, state)


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s%(context)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        request, job = _context.get()
        # Django reports some answers after the middleware has returned.
        request = request or getattr(getattr(record, "request", None), "id", "")
        names = {"request": request, "job": job}
        record.context = "".join(f" {key}={value}" for key, value in names.items() if value)
        return SECRETS.sub(r"\1\2…", super().format(record))


class RequestLogMiddleware:
    """Gives each request an id, or keeps the proxy's, and logs its answer."""

    def __init__(self, get_response: Callable[["HttpRequest"], "HttpResponse"]) -> None:
        self.get_response = get_response

    def __call__(self, request: "HttpRequest") -> "HttpResponse":
        given, started = request.headers.get(HEADER, ""), time.monotonic()
        name = vars(request)["id"] = given if PLAIN_ID.fullmatch(given) else uuid.uuid4().hex[:16]
        with _naming(name):
            response = self.get_response(request)
            response[HEADER] = name
            # Without the query, and with no line break that the path may have spelled.
            path = request.get_full_path().partition("?")[0]
            elapsed = 1000 * (time.monotonic() - started)
            logger.info("%s %s %s in %.0f ms", request.method, path, response.status_code, elapsed)
        return response
