"""What the API reads and writes."""

from typing import Any

from rest_framework import metadata, negotiation, parsers
from rest_framework.exceptions import NotAcceptable, ParseError


class Negotiation(negotiation.DefaultContentNegotiation):
    """A download has its own type, so a client that asks for just that is not refused."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        try:
            return super().select_renderer(request, renderers, format_suffix)
        except NotAcceptable:
            return renderers[0], renderers[0].media_type


class Metadata(metadata.SimpleMetadata):
    """OPTIONS leaves bodies to the schema, since a route's serializer is seldom that of its request."""

    def determine_actions(self, request: Any, view: Any) -> dict[str, Any]:
        return {}


class JSONParser(parsers.JSONParser):
    """Refuses what no database can store, wherever in the body it is."""

    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            _check(data := super().parse(*args, **kwargs))
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None
        return data


def _check(value: Any) -> None:
    """Text fields check their own values, but nothing checks the keys of a dictionary."""
    if isinstance(value, dict):
        if any("\0" in key or key != key.encode(errors="ignore").decode() for key in value):
            raise ParseError("A key holds a NUL character or half of a surrogate pair.")
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        _check(inner)
