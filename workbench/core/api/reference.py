"""The route that serves the schema."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request


class SchemaView(SpectacularAPIView):
    """Making the schema takes seconds, and it is the same for everyone until the server restarts."""

    written: dict[str, bytes] = {}

    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> Any:
        renderer = request.accepted_renderer
        if renderer.format not in self.written:
            schema = self.generator_class().get_schema(public=True)
            self.written[renderer.format] = renderer.render(schema, renderer_context={})
        return HttpResponse(self.written[renderer.format], f"{renderer.media_type}; charset=utf-8")
