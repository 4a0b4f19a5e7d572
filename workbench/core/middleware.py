import logging
from collections.abc import Callable

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from workbench.core import outages
from workbench.core.errors import UserError

logger = logging.getLogger(__name__)
Responder = Callable[[HttpRequest], HttpResponse]


def content_security_policy(respond: Responder) -> Responder:
    def answer(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        response["Content-Security-Policy"] = settings.CONTENT_SECURITY_POLICY
        return response

    return answer


class UserErrorMiddleware:
    """Shows a mistake that no form caught, or an outage, as its message on a page of its own."""

    def __init__(self, get_response: Responder) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # PostgreSQL cannot compare text that holds a NUL, and no real address has one.
        if "%00" in request.get_full_path():
            return HttpResponseBadRequest("The address holds a NUL character.", "text/plain")
        try:
            # The sign-in check would make this first query where process_exception does not see it.
            bool(request.user)
        except Error as error:
            if response := self.process_exception(request, error):
                return response
            raise
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, UserError):
            return render(request, "core/refused.html", {"cause": error}, status=400)
        if not (outage := outages.outage_in(error)):
            return None
        outages.log(logger, "A request failed", error)
        if request.path_info.startswith("/api/") or not request.accepts("text/html"):
            return JsonResponse({"detail": outage.message}, status=outage.status)
        # Without the request, whose context would ask the database.
        page = render_to_string("core/refused.html", {"cause": outage.message})
        return HttpResponse(page, status=outage.status)
