"""Serializer fields that several APIs share."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

LARGEST_ID = 2**62


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_ID, **options)


@extend_schema_field({"type": "string", "pattern": "^([01][0-9]|2[0-3])(:[0-5][0-9]){1,2}$"})
class LocalTimeField(serializers.TimeField):
    """The schema's own format for a time requires an offset from UTC."""
