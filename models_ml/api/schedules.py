from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from models_ml.api.versions import TaggerSerializer
from models_ml.models import Schedule
from models_ml.services import schedules
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.fields import LocalTimeField
from workbench.core.api.jobs import JobSerializer, accepted
from workbench.core.models import Role


class ScheduleSerializer(TaggerSerializer):
    id = serializers.IntegerField(read_only=True)
    at = LocalTimeField(default=None, allow_null=True, help_text="Every day at this time.")
    time_zone = serializers.CharField(default="", help_text="By default, the server's.")
    after_judgments = serializers.IntegerField(
        default=None, allow_null=True, min_value=1, max_value=10**9
    )
    next_time = serializers.DateTimeField(read_only=True, allow_null=True)
    new_judgments = serializers.SerializerMethodField()
    last_job = serializers.IntegerField(source="last_job_id", read_only=True, allow_null=True)

    def get_new_judgments(self, schedule: Schedule) -> int:
        return schedules.new_judgments(schedule)


class ScheduleViewSet(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.RetrieveModelMixin,
    mixins.DestroyModelMixin,
    ProjectViewSet,
):
    """When to retrain. A tagger has one schedule for each language, which a new one replaces."""

    queryset = Schedule.objects.none()
    serializer_class = ScheduleSerializer
    filterset_fields = ["tagger", "language"]
    read_role = Role.CURATOR

    def get_queryset(self) -> QuerySet[Schedule]:
        return self.project.schedules.all()

    def perform_create(self, serializer: serializers.BaseSerializer[Any]) -> None:
        serializer.instance = schedules.set_schedule(self.project, **serializer.validated_data)

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def run(self, request: Request, **kwargs: Any) -> Response:
        """Start a scheduled run now."""
        return accepted(schedules.run_now(self.get_object(), self.user))
