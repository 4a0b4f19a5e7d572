from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Split
from models_ml.experiments.catalogue import EXPERIMENTS, SIZES, SWITCHES
from models_ml.experiments.service import LARGEST_SIZE, MOST_SEEDS, runs_of, start_experiment
from models_ml.experiments.views import file_of
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.jobs import JobSerializer, accepted
from workbench.core.json_views import validated
from workbench.core.models import Job


class ExperimentSerializer(serializers.Serializer):
    experiment = serializers.ChoiceField(list(EXPERIMENTS))
    seeds = serializers.IntegerField(default=1, min_value=1, max_value=MOST_SEEDS)
    language = serializers.CharField(
        default="", allow_blank=True, help_text="Word order: any number, with commas."
    )
    split = serializers.ChoiceField(Split.choices, default=Split.TEST)
    settings = serializers.DictField(
        child=serializers.CharField(),
        default=dict,
        help_text="Of `morph` for morphology, of `ner` for word order.",
    )

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for name, text in SWITCHES.items():
            fields[name] = serializers.BooleanField(default=False, help_text=text)
        for name, text in SIZES.items():
            fields[name] = serializers.IntegerField(
                default=0, min_value=0, max_value=LARGEST_SIZE, help_text=text
            )
        return fields


class ExperimentFileSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="report.md, or a table's name with .csv, .md or .tex")


class ExperimentViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Runs of experiments. Each is a job, whose result holds the tables."""

    queryset = Job.objects.none()
    serializer_class = JobSerializer
    filterset_fields = ["state"]

    def get_queryset(self) -> QuerySet[Job]:
        return runs_of(self.project)

    @extend_schema(request=ExperimentSerializer, responses={202: JobSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Run an experiment, as a job."""
        options = validated(ExperimentSerializer, request.data)
        return accepted(start_experiment(self.project, user=self.user, **options))

    @extend_schema(
        parameters=[ExperimentFileSerializer], responses={(200, "text/plain"): OpenApiTypes.STR}
    )
    @action(detail=True)
    def file(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        """A table of a finished run."""
        options = validated(ExperimentFileSerializer, request.query_params)
        return file_of(self.get_object(), **options)
