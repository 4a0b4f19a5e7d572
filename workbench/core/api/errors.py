"""The one shape of an error: `detail` says it all, and each bad field has its messages too."""

import logging
from collections.abc import Callable, Iterator
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.db import DataError
from django.http import HttpRequest, HttpResponse, JsonResponse
from rest_framework.exceptions import ValidationError
from rest_framework.renderers import JSONRenderer
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error
from rest_framework.settings import api_settings
from rest_framework.views import exception_handler

from workbench.core.errors import UserError

logger = logging.getLogger(__name__)
TOO_LARGE = (
    f"Besides its files, a request may have {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes, "
    f"and unless it is JSON, {settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields."
)
CAUSES = {
    400: "The request is malformed or too large, or names a host that this server does not have.",
    404: "There is no such route. /api/docs/ lists them.",
    500: "Something went wrong. What you had saved is safe, and the server's log has the cause.",
}


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    # Even where the route itself answers in YAML or HTML.
    context["request"].accepted_renderer = JSONRenderer()
    context["request"].accepted_media_type = JSONRenderer.media_type
    if isinstance(error, UserError):
        return Response({"detail": str(error)}, status=400)
    if isinstance(error, RequestDataTooBig | TooManyFieldsSent):
        return Response({"detail": TOO_LARGE}, status=400)
    if isinstance(error, DataError | OverflowError):
        logger.warning("A request had a value that the database cannot hold: %s", error)
        return Response({"detail": "A number, date or text is out of range."}, status=400)
    if isinstance(error, ValidationError):
        return Response(described(error), status=400)
    return exception_handler(error, context)


def described(error: ValidationError) -> dict[str, Any]:
    fields = as_serializer_error(error)
    return {**fields, "detail": " ".join(_messages(fields))}


def _messages(errors: Any, place: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(errors, str):
        yield f"{'.'.join(place)}: {errors}" if place else errors
        return
    for key, inner in errors.items() if isinstance(errors, dict) else enumerate(errors):
        unnamed = key == api_settings.NON_FIELD_ERRORS_KEY or (
            isinstance(errors, list) and isinstance(inner, str)
        )
        yield from _messages(inner, place if unnamed else (*place, str(key)))


def middleware(respond: Callable[[HttpRequest], HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives the same shape to what goes wrong before or outside a route."""

    def answer(request: HttpRequest) -> HttpResponse:
        response = respond(request)
        status, kind = response.status_code, response.get("Content-Type", "")
        if status < 400 or not request.path_info.startswith("/api/") or "json" in kind:
            return response
        plain = response.content.decode() if kind.startswith("text/plain") else ""
        detail = plain or CAUSES.get(status, response.reason_phrase)
        return JsonResponse({"detail": detail}, status=status)

    return answer
