"""The shapes of entities in the REST API, and in what the editor's script sends."""

from rest_framework import serializers

from annotation.api.labels import TokenSerializer
from annotation.entities import inventory
from annotation.models import Layer
from workbench.core.api.fields import id_field
from workbench.core.limits import LIMITS

MOST_MENTIONS = 1_000


def edge_field(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=0, max_value=LIMITS.sentence_words, help_text=help_text
    )


class SpanSerializer(serializers.Serializer):
    start = edge_field("Its first word, counted from 0.")
    end = edge_field("One past its last word.")


class TypedSpanSerializer(SpanSerializer):
    type = serializers.CharField(max_length=100)


class EntityEditSerializer(TokenSerializer):
    layer = serializers.HiddenField(default=Layer.ENTITIES)


class EntityMarkingSerializer(EntityEditSerializer, SpanSerializer):
    type = serializers.CharField(
        max_length=100,
        allow_blank=True,
        help_text="One of the project's types, or `O` for no entity. Empty withdraws.",
    )


class AcceptanceSerializer(EntityEditSerializer):
    entities = serializers.ListField(
        child=TypedSpanSerializer(),
        max_length=LIMITS.sentence_words,
        help_text="The suggestions that you saw.",
    )
    complete = serializers.BooleanField(default=False)


class MentionSerializer(serializers.Serializer):
    sentence = serializers.CharField(help_text="Its key.")
    start = edge_field("Its first word, counted from 0.")


class MentionGroupSerializer(EntityMarkingSerializer):
    mentions = serializers.ListField(
        child=MentionSerializer(), min_length=1, max_length=MOST_MENTIONS
    )


class EntityMarkSerializer(SpanSerializer):
    type = serializers.CharField(help_text="Empty if it is rejected or disputed.")
    text = serializers.CharField()
    status = serializers.CharField(help_text="decided, rejected, suggested, proposed or disputed")
    confidence = serializers.FloatField(allow_null=True, help_text="Of a suggestion.")
    imported = serializers.CharField(help_text="Its type in the source.")
    votes = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()),
        source="voters",
        help_text="User and value. Only curators see them.",
    )


class MentionQuerySerializer(MentionSerializer, SpanSerializer):
    page = id_field(default=1)


class MentionLineSerializer(MentionSerializer):
    left = serializers.CharField(source="text.left")
    right = serializers.CharField(source="text.right")
    status = serializers.CharField(
        help_text="An entity's; or open, outside any entity, or inside one with other edges."
    )
    type = serializers.CharField()
    confidence = serializers.FloatField(allow_null=True)


class MentionLinesSerializer(serializers.Serializer):
    words = serializers.CharField()
    total = serializers.IntegerField()
    page = serializers.IntegerField()
    lines = MentionLineSerializer(many=True)


class NextQuerySerializer(serializers.Serializer):
    sentence = serializers.CharField(help_text="The key of any sentence in the language.")
    after = serializers.CharField(
        default="", allow_blank=True, trim_whitespace=False, help_text="The last answer's cursor."
    )


class NextStringSerializer(MentionSerializer, TypedSpanSerializer):
    waiting = serializers.IntegerField(help_text="How many of its suggestions wait for you.")
    cursor = serializers.CharField()


class EntityTypeSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    description = serializers.CharField(default="", allow_blank=True)


class EntityTypesSerializer(serializers.Serializer):
    types = serializers.ListField(
        child=EntityTypeSerializer(), max_length=inventory.MOST, help_text="In the order of keys."
    )
