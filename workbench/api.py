from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from rest_framework import mixins, serializers
from rest_framework.serializers import BaseSerializer

from annotation.models import Tally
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
    categories = serializers.ListField(child=serializers.CharField(), read_only=True)
    role = serializers.SerializerMethodField(help_text="Yours.")
    occurrences = serializers.SerializerMethodField(help_text="How many in all, and decided.")

    class Meta:
        model = Project
        fields = [
            *("slug", "name", "description", "lexicon", "scheme", "mapping", "guidelines"),
            *("annotators_per_item", "show_suggestions", "categories", "role", "occurrences"),
        ]
        read_only_fields = ["slug"]

    def get_role(self, project: Project) -> str:
        return self.context["request"].user.role_in(project).name.lower()

    def get_occurrences(self, project: Project) -> dict[str, int]:
        totals = Tally.objects.of(project).totals()
        return {name: totals[name] for name in ("total", "decided")}


class NewProjectSerializer(ProjectSerializer):
    language = serializers.CharField(
        default="en", max_length=20, write_only=True, help_text="That of a new lexicon."
    )

    class Meta(ProjectSerializer.Meta):
        fields = [*ProjectSerializer.Meta.fields, "language"]


class LexiconSerializer(serializers.ModelSerializer):
    class Meta:
        model = Lexicon
        fields = ["name", "language"]


class LexiconViewSet(mixins.ListModelMixin, SignedInViewSet):
    """The lexicons that you curate, and so may give to a project."""

    queryset = Lexicon.objects.none()
    serializer_class = LexiconSerializer
    filterset_fields = ["name", "language"]

    def get_queryset(self) -> QuerySet[Lexicon]:
        return Lexicon.objects.curated_by(self.user)


class ProjectListViewSet(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.RetrieveModelMixin,
    mixins.UpdateModelMixin,
    SignedInViewSet,
):
    """Your projects. Whoever creates one manages it."""

    queryset = Project.objects.none()
    lookup_field, lookup_url_kwarg = "slug", "project"
    lookup_value_regex = "[^/.]+"
    filterset_fields = {"name": ["exact", "icontains"], "scheme": ["exact"]}
    http_method_names = ["get", "post", "patch", "head", "options"]

    def get_queryset(self) -> QuerySet[Project]:
        return Project.objects.open_to(self.user).select_related("lexicon")

    def get_serializer_class(self) -> type[ProjectSerializer]:
        return NewProjectSerializer if self.action == "create" else ProjectSerializer

    @transaction.atomic
    def perform_create(self, serializer: BaseSerializer[Any]) -> None:
        data = dict(serializer.validated_data)
        basics = {name: data.pop(name, None) for name in ("name", "lexicon", "language")}
        serializer.instance = create_project(owner=self.user, **basics)
        update_project(serializer.instance, **data)

    def perform_update(self, serializer: BaseSerializer[Any]) -> None:
        serializer.instance, _ = membership(self.user, self.kwargs["project"], Role.MANAGER)
        update_project(serializer.instance, **serializer.validated_data)
