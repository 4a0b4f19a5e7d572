"""Views that a page's script posts JSON to. A refusal comes back as `{"detail": message}`."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST
from rest_framework.exceptions import ValidationError
from rest_framework.serializers import Serializer

from workbench.core.api.errors import described
from workbench.core.errors import UserError


def validated(serializer_class: type[Serializer], data: Any) -> dict[str, Any]:
    serializer = serializer_class(data=data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def json_post(view: Callable[..., dict[str, Any]]) -> Callable[..., HttpResponse]:
    @require_POST
    @wraps(view)
    def parsed(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            body = dict(json.loads(request.body))
        except (TypeError, ValueError):
            return JsonResponse({"detail": "The request must be a JSON object."}, status=400)
        try:
            return JsonResponse(view(request, body, **kwargs))
        except UserError as error:
            return JsonResponse({"detail": str(error)}, status=400)
        except ValidationError as error:
            return JsonResponse(described(error), status=400)

    return parsed
