from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import judging
from annotation.api.labels import TokenSerializer
from annotation.models import Action
from annotation.quality import history, reports, selections, serializers
from annotation.quality.dashboard import Dashboard
from annotation.review import progress
from annotation.review.scope import Scope
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.jobs import JobSerializer, accepted
from workbench.core.api.schema import OneObjectSchema
from workbench.core.json_views import validated
from workbench.core.models import Role


class QualityViewSet(ProjectViewSet):
    queryset = Action.objects.none()

    @property
    def scope(self) -> Scope:
        return Scope(self.project, self.user, self.role)


class ProgressViewSet(QualityViewSet):
    """How far the work has got, and who did how much when."""

    schema = OneObjectSchema()
    serializer_class = serializers.ProgressSerializer

    def list(self, request: Request, **kwargs: Any) -> Response:
        board = Dashboard(self.scope)
        figures: dict[str, Any] = {**progress.overall(self.scope), "work": board.periods}
        if self.role.curates:
            figures |= {"states": board.states, "labels_left": board.labels_left}
        return Response(self.get_serializer(figures).data)


class ReportViewSet(QualityViewSet):
    schema = OneObjectSchema()
    read_role = Role.CURATOR
    kind: str

    def list(self, request: Request, **kwargs: Any) -> Response:
        """The last report. If it is stale and a new one is due, this starts its job."""
        return Response(self.get_serializer(reports.latest(self.project, self.kind)).data)

    @extend_schema(request=None, responses={202: JobSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Make a new report now, as a job."""
        return accepted(reports.request(self.project, self.kind))


class AgreementViewSet(ReportViewSet):
    kind = "agreement"
    serializer_class = serializers.LatestAgreementSerializer


class ConsistencyViewSet(ReportViewSet):
    kind = "consistency"
    serializer_class = serializers.LatestConsistencySerializer


class SelectionViewSet(QualityViewSet):
    @extend_schema(
        request=serializers.PickSerializer, responses={201: serializers.SelectionSerializer}
    )
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Gather lines to review together. A selection is kept for at least 30 days."""
        scope, given = self.scope, validated(serializers.PickSerializer, request.data)
        if "action" in given:
            done = get_object_or_404(history.actions_for(scope), pk=given["action"])
            chosen = selections.lines_of(scope, done)
        elif "annotators" in given:
            chosen = selections.disputes_of(scope, given["annotators"])
        else:
            ids = selections.ids_of(scope, given["occurrences"])
            chosen = selections.select(scope, "Chosen lines", ids)
        return Response(serializers.SelectionSerializer(chosen).data, status=201)


class HistoryViewSet(QualityViewSet):
    """Past actions, the latest first: your own, or for a curator everyone's."""

    write_role = Role.ANNOTATOR
    serializer_class = serializers.PastActionSerializer
    filterset_class = history.HistoryFilter

    def get_queryset(self) -> QuerySet[Action]:
        if getattr(self, "swagger_fake_view", False):
            return Action.objects.none()
        return history.actions_for(self.scope)

    def list(self, request: Request, **kwargs: Any) -> Response:
        page = self.paginate_queryset(self.filter_queryset(self.get_queryset()))
        shown = history.conceal(self.scope, page or [])
        return self.get_paginated_response(self.get_serializer(shown, many=True).data)

    def retrieve(self, request: Request, **kwargs: Any) -> Response:
        [shown] = history.conceal(self.scope, [self.get_object()])
        return Response(self.get_serializer(shown).data)

    @extend_schema(responses=serializers.PastLineSerializer(many=True), filters=False)
    @action(detail=True)
    def lines(self, request: Request, **kwargs: Any) -> Response:
        """The judgments of an action, each in its sentence."""
        page: Any = self.paginate_queryset(history.judgments_of(self.get_object()))
        lines = history.lines_of(self.scope, page)
        return self.get_paginated_response(serializers.PastLineSerializer(lines, many=True).data)

    @extend_schema(request=TokenSerializer, responses={201: serializer_class})
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, **kwargs: Any) -> Response:
        """Make an undone action stand again. To undo one, post to `actions/undo/`."""
        token = validated(TokenSerializer, request.data)["token"]
        done = judging.restore(self.project, self.user, action_id=self.get_object().pk, token=token)
        return Response(self.get_serializer(done).data, status=201)
