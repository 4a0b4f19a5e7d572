"""Entity types and groups of mentions in the REST API. Marking is among a sentence's edits."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.editor import editing
from annotation.entities import inventory, mentions, serializers
from annotation.review.scope import Scope
from workbench.core.api.base import ProjectViewSet
from workbench.core.json_views import validated


class EntityViewSet(ProjectViewSet):
    filter_backends = []
    pagination_class = None

    @property
    def scope(self) -> Scope:
        return editing.reader(self.project, self.user, self.role)

    @extend_schema(responses=serializers.EntityTypesSerializer)
    @action(detail=False)
    def types(self, request: Request, **kwargs: Any) -> Response:
        """The project's entity types."""
        return self._types()

    def _types(self) -> Response:
        listed = inventory.types_of(self.project).items()
        return Response({"types": [{"name": name, "description": text} for name, text in listed]})

    @extend_schema(
        request=serializers.EntityTypesSerializer, responses=serializers.EntityTypesSerializer
    )
    @types.mapping.put
    def replace_types(self, request: Request, **kwargs: Any) -> Response:
        """Add, describe, reorder or remove types. Those in use must stay."""
        given = validated(serializers.EntityTypesSerializer, request.data)
        inventory.replace(self.project, given["types"])
        return self._types()

    @extend_schema(
        parameters=[serializers.MentionQuerySerializer],
        responses=serializers.MentionLinesSerializer,
    )
    @action(detail=False)
    def mentions(self, request: Request, **kwargs: Any) -> Response:
        """Where the words of a span occur in the corpora of its language."""
        query = validated(serializers.MentionQuerySerializer, request.query_params)
        sentence = editing.find_sentence(self.project, query.pop("sentence"))
        group = mentions.group_for(self.scope, sentence, **query)
        return Response(serializers.MentionLinesSerializer(group).data)

    @extend_schema(
        parameters=[serializers.NextQuerySerializer],
        responses={200: serializers.NextStringSerializer, 204: None},
    )
    @action(detail=False)
    def next(self, request: Request, **kwargs: Any) -> Response:
        """A mention of the string with the most suggestions that wait for you, if any."""
        query = validated(serializers.NextQuerySerializer, request.query_params)
        sentence = editing.find_sentence(self.project, query["sentence"])
        found = mentions.most_suggested(self.scope, sentence, query["after"])
        return Response(found._asdict()) if found else Response(status=204)
