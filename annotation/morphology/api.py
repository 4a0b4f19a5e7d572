"""Reading suggested bundles in the REST API. Giving them is among a sentence's edits."""

from collections.abc import Callable
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.dictionaries.api import AnalysisSerializer
from annotation.editor import editing
from annotation.editor.api import PlaceSerializer
from annotation.models import Corpus
from annotation.morphology import suggestions, words
from annotation.review.scope import Scope
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.fields import id_field
from workbench.core.json_views import validated


class SuggestedBundleSerializer(serializers.Serializer):
    bundle = serializers.CharField(help_text="The POS, a space, and FEATS.")
    probability = serializers.FloatField()
    current = serializers.BooleanField(help_text="Whether the word has it.")


class WordHelpSerializer(serializers.Serializer):
    version = serializers.IntegerField(allow_null=True)
    suggestions = SuggestedBundleSerializer(many=True)
    analyses = AnalysisSerializer(many=True)


class UncertainQuerySerializer(serializers.Serializer):
    corpus = id_field()
    after = id_field(default=None, help_text="The id of the word to go past.")


class UncertainSerializer(PlaceSerializer):
    id = serializers.IntegerField()
    probability = serializers.FloatField()


class LikeQuerySerializer(PlaceSerializer):
    likeness = serializers.ChoiceField(list(words.LIKENESS.items()), default="pos")


class LikeLineSerializer(PlaceSerializer):
    left = serializers.CharField(source="text.left")
    form = serializers.CharField()
    right = serializers.CharField(source="text.right")
    bundle = serializers.CharField()


class LikeLinesSerializer(serializers.Serializer):
    bundle = serializers.CharField(help_text="That of the word asked about.")
    lines = LikeLineSerializer(many=True)
    more = serializers.BooleanField()


class MorphologyViewSet(ProjectViewSet):
    filter_backends = []
    pagination_class = None

    @property
    def scope(self) -> Scope:
        return editing.reader(self.project, self.user, self.role)

    def _about(self, serializer: type[PlaceSerializer], find: Callable[..., Any]) -> Any:
        query = validated(serializer, self.request.query_params)
        item = editing.load(editing.find_sentence(self.project, query.pop("sentence")))
        return find(self.scope, item, **query)

    @extend_schema(parameters=[PlaceSerializer], responses=WordHelpSerializer)
    @action(detail=False)
    def word(self, request: Request, **kwargs: Any) -> Response:
        """A word's suggested bundles, and the dictionaries' analyses of its form."""
        return Response(WordHelpSerializer(self._about(PlaceSerializer, words.help_for)).data)

    @extend_schema(parameters=[LikeQuerySerializer], responses=LikeLinesSerializer)
    @action(detail=False)
    def like(self, request: Request, **kwargs: Any) -> Response:
        """The words of one form that wait for you, in contexts like this word's."""
        return Response(LikeLinesSerializer(self._about(LikeQuerySerializer, words.group_for)).data)

    @extend_schema(
        parameters=[UncertainQuerySerializer], responses={200: UncertainSerializer, 204: None}
    )
    @action(detail=False)
    def uncertain(self, request: Request, **kwargs: Any) -> Response:
        """The least certain word of a corpus that waits for you, if any."""
        query = validated(UncertainQuerySerializer, request.query_params)
        corpus = get_object_or_404(Corpus.objects.of(self.project), pk=query["corpus"])
        word = suggestions.least_certain(self.scope, corpus.current.pk, query["after"])
        return Response(UncertainSerializer(word).data) if word else Response(status=204)
