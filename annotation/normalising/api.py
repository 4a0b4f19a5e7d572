"""Normalisation in the REST API. The pages take the same parameters."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.labels import TokenSerializer
from annotation.api.review import ActionSerializer
from annotation.models import Occurrence
from annotation.normalising.unifying import Plan
from annotation.normalising.usages import COLUMNS, summaries, usual_column
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.fields import id_field
from workbench.core.json_views import validated
from workbench.core.models import Project, Role


class UsageQuerySerializer(serializers.Serializer):
    column = serializers.ChoiceField(
        COLUMNS, default="", help_text="By default UPOS where a corpus has it, else XPOS."
    )
    entry = id_field(default=None)


class PlanSerializer(UsageQuerySerializer):
    label = serializers.CharField(default="", help_text="A category, or `literal`.")  # type: ignore[assignment]
    words = serializers.CharField(default="", help_text="One spelling, as the list gives it.")
    mwes_only = serializers.BooleanField(default=False, help_text="Leave literal usages alone.")
    tags = serializers.CharField(
        default="", max_length=1_000, help_text="Such as `DT NN`. By default, the majority's."
    )


class UnifyingSerializer(TokenSerializer):
    count = serializers.IntegerField(min_value=0, help_text="The preview's `count`.")
    skip = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Keys of lines to leave as they are."
    )


class SequenceSerializer(serializers.Serializer):
    tags = serializers.CharField()
    count = serializers.IntegerField()
    majority = serializers.BooleanField()


class TaggedUsageSerializer(serializers.Serializer):
    entry = serializers.IntegerField(source="usage.expression")
    headword = serializers.CharField()
    label = serializers.CharField(source="usage.label")  # type: ignore[assignment]
    words = serializers.CharField()
    sequences = SequenceSerializer(many=True)


class TagChangeSerializer(serializers.Serializer):
    key = serializers.CharField()
    headword = serializers.CharField()
    words = serializers.ListField(child=serializers.CharField())
    positions = serializers.ListField(
        source="change.use.positions", child=serializers.IntegerField()
    )
    before = serializers.ListField(source="change.use.tags", child=serializers.CharField())
    after = serializers.ListField(source="change.tags", child=serializers.CharField())


def plan_from(project: Project, query: Any) -> Plan:
    values = validated(PlanSerializer, query)
    return Plan(project, values.pop("column") or usual_column(project), **values)


class NormalisationViewSet(ProjectViewSet):
    queryset = Occurrence.objects.none()
    serializer_class = TaggedUsageSerializer
    filter_backends = []
    read_role = Role.CURATOR

    @extend_schema(parameters=[UsageQuerySerializer])
    def list(self, request: Request, **kwargs: Any) -> Response:
        """Each usage of each entry with its POS sequences, the least consistent first."""
        plan = plan_from(self.project, request.query_params)
        found: Any = summaries(self.project, plan.column, plan.entry)
        return self.get_paginated_response(
            TaggedUsageSerializer(self.paginate_queryset(found), many=True).data
        )

    @extend_schema(parameters=[PlanSerializer], responses=TagChangeSerializer(many=True))
    @action(detail=False)
    def preview(self, request: Request, **kwargs: Any) -> Response:
        """The lines whose tags would change."""
        plan = plan_from(self.project, request.query_params)
        changes: Any = plan.changes
        lines = plan.lines(self.paginate_queryset(changes) or [])
        return self.get_paginated_response(TagChangeSerializer(lines, many=True).data)

    @extend_schema(
        parameters=[PlanSerializer], request=UnifyingSerializer, responses={201: ActionSerializer}
    )
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Make the changes that the preview of the same query shows, as one action."""
        plan = plan_from(self.project, request.query_params)
        done = plan.apply(self.user, **validated(UnifyingSerializer, request.data))
        return Response(ActionSerializer(done).data, status=201)
