"""Past actions, as one person may see them: an annotator their own, a curator everyone's."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation.models import Action, How, Judgment, Layer, Occurrence, Sentence, positions
from annotation.review import visibility
from annotation.review.concordance import Concordance, concordance
from annotation.review.scope import Scope
from lexicon.models import Entry
from lexicon.sources.keys import match_key

KINDS = {
    "mwe": ("MWE labels", Q(layer=Layer.MWE)),
    "adjudication": (
        "Adjudications",
        Q(layer__in=[Layer.MWE, Layer.ENTITIES], how=How.ADJUDICATION),
    ),
    "tags": ("Tags", Q(layer=Layer.TAGS)),
    "entities": ("Entities", Q(layer=Layer.ENTITIES)),
}
DAY = forms.DateInput(attrs={"type": "date"})


class HistoryFilter(filters.FilterSet):
    """None of these asks about a label, which would give away the hidden ones."""

    user = filters.CharFilter("user__username", label="Person")
    entry = filters.CharFilter(method="of_entry", label="Entry")
    kind = filters.ChoiceFilter(
        method="of_kind",
        label="Kind",
        choices=[(kind, title) for kind, (title, _) in KINDS.items()],
        empty_label="Any",
    )
    state = filters.ChoiceFilter(
        method="in_state",
        label="State",
        choices=[("standing", "Standing"), ("undone", "Undone")],
        empty_label="Any",
    )
    since = filters.DateFilter(method="on_days", label="From", widget=DAY)
    until = filters.DateFilter(method="on_days", label="To", widget=DAY)

    def of_entry(self, actions: Any, name: str, headword: str) -> Any:
        entries = Entry.objects.filter(key=match_key(headword))
        same = Entry.objects.filter(Q(pk__in=entries) | Q(merged_into__in=entries))
        return actions.filter(pk__in=Judgment.objects.filter(entry__in=same).values("action"))

    def of_kind(self, actions: Any, name: str, kind: str) -> Any:
        return actions.filter(pk__in=Judgment.objects.filter(KINDS[kind][1]).values("action"))

    def in_state(self, actions: Any, name: str, state: str) -> Any:
        return actions.undoable() if state == "standing" else actions.filter(undone=True)

    def on_days(self, actions: Any, name: str, day: date) -> Any:
        # A time zone's offset would carry the very first or last day out of range.
        day = min(max(day, date(2000, 1, 1)), date(9000, 1, 1))
        lookup, at = ("gte", time.min) if name == "since" else ("lte", time.max)
        moment = timezone.make_aware(datetime.combine(day, at))
        return actions.filter(**{f"created__{lookup}": moment})


def actions_for(scope: Scope) -> QuerySet[Action]:
    actions = Action.objects.filter(project=scope.project).prefetch_related("user").order_by("-pk")
    return actions if scope.curates else actions.filter(user=scope.user)


def subject_of(action: Action) -> int:
    """The id of the action whose judgments it is about."""
    return action.undoes_id or action.restores_id or action.pk


def _hidden(scope: Scope, judgments: QuerySet[Judgment]) -> QuerySet[Judgment]:
    lines = visibility.blind_to(scope.user, Occurrence.objects.all()).filter(
        sentence_key=OuterRef("sentence_key"), positions=OuterRef("positions")
    )
    labels = judgments.filter(layer__in=[Layer.MWE, Layer.CANDIDATES])
    return labels.filter(Exists(lines)).exclude(user=scope.user)


def conceal(scope: Scope, actions: Sequence[Action]) -> Sequence[Action]:
    """Take out of the summaries, which are not saved again, the labels that are still blind."""
    judgments = Judgment.objects.filter(action__in=[subject_of(action) for action in actions])
    rows = _hidden(scope, judgments.filter(layer=Layer.MWE)).values_list("action").order_by()
    hidden = {
        pk: f"{count:,} label{'s' * (count > 1)} hidden, on “{first}”{' and more' * (entries > 1)}"
        for pk, count, entries, first in rows.annotate(
            Count("pk"), Count("entry", distinct=True), Min("entry__headword")
        )
    }
    for action in actions:
        if text := hidden.get(subject_of(action)):
            verb = "Undid: " if action.undoes_id else "Restored: " if action.restores_id else ""
            action.summary = verb + text
    return actions


def judgments_of(action: Action) -> QuerySet[Judgment]:
    return Judgment.objects.filter(action=subject_of(action)).select_related("entry").order_by("pk")


@dataclass
class Line:
    """A judgment in its sentence. A hidden one has no value and no comment."""

    words: list[str]
    positions: tuple[int, ...]
    layer: str
    headword: str
    field: str
    how: str
    value: str | None
    comment: str

    @property
    def text(self) -> Concordance:
        if self.positions and self.words:
            return concordance(self.words, self.positions)
        return concordance(["", *self.words], (0,))


def lines_of(scope: Scope, judgments: Sequence[Judgment]) -> list[Line]:
    sentences = Sentence.objects.filter(key__in={j.sentence_key for j in judgments})
    words = {sentence.key: sentence.forms for sentence in sentences.only("key", "words")}
    same = Judgment.objects.filter(pk__in=[judgment.pk for judgment in judgments])
    hidden = set(_hidden(scope, same).values_list("pk", flat=True))
    return [
        Line(
            words.get(j.sentence_key, []),
            positions.from_text(j.positions),
            j.layer,
            j.entry.headword if j.entry else "",
            j.field,
            j.how,
            *((None, "") if j.pk in hidden else (j.value, j.comment)),
        )
        for j in judgments
    ]


def occurrences_of(scope: Scope, action: Action) -> QuerySet[Occurrence]:
    judged = judgments_of(action).filter(layer=Layer.MWE)
    here = judged.filter(
        Q(entry=OuterRef("entry")) | Q(entry__merged_into=OuterRef("entry")),
        sentence_key=OuterRef("sentence_key"),
        positions=OuterRef("positions"),
    )
    return scope.everything().filter(Exists(here), sentence_key__in=judged.values("sentence_key"))
