from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.languages.models import VerbSearch
from annotation.languages.service import described
from annotation.languages.typology import ORDERS
from models_ml.word_order.options import ENCODER, ROUTES, TRANSLATIONS
from models_ml.word_order.preview import previews
from models_ml.word_order.searches import Shares
from models_ml.word_order.views import search_for
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.jobs import JobSerializer, accepted
from workbench.core.json_views import validated
from workbench.core.models import Role


class SharesSerializer(serializers.Serializer):
    with_verb = serializers.FloatField()
    unchanged = serializers.DictField(child=serializers.FloatField(), help_text="By target order.")


class VerbSearchSerializer(serializers.ModelSerializer):
    shares = serializers.SerializerMethodField(help_text="In percent of the training sentences.")

    class Meta:
        model = VerbSearch
        fields = ["id", "language", "method", "sentences", "with_verb", "shares", "finished"]

    @extend_schema_field(SharesSerializer)
    def get_shares(self, search: VerbSearch) -> dict[str, Any]:
        return Shares.of(search, self.context["orders"][search.language].order)._asdict()


class NewVerbSearchSerializer(serializers.Serializer):
    route = serializers.ChoiceField(list(ROUTES.items()))
    languages = serializers.CharField(default="", allow_blank=True, help_text="Default: all.")
    tagger_project = serializers.CharField(default="", allow_blank=True, help_text="Its slug.")
    translations = serializers.ChoiceField(list(TRANSLATIONS.items()), default="corpus")
    file = serializers.FileField(
        required=False,
        help_text="A line for each training sentence, an English corpus, or a table of both.",
    )
    encoding = serializers.CharField(default="utf-8", max_length=30)
    model = serializers.CharField(default="", allow_blank=True, max_length=300)
    key = serializers.CharField(
        default="",
        allow_blank=True,
        write_only=True,
        help_text="Google's. Kept until the job ends.",
    )
    encoder = serializers.CharField(default=ENCODER, max_length=300)


class TargetSerializer(serializers.Serializer):
    target = serializers.ChoiceField(ORDERS)


class MovedEntitySerializer(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField(help_text="One past its last word.")
    category = serializers.CharField()


class SideSerializer(serializers.Serializer):
    words = serializers.ListField(child=serializers.CharField())
    roles = serializers.CharField(help_text="For each word S, V, O, or - if it keeps its place.")
    entities = MovedEntitySerializer(many=True)


class ReorderedSerializer(serializers.Serializer):
    key = serializers.CharField()
    before = SideSerializer()
    after = SideSerializer()
    stays = serializers.CharField(allow_blank=True, help_text="Why it is not changed.")
    english = serializers.ListField(
        child=serializers.CharField(allow_blank=True),
        help_text="The translation before its first verb, that verb, and the rest.",
    )


class VerbSearchViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ProjectViewSet):
    """The latest search for verbs in each language's training sentences. For curators."""

    queryset = VerbSearch.objects.none()
    serializer_class = VerbSearchSerializer
    read_role = Role.CURATOR
    filterset_fields = ["language"]

    def get_queryset(self) -> QuerySet[VerbSearch]:
        return VerbSearch.objects.of(self.project)

    def get_serializer_context(self) -> dict[str, Any]:
        if getattr(self, "swagger_fake_view", False):
            return {}
        codes = self.get_queryset().values_list("language", flat=True)
        return {"orders": described(self.project, codes)}

    @extend_schema(request=NewVerbSearchSerializer, responses={202: JobSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Find verbs, as a job. Text leaves the server only if `translations` is `google`."""
        given = validated(NewVerbSearchSerializer, request.data)
        return accepted(search_for(self.project, self.user, **given))

    @extend_schema(parameters=[TargetSerializer], responses=ReorderedSerializer(many=True))
    @action(detail=True, filter_backends=[])
    def sentences(self, request: Request, **kwargs: Any) -> Response:
        """Those that have a verb, before and after reordering."""
        search, given = self.get_object(), validated(TargetSerializer, request.query_params)
        page = self.paginate_queryset(search.found.order_by("pk")) or []
        found = previews(search, list(page), **given)
        return self.get_paginated_response(ReorderedSerializer(found, many=True).data)
