from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from models_ml.api.versions import A_FILE, TaggerSerializer
from models_ml.models import ModelVersion
from models_ml.services import tagging
from workbench.core.access import require_own
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.jobs import JobSerializer, accepted
from workbench.core.jobs import queueing
from workbench.core.json_views import validated
from workbench.core.models import Job, Role


class TextSerializer(TaggerSerializer):
    text = serializers.CharField()


class TagFileSerializer(TaggerSerializer):
    file = serializers.FileField()
    read_as = serializers.ChoiceField(list(tagging.READ_AS.items()), default="auto")
    encoding = serializers.CharField(default="utf-8", max_length=30)
    format = serializers.ChoiceField(
        list(filter(None, tagging.FORMATS)),
        required=False,
        help_text=f"By default {tagging.FORMATS['']}.",
    )


class TagViewSet(ProjectViewSet):
    queryset = Job.objects.none()
    write_role = Role.ANNOTATOR

    def get_queryset(self) -> QuerySet[Job]:
        return self.project.jobs.filter(kind="tag_upload")

    @extend_schema(request=TextSerializer, responses={200: JobSerializer, 202: JobSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Tag text with the active model. If the job takes over 20 seconds, the answer is 202: poll it."""
        data = validated(TextSerializer, request.data)
        job = tagging.start_tagging_text(self._version(data), data["text"], self.user)
        queueing.wait(job, seconds=20)
        return Response(JobSerializer(job).data) if job.is_finished else accepted(job)

    @extend_schema(
        request={"multipart/form-data": TagFileSerializer}, responses={202: JobSerializer}
    )
    @action(detail=False, methods=["post"])
    def file(self, request: Request, **kwargs: Any) -> Response:
        """Tag a file of any size with the active model, as a job."""
        data = validated(TagFileSerializer, request.data)
        version = self._version(data)
        return accepted(tagging.start_tagging_upload(version, user=self.user, **data))

    @extend_schema(responses=A_FILE)
    def retrieve(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        """The file that this job tagged."""
        job = self.get_object()
        require_own(job, self.user, self.role)
        return tagging.tagged_file(job)

    def _version(self, data: dict[str, Any]) -> ModelVersion:
        return ModelVersion.objects.the_active(
            self.project, data.pop("tagger"), data.pop("language")
        )
