from typing import Any

from django.http import FileResponse, Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from workbench.backups import service
from workbench.core.api.base import IsAdministrator, SignedInViewSet
from workbench.core.api.jobs import JobSerializer, accepted
from workbench.core.backups import stored

NAME = OpenApiParameter("name", str, "path")


class BackupSerializer(serializers.Serializer):
    name = serializers.CharField()
    size = serializers.IntegerField(help_text="In bytes.")
    created = serializers.DateTimeField()


class BackupViewSet(mixins.ListModelMixin, SignedInViewSet):
    """Backups of the whole installation, newest first. For administrators."""

    serializer_class = BackupSerializer
    permission_classes = [IsAdministrator]
    filter_backends = []
    lookup_field, lookup_value_regex = "name", r"[^/]+\.zip"

    def get_queryset(self) -> Any:
        return stored.listed()

    @extend_schema(request=None, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Start a backup. Poll `job/` until it is done: its result has the name."""
        return accepted(service.start(self.user))

    @extend_schema(responses=JobSerializer)
    @action(detail=False)
    def job(self, request: Request) -> Response:
        """The latest backup job."""
        if (job := service.latest_job()) is None:
            raise Http404("No backup has been started.")
        return Response(JobSerializer(job).data)

    @extend_schema(parameters=[NAME], responses={(200, "application/zip"): bytes})
    def retrieve(self, request: Request, name: str) -> FileResponse:
        """Download the file."""
        return service.download(service.find(name))

    @extend_schema(parameters=[NAME])
    def destroy(self, request: Request, name: str) -> Response:
        stored.remove(service.find(name))
        return Response(status=204)
