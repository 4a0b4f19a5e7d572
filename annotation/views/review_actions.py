"""What the review screen's script sends. Each request carries the query of the screen it came from."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from rest_framework import serializers

from annotation import judging
from annotation.api.labels import LabellingSerializer, TokenSerializer, apply_labels
from annotation.models import Action, Judgment, Occurrence
from annotation.models.occurrences import occurrence_key
from annotation.review import labelling, queue
from annotation.review.choices import choices_for
from annotation.review.scope import Scope
from annotation.review.screen import build_screen, parse_ids
from annotation.views.review import counts, scope_of, screen_data
from lexicon.models import Entry
from lexicon.services.local import add_reading
from workbench.core.access import Request, project_view
from workbench.core.bulk import in_turn
from workbench.core.compiled import Slot, compiled
from workbench.core.json_views import json_post, validated


class ReadingSerializer(serializers.Serializer):
    pos = serializers.CharField(max_length=100)
    gloss = serializers.CharField(allow_blank=True, default="", max_length=2_000)


@project_view()
@json_post
def act(request: Request, body: dict[str, Any]) -> dict[str, Any]:
    """Save labels, and with `next`, bring the following screen in the same request."""
    scope, lines = scope_of(request), parse_ids(request.GET.get("lines", ""))
    if body.get("labels"):
        place = scope.url(lines=".".join(map(str, lines)))
        data = validated(LabellingSerializer, body)
        with in_turn():
            apply_labels(scope, data, place)
    if body.get("next"):
        return screen_data(request, build_screen(*queue.next_screen(scope, lines)))
    return _counts_around(scope, lines)


@project_view()
def recount(request: Request) -> HttpResponse:
    """The counts after a screen is confirmed. They are asked for apart, once the next is drawn."""
    return JsonResponse(_counts_around(scope_of(request), parse_ids(request.GET.get("lines", ""))))


def _counts_around(scope: Scope, lines: list[int]) -> dict[str, Any]:
    return counts(scope, list(set(_entries_around(scope, lines=lines))))


@compiled
def _entries_around(scope: Scope, *, lines: Slot) -> QuerySet[Any, Any]:
    # Entries that share a sentence with these lines may have been covered.
    sentences = scope.pick(lines).values("sentence")
    return Occurrence.objects.filter(sentence__in=sentences).values_list("entry", flat=True)


@project_view()
@json_post
def undo(request: Request, body: dict[str, Any]) -> dict[str, Any]:
    token = validated(TokenSerializer, body)["token"]
    own = Action.objects.filter(project=request.project, user=request.user)
    if not (own.undoable().exists() or own.filter(token=token).exists()):
        return {"message": "There is nothing to undo.", "place": "", "focus": None}
    action = judging.undo(request.project, request.user, token=token)
    first = Judgment.objects.filter(action=action.undoes_id).order_by("pk").first()
    focus = first and occurrence_key(first.sentence_key, first.entry_id, first.positions)
    return {"message": action.summary, "place": action.place, "focus": focus}


@project_view()
@json_post
def new_reading(request: Request, body: dict[str, Any], pk: int) -> dict[str, Any]:
    entry = get_object_or_404(Entry.objects.of(request.project), pk=pk)
    label = add_reading(request.project, entry, **validated(ReadingSerializer, body))
    context = {"entry": entry, "choices": choices_for(request.project, [pk])[pk]}
    return {"label": label, "bar": render_to_string("annotation/screen.html#bar", context, request)}


@project_view()
def group_size(request: Request) -> HttpResponse:
    key, rule = request.GET.get("key", ""), request.GET.get("rule", "")
    return JsonResponse({"size": labelling.group_of(scope_of(request), key, rule).count()})
