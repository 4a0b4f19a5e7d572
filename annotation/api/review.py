from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import judging
from annotation.api.labels import LabellingSerializer, TokenSerializer, apply_labels
from annotation.corpora.matching import start_matching
from annotation.models import Action, Occurrence
from annotation.review import labelling, queue
from annotation.review.scope import CURATOR_SHOWS, GROUPS, SHOWS, SORTS, Scope
from annotation.review.screen import Group, Screen, build_screen, parse_ids
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.fields import id_field
from workbench.core.api.jobs import JobSerializer, accepted
from workbench.core.json_views import validated
from workbench.core.models import Job, Role


class ScopeSerializer(serializers.Serializer):
    entry = serializers.IntegerField(required=False)
    corpus = serializers.IntegerField(required=False)
    selection = serializers.IntegerField(required=False, help_text="For curators.")
    show = serializers.ChoiceField(
        [*SHOWS, *CURATOR_SHOWS],
        required=False,
        help_text="The default is `todo`. A curator's labels outside `todo` and `mine` adjudicate.",
    )
    group = serializers.ChoiceField(list(GROUPS), required=False)
    sort = serializers.ChoiceField(list(SORTS), required=False)


class ScreenQuerySerializer(ScopeSerializer):
    after = serializers.CharField(required=False, help_text="The `after` of the previous screen.")


class LineSerializer(serializers.Serializer):
    key = serializers.CharField()
    entry = serializers.IntegerField()
    headword = serializers.CharField()
    words = serializers.ListField(child=serializers.CharField())
    positions = serializers.ListField(child=serializers.IntegerField(), help_text="Counted from 0.")
    pattern = serializers.CharField()
    group = serializers.CharField(help_text="The name of its group on the screen.")
    group_rule = serializers.CharField(help_text="Send it back to label that whole group.")
    group_size = serializers.IntegerField()
    choices = serializers.ListField(child=serializers.CharField())
    status = serializers.CharField(
        help_text="open, suggested, decided, unsure, covered, disputed or closed"
    )
    label = serializers.CharField()  # type: ignore[assignment]
    suggestion = serializers.CharField(allow_null=True)
    confidence = serializers.FloatField(allow_null=True)


class ActionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Action
        fields = ["id", "summary", "undoes", "created"]


class UndoSerializer(TokenSerializer):
    action_id = id_field(default=None, help_text="By default, your last.")


def _exact_size(scope: Scope, group: Group) -> int:
    if not group.or_more:
        return group.size
    return labelling.group_of(scope, group.lines[0].occurrence.key, group.rule).count()


def lines_of(screen: Screen) -> list[dict[str, Any]]:
    choices = {entry.pk: [choice.label for choice in listed] for entry, listed in screen.entries}
    sized = [(group, _exact_size(screen.scope, group)) for group in screen.groups]
    return [
        {
            "key": line.occurrence.key,
            "entry": line.occurrence.entry_id,
            "headword": line.occurrence.entry.headword,
            "words": line.words,
            "positions": line.occurrence.span,
            "pattern": line.occurrence.pattern,
            "group": group.title,
            "group_rule": group.rule,
            "group_size": size,
            "choices": choices[line.occurrence.entry_id],
            "status": line.status,
            "label": line.label,
            "suggestion": line.guess and line.guess.label,
            "confidence": line.guess and line.guess.confidence,
        }
        for group, size in sized
        for line in group.lines
    ]


class ScopedViewSet(ProjectViewSet):
    write_role = Role.ANNOTATOR

    def scope(self, **defaults: str) -> Scope:
        query = defaults | validated(ScopeSerializer, self.request.query_params)
        return Scope.from_query(self.project, self.user, self.role, query)


class OccurrenceViewSet(ScopedViewSet):
    """Occurrences, each with as much of its labels as you may see."""

    queryset = Occurrence.objects.none()
    serializer_class = LineSerializer
    filter_backends = []

    @extend_schema(parameters=[ScopeSerializer])
    def list(self, request: Request, **kwargs: Any) -> Response:
        """By default all of them, in corpus order."""
        scope = self.scope(show="all", group="pattern")
        wanted = scope.wanted().filter(entry=scope.entry) if scope.entry else scope.wanted()
        ids = self.paginate_queryset(wanted.order_by("sentence", "pk").values_list("pk", flat=True))
        return self.get_paginated_response(lines_of(build_screen(scope, ids or [])))

    @extend_schema(
        parameters=[ScreenQuerySerializer],
        responses=inline_serializer(
            "Screen", {"lines": LineSerializer(many=True), "after": serializers.CharField()}
        ),
    )
    @action(detail=False)
    def screen(self, request: Request, **kwargs: Any) -> Response:
        """The next screen of the review queue: up to 25 lines."""
        previous = parse_ids(request.query_params.get("after", ""))
        screen = build_screen(*queue.next_screen(self.scope(), previous))
        return Response({"lines": lines_of(screen), "after": ".".join(map(str, screen.ids))})


class MatchingViewSet(ProjectViewSet):
    queryset = Job.objects.none()

    @extend_schema(request=None, responses={202: JobSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Bring the occurrences up to date with the lexicon, as a job. No judgment changes."""
        return accepted(start_matching(self.project))


class ActionViewSet(mixins.ListModelMixin, ScopedViewSet):
    """Your actions, the latest first. An action is a set of labels given together."""

    queryset = Action.objects.none()
    serializer_class = ActionSerializer
    filterset_fields = {"created": ["gte", "lt"]}

    def get_queryset(self) -> QuerySet[Action]:
        return Action.objects.filter(project=self.project, user=self.user).order_by("-pk")

    @extend_schema(
        parameters=[ScopeSerializer], request=LabellingSerializer, responses={201: ActionSerializer}
    )
    def create(self, request: Request, **kwargs: Any) -> Response:
        """Label occurrences."""
        done = apply_labels(self.scope(), validated(LabellingSerializer, request.data))
        return Response(ActionSerializer(done).data, status=201)

    @extend_schema(request=UndoSerializer, responses={201: ActionSerializer})
    @action(detail=False, methods=["post"])
    def undo(self, request: Request, **kwargs: Any) -> Response:
        done = judging.undo(self.project, self.user, **validated(UndoSerializer, request.data))
        return Response(ActionSerializer(done).data, status=201)
