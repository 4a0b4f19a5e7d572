from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.corpora import editions
from annotation.corpora.exporting import FORMATS, TAGS, UNDECIDED, Export
from annotation.models import Corpus, Split, Tally
from annotation.views.corpora import import_uploads
from workbench.core.access import require
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.jobs import JobSerializer, accepted
from workbench.core.downloads import attachment
from workbench.core.json_views import validated
from workbench.core.models import Role


class CorpusSerializer(serializers.ModelSerializer):
    sentences = serializers.IntegerField(source="edition.sentence_count", read_only=True)
    words = serializers.IntegerField(source="edition.word_count", read_only=True)
    entities = serializers.DictField(
        child=serializers.IntegerField(),
        source="edition.entity_counts",
        read_only=True,
        help_text="In the source, by type.",
    )
    files = serializers.JSONField(source="edition.files", read_only=True)
    occurrences = serializers.SerializerMethodField(help_text="Their `total`, and the `decided`.")

    class Meta:
        model = Corpus
        fields = [
            *("id", "name", "split", "language", "sentences", "words"),
            *("occurrences", "entities", "files"),
        ]
        read_only_fields = ["name", "language"]

    def get_occurrences(self, corpus: Corpus) -> dict[str, int]:
        totals = Tally.objects.filter(edition=corpus.edition).totals()
        return {name: totals[name] for name in ("total", "decided")}


class CorpusImportSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(), min_length=1)
    trees = serializers.FileField(required=False)
    name = serializers.CharField(default="", allow_blank=True, max_length=255)
    split = serializers.ChoiceField(Split.choices, required=False)
    language = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=20,
        help_text="By default, as an entity file's name says, else en.",
    )
    tag_names = serializers.CharField(
        default="",
        allow_blank=True,
        help_text="For JSON lines with numbers as tags: O,B-PER,I-PER…",
    )
    covers = serializers.CharField(default="", allow_blank=True)
    encoding = serializers.CharField(default="utf-8", max_length=30)
    skip_invalid = serializers.BooleanField(default=False)


class ExportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(list(FORMATS))
    corpus = serializers.CharField(required=False)
    split = serializers.ChoiceField(Split.choices, required=False)
    tags = serializers.ChoiceField(list(TAGS), required=False, help_text="By default, revised.")
    undecided = serializers.ChoiceField(
        list(UNDECIDED),
        required=False,
        help_text="What files of entities do with undecided words. By default, mark.",
    )
    join = serializers.BooleanField(
        required=False, help_text="Write function-word MWEs as `fixed`, or as one constituent."
    )


class UnjoinedSerializer(serializers.Serializer):
    corpus = serializers.CharField()
    sentence = serializers.CharField(help_text="Its key.")
    text = serializers.CharField()
    expression = serializers.CharField()
    positions = serializers.ListField(child=serializers.IntegerField())
    cause = serializers.CharField()


class CorpusViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, ProjectViewSet
):
    queryset = Corpus.objects.none()
    serializer_class = CorpusSerializer
    filterset_fields = ["name", "split", "language"]

    def get_queryset(self) -> QuerySet[Corpus]:
        return Corpus.objects.of(self.project).select_related("edition")

    @extend_schema(
        request={"multipart/form-data": CorpusImportSerializer}, responses={202: JobSerializer}
    )
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Import treebanks, as a job."""
        return accepted(
            import_uploads(
                self.project, self.user, **validated(CorpusImportSerializer, request.data)
            )
        )

    def partial_update(self, request: Request, **kwargs: Any) -> Response:
        """Move a corpus to another split."""
        corpus = self.get_object()
        editions.change_split(corpus, validated(CorpusSerializer, request.data)["split"])
        return Response(CorpusSerializer(corpus).data)

    def perform_destroy(self, instance: Corpus) -> None:
        editions.remove(instance)

    @extend_schema(parameters=[ExportSerializer], responses={(200, "text/plain"): OpenApiTypes.STR})
    @action(detail=False, filter_backends=[], pagination_class=None)
    def export(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        """The corpora with their gold labels, as one file."""
        require(self.role, Role.CURATOR)
        file = Export(self.project, **validated(ExportSerializer, request.query_params))
        return attachment(file.file_name, file.pieces())

    @extend_schema(parameters=[ExportSerializer], responses=UnjoinedSerializer(many=True))
    @action(detail=False, filter_backends=[], pagination_class=None)
    def unjoined(self, request: Request, **kwargs: Any) -> Response:
        """The function-word MWEs that an export with `join` leaves as they are, and why."""
        require(self.role, Role.CURATOR)
        file = Export(self.project, **validated(ExportSerializer, request.query_params))
        return Response(UnjoinedSerializer(file.check(), many=True).data)
