"""Entries, imports and conflicts in the REST API."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import (
    extend_schema,
    extend_schema_field,
    extend_schema_view,
    inline_serializer,
)
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from lexicon.imports import conflicts, jobs
from lexicon.models import Conflict, Entry, Reading
from lexicon.pages.entries import find_entries
from lexicon.sources.flexibility import FLEXIBILITIES
from workbench.core import uploads
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.jobs import JobSerializer, accepted
from workbench.core.json_views import validated
from workbench.core.models import Job, Role


class LinesField(serializers.ListField):
    child = serializers.CharField()

    def to_representation(self, text: Any) -> list[str]:
        return text.splitlines()


class EntryReadingSerializer(serializers.ModelSerializer):
    glosses, labels, examples = LinesField(), LinesField(), LinesField()
    shared = serializers.SerializerMethodField(
        help_text="False for a reading of this project alone."
    )

    class Meta:
        model = Reading
        fields = ["id", "pos", "glosses", "labels", "examples", "shared"]

    def get_shared(self, reading: Reading) -> bool:
        return reading.project_id is None


class LexiconEntrySerializer(serializers.ModelSerializer):
    variants = LinesField()
    readings = EntryReadingSerializer(many=True, read_only=True)
    matched_as = serializers.SerializerMethodField(help_text="Its flexibility, or its categories'.")

    class Meta:
        model = Entry
        fields = [
            *("id", "headword", "status", "variants", "readings", "literal_use", "guideline"),
            *("shared", "source", "url", "source_revision", "flexibility", "matched_as"),
        ]

    @extend_schema_field(serializers.ChoiceField(list(FLEXIBILITIES)))
    def get_matched_as(self, entry: Entry) -> str:
        return entry.flexibility_with(entry.readings.all())


class EntrySearchSerializer(serializers.Serializer):
    q = serializers.CharField(
        default="", allow_blank=True, max_length=255, help_text="In a headword, variant or gloss."
    )
    pos = serializers.CharField(default="", allow_blank=True, max_length=100)
    status = serializers.ChoiceField(
        Entry.Status.choices, required=False, help_text="By default, all but the rejected."
    )


@extend_schema_view(list=extend_schema(parameters=[EntrySearchSerializer]))
class EntryViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """The entries of the project's lexicon, with the project's own."""

    queryset = Entry.objects.none()
    serializer_class = LexiconEntrySerializer

    def get_queryset(self) -> QuerySet[Entry]:
        if self.action == "list":
            query = validated(EntrySearchSerializer, self.request.query_params)
            return find_entries(self.project, **query)
        return Entry.objects.of(self.project).with_readings(self.project)


class EntryChoiceSerializer(serializers.Serializer):
    language = serializers.CharField(default="", max_length=20, help_text="Default: the lexicon's.")
    pos = serializers.CharField(
        default="", allow_blank=True, max_length=500, help_text="function, all, or a comma list."
    )
    preview = serializers.BooleanField(default=False, help_text="Report, and write nothing.")


class LexiconImportSerializer(EntryChoiceSerializer):
    files = serializers.ListField(child=serializers.FileField(), min_length=1)
    encoding = serializers.CharField(default="utf-8", max_length=30)


class ImportViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Previews and imports. A job's result has what is new, changed and gone, with samples."""

    read_role = Role.CURATOR
    queryset = Job.objects.none()
    serializer_class = JobSerializer
    filterset_fields = ["state"]

    def get_queryset(self) -> QuerySet[Job]:
        return jobs.imports_of(self.project)

    @extend_schema(
        request={"multipart/form-data": LexiconImportSerializer}, responses={202: JobSerializer}
    )
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Import or preview dumps and word lists, as a job."""
        options = validated(LexiconImportSerializer, request.data)
        files = uploads.store(options.pop("files"))
        return accepted(jobs.start_in_project(self.project, self.user, files, **options))

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, **kwargs: Any) -> Response:
        """Import what a preview has read."""
        return accepted(jobs.confirm(self.get_object(), self.user))


class ConflictSerializer(serializers.ModelSerializer):
    headword = serializers.CharField(source="entry.headword")
    mine = serializers.CharField(help_text="What the entry holds now.")

    class Meta:
        model = Conflict
        fields = ["id", "entry", "headword", "pos", "part", "base", "mine", "theirs"]


class SideSerializer(serializers.Serializer):
    choice = serializers.ChoiceField(
        list(conflicts.CHOICES), help_text="For an entry that is gone, theirs rejects it."
    )


class ResolveSerializer(SideSerializer):
    ids = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**63 - 1), max_length=500
    )


class ResolveAllSerializer(SideSerializer):
    gone = serializers.BooleanField(default=False, help_text="The gone entries, not the others.")


class ConflictViewSet(mixins.ListModelMixin, ProjectViewSet):
    """The sources' changes that wait for a curator. Part `entry` is an entry that is gone."""

    read_role = Role.CURATOR
    queryset = Conflict.objects.none()
    serializer_class = ConflictSerializer
    filterset_fields = ["part"]

    def get_queryset(self) -> QuerySet[Conflict]:
        return Conflict.objects.of(self.project).with_readings()

    @extend_schema(
        request=ResolveSerializer,
        responses=inline_serializer("Resolved", {"resolved": serializers.IntegerField()}),
    )
    @action(detail=False, methods=["post"])
    def resolve(self, request: Request, **kwargs: Any) -> Response:
        wanted = validated(ResolveSerializer, request.data)
        return Response({"resolved": conflicts.resolve(self.project, self.user, **wanted)})

    @extend_schema(request=ResolveAllSerializer, responses={202: JobSerializer})
    @action(detail=False, methods=["post"], url_path="resolve-all")
    def resolve_all(self, request: Request, **kwargs: Any) -> Response:
        wanted = validated(ResolveAllSerializer, request.data)
        return accepted(conflicts.start_resolving_all(self.project, self.user, **wanted))
