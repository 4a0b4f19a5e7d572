"""Search in the REST API. The page takes the same parameters."""

from functools import partial
from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Sentence
from annotation.review.scope import Scope
from annotation.search.adopting import adopt
from annotation.search.searching import GROUPS, Search
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.fields import LARGEST_ID
from workbench.core.json_views import validated
from workbench.core.models import Role

# Unlike an id, these may be 0, where a search starts.
bound = partial(serializers.IntegerField, default=None, min_value=0, max_value=LARGEST_ID)


class SearchSerializer(serializers.Serializer):
    q = serializers.CharField(help_text="Such as `lemma:take ... into account`.")
    corpus = bound(help_text="By default, all.")
    after = bound(help_text="An earlier answer's `stopped_at`, to search on from there.")
    until = bound(help_text="An earlier answer's `stopped_at`, to get the same hits again.")
    group = serializers.ChoiceField(list(GROUPS), default="words")
    only = serializers.CharField(default="", allow_blank=True, help_text="The name of one group.")


class AdoptionSerializer(SearchSerializer):
    headword = serializers.CharField(max_length=255)
    category = serializers.CharField(default="", allow_blank=True, max_length=100)


class HitSerializer(serializers.Serializer):
    sentence = serializers.CharField(source="key")
    words = serializers.ListField(source="sentence.forms", child=serializers.CharField())
    positions = serializers.ListField(source="span", child=serializers.IntegerField())


class HitGroupSerializer(serializers.Serializer):
    name = serializers.CharField()
    hits = HitSerializer(many=True)


class ResultsSerializer(serializers.Serializer):
    groups = HitGroupSerializer(many=True)
    stopped_at = serializers.IntegerField(
        allow_null=True, help_text="Set if the search reached its limit of hits or of time."
    )


class SearchViewSet(ProjectViewSet):
    queryset = Sentence.objects.none()
    filter_backends, pagination_class = [], None
    write_role = Role.ANNOTATOR

    def _search(self, values: dict[str, Any]) -> Search:
        return Search(
            Scope(self.project, self.user, self.role, corpus=values.pop("corpus")), **values
        )

    @extend_schema(parameters=[SearchSerializer], responses=ResultsSerializer)
    @action(detail=False)
    def hits(self, request: Request, **kwargs: Any) -> Response:
        """Search the corpora by form, lemma, tag, feature, relation and parent."""
        search = self._search(validated(SearchSerializer, request.query_params))
        groups = [{"name": name, "hits": hits} for name, hits in search.chosen.items()]
        return Response(
            ResultsSerializer({"groups": groups, "stopped_at": search.results.stopped_at}).data
        )

    @extend_schema(
        request=AdoptionSerializer,
        responses={201: inline_serializer("Adopted", {"entry": serializers.IntegerField()})},
    )
    @action(detail=False, methods=["post"])
    def entry(self, request: Request, **kwargs: Any) -> Response:
        """Make the hits undecided occurrences of an entry, which is added if need be."""
        values = validated(AdoptionSerializer, request.data)
        names = {name: values.pop(name) for name in ("headword", "category")}
        return Response({"entry": adopt(self._search(values), **names).pk}, status=201)
