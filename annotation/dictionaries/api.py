from typing import Any

from django.db.models import Prefetch, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.dictionaries import coverage
from annotation.dictionaries.views import analyses_in, import_into, withdrawn_from
from lexicon.dictionaries import editing
from lexicon.models import Analysis, Dictionary, DictionaryPart
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.jobs import JobSerializer, accepted
from workbench.core.json_views import validated


class DictionaryPartSerializer(serializers.ModelSerializer):
    kind = serializers.CharField(help_text="file, training or edits")

    class Meta:
        model = DictionaryPart
        fields = ["id", "kind", "name", "size"]


class DictionarySerializer(serializers.ModelSerializer):
    parts = DictionaryPartSerializer(many=True)

    class Meta:
        model = Dictionary
        fields = ["id", "name", "language", "parts"]


class DictionaryImportSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    language = serializers.CharField(max_length=20)
    files = serializers.ListField(child=serializers.FileField(), default=list)
    training = serializers.BooleanField(
        default=False, help_text="Count the training split instead."
    )
    encoding = serializers.CharField(default="utf-8", max_length=30)


class AnalysisSerializer(serializers.ModelSerializer):
    lemma = serializers.CharField(default="", allow_blank=True)

    class Meta:
        model = Analysis
        fields = ["id", "form", "lemma", "features", "count", "part"]
        read_only_fields = ["count", "part"]


class AnalysisSearchSerializer(serializers.Serializer):
    form = serializers.CharField(required=False, help_text="End it with * to match its start.")
    lemma = serializers.CharField(required=False)
    feature = serializers.CharField(required=False)
    withdrawn = serializers.BooleanField(default=False, help_text="Those withdrawn here instead.")


class DictionaryViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """The tag dictionaries that the project sees: its own, and those that a command imported."""

    queryset = Dictionary.objects.none()
    serializer_class = DictionarySerializer
    filterset_fields = ["name", "language"]

    def get_queryset(self) -> QuerySet[Dictionary]:
        parts = Prefetch("parts", DictionaryPart.objects.of(self.project))
        return Dictionary.objects.of(self.project).prefetch_related(parts)

    @extend_schema(
        request={"multipart/form-data": DictionaryImportSerializer}, responses={202: JobSerializer}
    )
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Import files, or count the training split, as a job."""
        given = validated(DictionaryImportSerializer, request.data)
        return accepted(import_into(self.project, self.user, **given))

    @extend_schema(parameters=[AnalysisSearchSerializer], responses=AnalysisSerializer(many=True))
    @action(detail=True, filter_backends=[])
    def analyses(self, request: Request, **kwargs: Any) -> Response:
        """Search the dictionary. Case, and Arabic and Hebrew vowel marks, are ignored."""
        search = validated(AnalysisSearchSerializer, request.query_params)
        find = withdrawn_from if search.pop("withdrawn") else analyses_in
        page = self.paginate_queryset(find(self.project, self.get_object(), **search))
        return self.get_paginated_response(AnalysisSerializer(page, many=True).data)

    @extend_schema(request=AnalysisSerializer, responses={201: AnalysisSerializer})
    @analyses.mapping.post
    def add_analysis(self, request: Request, **kwargs: Any) -> Response:
        """Add an analysis in this project, or bring back a withdrawn one."""
        given = validated(AnalysisSerializer, request.data)
        added = editing.add(self.project, self.user, self.get_object(), **given)
        return Response(AnalysisSerializer(added).data, status=201)

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def coverage(self, request: Request, **kwargs: Any) -> Response:
        """Measure how much of each corpus it covers. The job's result has the figures."""
        return accepted(coverage.start_measuring(self.project, self.user, self.get_object()))


class AnalysisViewSet(mixins.DestroyModelMixin, ProjectViewSet):
    """Deleting an analysis withdraws it, in this project."""

    queryset = Analysis.objects.none()
    serializer_class = AnalysisSerializer

    def get_queryset(self) -> QuerySet[Analysis]:
        return Analysis.objects.within(DictionaryPart.objects.of(self.project))

    def update(self, request: Request, **kwargs: Any) -> Response:
        """Withdraw an analysis and add another in its place, with a new id."""
        given = validated(AnalysisSerializer, request.data)
        changed = editing.change(self.project, self.user, self.get_object(), **given)
        return Response(AnalysisSerializer(changed).data)

    def perform_destroy(self, instance: Analysis) -> None:
        editing.withdraw(self.project, self.user, instance)


class DictionaryPartViewSet(mixins.DestroyModelMixin, ProjectViewSet):
    """Remove a file, or the training split, that was imported in this project."""

    queryset = DictionaryPart.objects.none()
    serializer_class = DictionaryPartSerializer

    def get_queryset(self) -> QuerySet[DictionaryPart]:
        return DictionaryPart.objects.of(self.project)

    def perform_destroy(self, instance: DictionaryPart) -> None:
        editing.remove_part(self.project, instance)
