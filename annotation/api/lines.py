"""What the review screen has beside its lines: one line's detail, the entries, and new readings."""

from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.review import ScopedViewSet, ScopeSerializer
from annotation.models import Judgment, Occurrence, Suggestion
from annotation.review import labelling, progress
from annotation.review.detail import Detail
from annotation.views.review_actions import ReadingSerializer
from lexicon.models import Entry
from lexicon.services.local import add_reading
from workbench.core.api.fields import id_field
from workbench.core.json_views import validated


class LineJudgmentSerializer(serializers.ModelSerializer):
    user = serializers.CharField()
    how = serializers.CharField()
    created = serializers.DateTimeField(source="action.created")

    class Meta:
        model = Judgment
        fields = ["user", "value", "how", "comment", "action", "created"]


class LineSuggestionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Suggestion
        fields = ["label", "confidence", "version"]


class LineDetailSerializer(serializers.Serializer):
    corpus = serializers.IntegerField(source="occurrence.edition.corpus_id")
    words = serializers.ListField(source="occurrence.sentence.forms", child=serializers.CharField())
    positions = serializers.ListField(source="occurrence.span", child=serializers.IntegerField())
    before = serializers.CharField(allow_null=True, help_text="The previous sentence.")
    after = serializers.CharField(allow_null=True, help_text="The next sentence.")
    tree = serializers.CharField(help_text="The tree around it, as SVG.")
    imported = serializers.CharField(source="occurrence.imported", help_text="The source's label.")
    gold = serializers.CharField(help_text="Empty if there is none that you may see.")
    tagger = LineSuggestionSerializer(allow_null=True)
    history = LineJudgmentSerializer(many=True, help_text="The latest 20 that you may see.")


class EntryProgressSerializer(serializers.Serializer):
    entry = serializers.IntegerField()
    headword = serializers.CharField()
    done = serializers.IntegerField(help_text="Occurrences that no longer wait for your answer.")
    total = serializers.IntegerField(source="all")


class EntryQuerySerializer(ScopeSerializer):
    q = serializers.CharField(default="", allow_blank=True, help_text="Part of a headword.")


class NewReadingSerializer(ReadingSerializer):
    entry = id_field()


class ReviewViewSet(ScopedViewSet):
    queryset = Occurrence.objects.none()
    filter_backends = []

    @extend_schema(
        parameters=[OpenApiParameter("occurrence", str, "path", description="Its key.")],
        responses=LineDetailSerializer,
    )
    @action(detail=False, url_path="lines/(?P<occurrence>[^/]+)")
    def line(self, request: Request, occurrence: str, **kwargs: Any) -> Response:
        """An occurrence's tree, neighbours and labels, with their comments."""
        scope, key = self.scope(show="all"), labelling.KEY.fullmatch(occurrence)
        if key is None:
            raise Http404("That is not an occurrence's key.")
        line = get_object_or_404(
            scope.everything(), sentence_key=int(key[1], 16), entry=key[2], positions=key[3]
        )
        return Response(LineDetailSerializer(Detail(scope, line)).data)

    @extend_schema(parameters=[EntryQuerySerializer], responses=EntryProgressSerializer(many=True))
    @action(detail=False)
    def entries(self, request: Request, **kwargs: Any) -> Response:
        """The entries that occur, in the order of the queue, each with your progress."""
        scope, text = self.scope(), validated(EntryQuerySerializer, request.query_params)["q"]
        page = self.paginate_queryset(progress.listed(scope, text)) or []
        rows = progress.add_own(scope, page)
        return self.get_paginated_response(EntryProgressSerializer(rows, many=True).data)

    @extend_schema(
        request=NewReadingSerializer,
        responses={201: inline_serializer("AddedReading", {"label": serializers.CharField()})},
    )
    @action(detail=False, methods=["post"])
    def readings(self, request: Request, **kwargs: Any) -> Response:
        """Add a reading in this project. Its `label` becomes a choice on the entry's lines."""
        given = validated(NewReadingSerializer, request.data)
        entry = get_object_or_404(Entry.objects.of(self.project), pk=given.pop("entry"))
        return Response({"label": add_reading(self.project, entry, **given)}, status=201)
