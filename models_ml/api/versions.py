from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.models import Selection, Split
from models_ml import reports
from models_ml.api.measures import MeasureSerializer
from models_ml.models import Evaluation, ModelVersion
from models_ml.services import evaluation, selections, training, versions
from models_ml.taggers.metrics import ERROR_KINDS
from models_ml.taggers.registry import TAGGERS
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.jobs import JobSerializer, accepted
from workbench.core.errors import UserError
from workbench.core.json_views import validated
from workbench.core.models import Role

FOR_CURATORS: dict[str, Any] = {"detail": True, "read_role": Role.CURATOR, "filter_backends": []}
A_FILE = {(200, "*/*"): OpenApiTypes.BINARY}


class ModelVersionSerializer(serializers.ModelSerializer):
    held_back = serializers.BooleanField(read_only=True)

    class Meta:
        model = ModelVersion
        exclude = ["id", "project", "file", "data", "suggested"]


class TaggerSerializer(serializers.Serializer):
    tagger = serializers.ChoiceField(list(TAGGERS), default="mwe-crf")
    language = serializers.CharField(default="", allow_blank=True)


class TrainingSerializer(TaggerSerializer):
    seed = serializers.IntegerField(default=0)
    settings = serializers.DictField(child=serializers.CharField(), default=dict)


class ScoringSerializer(serializers.Serializer):
    split = serializers.ChoiceField(Split.choices, default=Split.TEST)


class ScoredSplitSerializer(serializers.Serializer):
    split = serializers.ChoiceField(Split.choices, default=Split.DEV)


class MistakeKindSerializer(ScoredSplitSerializer):
    kind = serializers.ChoiceField(list(ERROR_KINDS.items()))


class RivalSerializer(ScoredSplitSerializer):
    other = serializers.IntegerField(help_text="The number of the second version.")


class EvaluationSerializer(serializers.ModelSerializer):
    measures = MeasureSerializer(many=True, help_text="PARSEME's, for all MWEs and by kind.")

    class Meta:
        model = Evaluation
        exclude = ["id", "version", "mistakes"]


class MistakeSerializer(serializers.Serializer):
    kind = serializers.CharField()
    entry = serializers.CharField()
    sentence_key = serializers.CharField()
    left = serializers.CharField()
    words = serializers.CharField()
    right = serializers.CharField()
    gold = serializers.DictField(allow_null=True)
    predicted = serializers.DictField(allow_null=True)
    occurrences = serializers.ListField(child=serializers.IntegerField())


class ReviewLinesSerializer(serializers.Serializer):
    selection = serializers.IntegerField(help_text="A filter of the occurrences route.")
    url = serializers.CharField(help_text="The review screen, on these lines.")


class ModelVersionViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    queryset = ModelVersion.objects.none()
    serializer_class = ModelVersionSerializer
    lookup_field = "number"
    filterset_fields = ["tagger", "language", "active"]

    def get_queryset(self) -> QuerySet[ModelVersion]:
        return self.project.model_versions.all()

    @extend_schema(request=TrainingSerializer, responses={202: JobSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Train a model version and make it active, as a job."""
        data = validated(TrainingSerializer, request.data)
        return accepted(training.start_training(self.project, user=self.user, **data))

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"], url_path="train-again")
    def train_again(self, request: Request, **kwargs: Any) -> Response:
        """Repeat its training on the data that it saw, as a job."""
        return accepted(training.start_training_again(self.get_object(), self.user))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def activate(self, request: Request, **kwargs: Any) -> Response:
        """Make it the active model and the source of suggestions. This is how to roll back."""
        versions.activate(self.get_object())
        return Response(ModelVersionSerializer(self.get_object()).data)

    @extend_schema(responses=A_FILE)
    @action(**FOR_CURATORS)
    def file(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        """The model, as one safetensors file."""
        return versions.download(self.get_object(), "file")

    @extend_schema(responses=A_FILE)
    @action(**FOR_CURATORS)
    def data(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        """What it was trained on, as gzipped JSON lines."""
        return versions.download(self.get_object(), "data")

    @extend_schema(request=ScoringSerializer, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def evaluate(self, request: Request, **kwargs: Any) -> Response:
        """Score it on a split's current gold, as a job."""
        data = validated(ScoringSerializer, request.data)
        return accepted(evaluation.start_evaluation(self.get_object(), user=self.user, **data))

    @extend_schema(parameters=[ScoredSplitSerializer], responses=EvaluationSerializer)
    @action(**FOR_CURATORS)
    def scores(self, request: Request, **kwargs: Any) -> Response:
        """Its latest scores on a split: overall, by entry, by kind of MWE, and confusions."""
        data = validated(ScoredSplitSerializer, request.query_params)
        return Response(EvaluationSerializer(self._evaluation(**data)).data)

    @extend_schema(parameters=[MistakeKindSerializer], responses=MistakeSerializer(many=True))
    @action(**FOR_CURATORS)
    def errors(self, request: Request, **kwargs: Any) -> Response:
        """Its errors of one kind, each with the ids of the occurrences on its words."""
        data = validated(MistakeKindSerializer, request.query_params)
        found: Any = selections.mistakes_of(self._evaluation(data["split"]), data["kind"])
        page = self.paginate_queryset(found) or []
        return self.get_paginated_response(selections.with_lines(self.project, page))

    @extend_schema(request=MistakeKindSerializer, responses=ReviewLinesSerializer)
    @errors.mapping.post
    def review_errors(self, request: Request, **kwargs: Any) -> Response:
        """Gather its errors of one kind as lines to review."""
        data = validated(MistakeKindSerializer, request.data)
        return _lines(selections.select_mistakes(self._evaluation(data["split"]), data["kind"]))

    @extend_schema(request=None, responses=ReviewLinesSerializer)
    @action(detail=True, methods=["post"], url_path="dev-lines")
    def dev_lines(self, request: Request, **kwargs: Any) -> Response:
        """Gather the undecided occurrences of its dev set as lines to review."""
        return _lines(selections.select_open_dev_lines(self.get_object()))

    @extend_schema(parameters=[RivalSerializer], responses=OpenApiTypes.OBJECT)
    @action(**FOR_CURATORS)
    def compare(self, request: Request, **kwargs: Any) -> Response:
        """Its `scores`, `errors` and changed `entries` beside another version's."""
        first, second, split = self._rivals(request.query_params)
        both = (version.evaluations.filter(split=split).first() for version in (first, second))
        if differences := reports.differences(*both):
            return Response(differences)
        raise UserError(f"They have not been scored on the same {split} gold. POST here first.")

    @extend_schema(request=RivalSerializer, responses={202: JobSerializer})
    @compare.mapping.post
    def score_both(self, request: Request, **kwargs: Any) -> Response:
        """Score it and another version on a split's current gold, as a job."""
        first, second, split = self._rivals(request.data)
        return accepted(evaluation.start_comparison(first, second, split=split, user=self.user))

    def _evaluation(self, split: str) -> Evaluation:
        return get_object_or_404(self.get_object().evaluations, split=split)

    def _rivals(self, given: Any) -> tuple[ModelVersion, ModelVersion, str]:
        data = validated(RivalSerializer, given)
        other = get_object_or_404(self.get_queryset(), number=data["other"])
        return self.get_object(), other, data["split"]


def _lines(selection: Selection) -> Response:
    return Response({"selection": selection.pk, "url": selections.review_url(selection)})
