from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.languages import service
from annotation.languages.models import Language
from workbench.core import uploads
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.jobs import JobSerializer, accepted
from workbench.core.json_views import validated


class LanguageSerializer(serializers.ModelSerializer):
    class Meta:
        model = Language
        fields = ["code", "name", "order", "lineage", "source"]
        read_only_fields = ["code", "source"]


class LanguageSearchSerializer(serializers.Serializer):
    search = serializers.CharField(
        default="", allow_blank=True, help_text="Part of a code, name, order or lineage."
    )


class LanguageImportSerializer(serializers.Serializer):
    file = serializers.FileField()
    encoding = serializers.CharField(default="utf-8", max_length=30)


class LanguageViewSet(ProjectViewSet):
    """Languages' basic word orders and lineages: shipped, imported from WALS, or edited."""

    queryset = Language.objects.none()
    serializer_class = LanguageSerializer
    filter_backends = []
    lookup_field, lookup_value_regex = "code", r"[\w-]{1,20}"

    @extend_schema(parameters=[LanguageSearchSerializer])
    def list(self, request: Request, **kwargs: Any) -> Response:
        found = service.listed(
            self.project, **validated(LanguageSearchSerializer, request.query_params)
        )
        page = self.paginate_queryset(found)  # type: ignore[arg-type]
        return self.get_paginated_response(LanguageSerializer(page, many=True).data)

    def retrieve(self, request: Request, code: str, **kwargs: Any) -> Response:
        language = service.described(self.project, [code])[code]
        if language.source == Language.Source.UNKNOWN and code not in service.in_use(self.project):
            raise NotFound
        return Response(LanguageSerializer(language).data)

    def partial_update(self, request: Request, code: str, **kwargs: Any) -> Response:
        """Change a language, or add it."""
        changed = service.edit(self.project, code, **validated(LanguageSerializer, request.data))
        return Response(LanguageSerializer(changed).data)

    def destroy(self, request: Request, code: str, **kwargs: Any) -> Response:
        """Remove what was edited or imported. A shipped language goes back to how it came."""
        service.forget(self.project, code)
        return Response(status=204)

    @extend_schema(
        request={"multipart/form-data": LanguageImportSerializer}, responses={202: JobSerializer}
    )
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Import WALS's table of feature 81A, as a job."""
        given = validated(LanguageImportSerializer, request.data)
        files = uploads.store([given["file"]])
        return accepted(service.start_import(self.project, files, given["encoding"], self.user))
