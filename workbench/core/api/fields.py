"""Serializer fields that several APIs share."""

from typing import Any

from rest_framework import serializers

LARGEST_ID = 2**62


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_ID, **options)
