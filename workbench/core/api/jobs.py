from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from workbench.core.access import require_own
from workbench.core.api.base import ProjectViewSet
from workbench.core.jobs import queueing
from workbench.core.models import Job, Role


class JobSerializer(serializers.ModelSerializer):
    lacks_worker = serializers.BooleanField(read_only=True)
    obstacle = serializers.CharField(read_only=True, help_text="Why it cannot go on, if so.")
    summary = serializers.CharField(read_only=True)

    class Meta:
        model = Job
        fields = [
            *("id", "kind", "title", "state", "lacks_worker", "step", "done", "total", "unit"),
            *("seconds_left", "attempt", "log", "summary", "result", "error", "obstacle"),
            *("created", "finished"),
        ]


def accepted(job: Job) -> Response:
    """The answer of a route that starts a job."""
    return Response(JobSerializer(job).data, status=202)


class JobViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """Imports, training and other long work. Poll a job until it is done, failed or cancelled."""

    queryset = Job.objects.none()
    serializer_class = JobSerializer
    write_role = Role.ANNOTATOR
    filterset_fields = ["kind", "state"]

    def get_queryset(self) -> QuerySet[Job]:
        return Job.objects.visible(self.project, self.user)

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, **kwargs: Any) -> Response:
        """Stop a job: your own, or anyone's if you curate."""
        queueing.cancel(self._own_job())
        return accepted(self.get_object())

    @extend_schema(request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, **kwargs: Any) -> Response:
        """Queue a failed or cancelled job again."""
        queueing.retry(self._own_job())
        return accepted(self.get_object())

    def _own_job(self) -> Job:
        return require_own(self.get_object(), self.user, self.role)
