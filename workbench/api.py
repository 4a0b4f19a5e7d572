from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers
from rest_framework.serializers import BaseSerializer

from lexicon.models import Lexicon
from lexicon.services.projects import create_project
from workbench.core.access import membership
from workbench.core.api.base import SignedInViewSet
from workbench.core.models import Project, Role
from workbench.projects import update_project


class CuratedLexiconField(serializers.SlugRelatedField):
    def get_queryset(self) -> QuerySet[Lexicon]:
        return Lexicon.objects.curated_by(self.context["request"].user)


class ProjectSerializer(serializers.ModelSerializer):
    lexicon = CuratedLexiconField(
        slug_field="name", required=False, help_text="By default, a new one."
    )
    mapping = serializers.DictField(child=serializers.CharField(max_length=100), required=False)

    class Meta:
        model = Project
        fields = [
            *("slug", "name", "description", "lexicon", "scheme", "mapping", "guidelines"),
            *("annotators_per_item", "show_suggestions"),
        ]
        read_only_fields = ["slug"]


class ProjectListViewSet(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.RetrieveModelMixin,
    mixins.UpdateModelMixin,
    SignedInViewSet,
):
    """Your projects. Whoever creates one manages it."""

    queryset = Project.objects.none()
    serializer_class = ProjectSerializer
    lookup_field, lookup_url_kwarg = "slug", "project"
    lookup_value_regex = "[^/.]+"
    filterset_fields = {"name": ["exact", "icontains"], "scheme": ["exact"]}
    http_method_names = ["get", "post", "patch", "head", "options"]

    def get_queryset(self) -> QuerySet[Project]:
        return Project.objects.open_to(self.user).select_related("lexicon")

    def perform_create(self, serializer: BaseSerializer[Any]) -> None:
        data = dict(serializer.validated_data)
        serializer.instance = create_project(
            name=data.pop("name"), owner=self.user, lexicon=data.pop("lexicon", None)
        )
        update_project(serializer.instance, **data)

    def perform_update(self, serializer: BaseSerializer[Any]) -> None:
        serializer.instance, _ = membership(self.user, self.kwargs["project"], Role.MANAGER)
        update_project(serializer.instance, **serializer.validated_data)
