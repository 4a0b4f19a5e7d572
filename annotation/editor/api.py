"""Sentences in the REST API. The editor's script sends the same edits."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.labels import TokenSerializer
from annotation.api.review import ActionSerializer
from annotation.corpora.labelled import labelled
from annotation.editor import completing, editing, mwe_layer, passages, tag_layer
from annotation.editor.showing import show
from annotation.entities import marking
from annotation.entities import serializers as entity_shapes
from annotation.models import Action, Layer, Sentence
from annotation.morphology import choosing
from annotation.morphology.words import LINES
from annotation.review.scope import Scope
from workbench.core.api.base import ProjectViewSet
from workbench.core.api.fields import id_field
from workbench.core.errors import UserError
from workbench.core.json_views import validated
from workbench.core.limits import LIMITS
from workbench.core.models import Role


def position_field() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, help_text="Counted from 0.")


class EditSerializer(TokenSerializer):
    layer = serializers.ChoiceField(list(completing.LAYERS), default=Layer.MWE)


class MarkingSerializer(EditSerializer):
    positions = serializers.ListField(
        child=position_field(), min_length=1, max_length=LIMITS.sentence_words
    )
    headword = serializers.CharField(
        default="", allow_blank=True, max_length=255, help_text="By default, the words."
    )
    category = serializers.CharField(default="", allow_blank=True, max_length=100)


class MweLabelSerializer(EditSerializer):
    occurrence = serializers.CharField(help_text="The occurrence's key.")
    value = serializers.CharField(
        allow_blank=True, help_text="A category, or `literal` to remove the MWE. Empty withdraws."
    )


class CorrectionSerializer(EditSerializer):
    position = position_field()
    tags = serializers.DictField(
        child=serializers.CharField(allow_blank=True, max_length=1_000),
        allow_empty=False,
        help_text="Values for any of UPOS, XPOS, LEMMA and FEATS.",
    )


class BundleChoiceSerializer(EditSerializer):
    positions = serializers.ListField(
        child=position_field(), min_length=1, max_length=LIMITS.sentence_words
    )
    rank = serializers.IntegerField(
        min_value=0, help_text="Of the suggestion, from 1. With 0, the words keep their tags."
    )
    version = serializers.IntegerField(
        default=None, allow_null=True, help_text="That of the suggestions that you saw."
    )


class PlaceSerializer(serializers.Serializer):
    sentence = serializers.CharField(help_text="Its key.")
    position = position_field()


class TagGroupSerializer(EditSerializer):
    position = position_field()
    bundle = serializers.CharField(max_length=1_000, help_text="The POS, a space, and FEATS.")
    words = serializers.ListField(child=PlaceSerializer(), min_length=1, max_length=LINES)


class CompletionSerializer(EditSerializer):
    complete = serializers.BooleanField(default=True)


EDITS: dict[str, tuple[type[TokenSerializer], Callable[..., Action]]] = {
    "mwes": (MarkingSerializer, mwe_layer.mark),
    "labels": (MweLabelSerializer, mwe_layer.label),
    "tags": (CorrectionSerializer, tag_layer.correct),
    "bundles": (BundleChoiceSerializer, choosing.choose),
    "group": (TagGroupSerializer, choosing.spread),
    "entities": (entity_shapes.EntityMarkingSerializer, marking.mark),
    "accept": (entity_shapes.AcceptanceSerializer, marking.accept),
    "mentions": (entity_shapes.MentionGroupSerializer, marking.spread),
    "complete": (CompletionSerializer, completing.mark_complete),
}


def apply_edit(scope: Scope, sentence: Sentence, kind: str, data: Any) -> Action:
    serializer, change = EDITS[kind]
    values = validated(serializer, data)
    edit = editing.Edit(scope, sentence, values.pop("token"), values.pop("layer"))
    return edit.apply(change, **values)


class WordSerializer(serializers.Serializer):
    form = serializers.CharField()
    tags = serializers.DictField(child=serializers.CharField())
    head = serializers.IntegerField(allow_null=True, help_text="A position; -1 for the root.")
    deprel = serializers.CharField()
    corrected = serializers.BooleanField()
    unsettled = serializers.ListField(
        child=serializers.CharField(), help_text="The columns that wait for a curator."
    )


class MarkSerializer(serializers.Serializer):
    key = serializers.CharField()
    entry = serializers.IntegerField(source="entry.pk")
    headword = serializers.CharField(source="entry.headword")
    positions = serializers.ListField(child=position_field())
    status = serializers.CharField(help_text="open, decided, unsure, disputed or closed")
    value = serializers.CharField()


class SentenceSerializer(serializers.Serializer):
    key = serializers.CharField()
    words = WordSerializer(many=True)
    tree = serializers.CharField(source="source.tree", help_text="In brackets, or empty.")
    occurrences = MarkSerializer(many=True, source="marks")
    entities = entity_shapes.EntityMarkSerializer(many=True)
    complete = serializers.DictField(
        child=serializers.CharField(), help_text="For each layer: open, mine or others."
    )


class TagVotesSerializer(serializers.Serializer):
    field = serializers.CharField()
    original = serializers.CharField()
    gold = serializers.CharField()
    votes = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()), help_text="User and value."
    )
    unsettled = serializers.BooleanField()


class SentenceQuerySerializer(serializers.Serializer):
    corpus = id_field(default=None)
    unsettled = serializers.BooleanField(
        default=False, help_text="Only those with something for a curator to settle."
    )
    open = serializers.ChoiceField(
        list(completing.LAYERS), default=None, help_text="Only those that wait for you on a layer."
    )


class WordQuerySerializer(serializers.Serializer):
    position = position_field()


KEY = OpenApiParameter("key", str, "path", description="It stays the same after a re-import.")


def edit_schema(kind: str) -> Callable[[Any], Any]:
    return extend_schema(
        parameters=[KEY], request=EDITS[kind][0], responses={201: ActionSerializer}
    )


class SentenceViewSet(ProjectViewSet):
    """Sentences, each with as much of its labels and corrected tags as you may see."""

    queryset = Sentence.objects.none()
    serializer_class = SentenceSerializer
    filter_backends = []
    write_role = Role.ANNOTATOR
    lookup_field, lookup_value_regex = "key", editing.KEY

    @property
    def scope(self) -> Scope:
        return editing.reader(self.project, self.user, self.role)

    def get_object(self) -> Sentence:
        try:
            return editing.find_sentence(self.project, self.kwargs["key"])
        except UserError as error:
            raise Http404(error) from None

    def _shown(self, sentences: QuerySet[Sentence]) -> Any:
        return SentenceSerializer(show(self.scope, list(labelled(sentences))), many=True).data

    def _edit(self, kind: str) -> Response:
        done = apply_edit(self.scope, self.get_object(), kind, self.request.data)
        return Response(ActionSerializer(done).data, status=201)

    @extend_schema(parameters=[SentenceQuerySerializer])
    def list(self, request: Request, **kwargs: Any) -> Response:
        query = validated(SentenceQuerySerializer, request.query_params)
        scope = Scope(self.project, self.user, self.role, corpus=query["corpus"])
        sentences = Sentence.objects.filter(edition__in=scope.editions).order_by("pk")
        ids: Any = sentences.values_list("pk", flat=True)
        if query["unsettled"]:
            ids = sorted({*passages.to_settle(scope), *passages.to_settle(scope, Layer.ENTITIES)})
        if query["open"]:
            finished, wanted = completing.finished(scope, query["open"]), set(ids)
            rows = sentences.exclude(words="").values_list("pk", "key")
            ids = [pk for pk, key in rows if pk in wanted and key not in finished]
        page = self.paginate_queryset(ids) or []
        return self.get_paginated_response(self._shown(Sentence.objects.filter(pk__in=page)))

    @extend_schema(parameters=[KEY])
    def retrieve(self, request: Request, **kwargs: Any) -> Response:
        return Response(self._shown(Sentence.objects.filter(pk=self.get_object().pk))[0])

    @extend_schema(parameters=[KEY, WordQuerySerializer], responses=TagVotesSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def corrections(self, request: Request, **kwargs: Any) -> Response:
        """The corrections to one word: your own, or for a curator everyone's."""
        position = validated(WordQuerySerializer, request.query_params)["position"]
        found = tag_layer.corrections(self.scope, editing.load(self.get_object()), position)
        return Response(TagVotesSerializer(found, many=True).data)

    @edit_schema("mwes")
    @action(detail=True, methods=["post"])
    def mwes(self, request: Request, **kwargs: Any) -> Response:
        """Mark words as an MWE. The lexicon gets an entry for it if need be."""
        return self._edit("mwes")

    @edit_schema("labels")
    @action(detail=True, methods=["post"])
    def labels(self, request: Request, **kwargs: Any) -> Response:
        """Label one of the sentence's occurrences."""
        return self._edit("labels")

    @edit_schema("tags")
    @action(detail=True, methods=["post"])
    def tags(self, request: Request, **kwargs: Any) -> Response:
        """Correct a word's tags. A curator's correction settles them."""
        return self._edit("tags")

    @edit_schema("bundles")
    @action(detail=True, methods=["post"])
    def bundles(self, request: Request, **kwargs: Any) -> Response:
        """Give words their suggested bundles, or confirm the ones they have."""
        return self._edit("bundles")

    @edit_schema("group")
    @action(detail=True, methods=["post"])
    def group(self, request: Request, **kwargs: Any) -> Response:
        """Give one bundle to other words of this word's form, as one action."""
        return self._edit("group")

    @edit_schema("entities")
    @action(detail=True, methods=["post"])
    def entities(self, request: Request, **kwargs: Any) -> Response:
        """Give a span an entity type, in place of what it overlaps. A curator's answer is final."""
        return self._edit("entities")

    @edit_schema("accept")
    @action(detail=True, methods=["post"])
    def accept(self, request: Request, **kwargs: Any) -> Response:
        """Accept suggested entities, and perhaps mark the sentence complete, as one action."""
        return self._edit("accept")

    @edit_schema("mentions")
    @action(detail=True, methods=["post"])
    def mentions(self, request: Request, **kwargs: Any) -> Response:
        """Give one type to mentions of this span's words, as one action."""
        return self._edit("mentions")

    @edit_schema("complete")
    @action(detail=True, methods=["post"])
    def complete(self, request: Request, **kwargs: Any) -> Response:
        """Mark the sentence complete on a layer. On `mwe`, what waits for you becomes literal."""
        return self._edit("complete")
