"""What is shown beside the focused line: its tree, its neighbours and its history."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet

from annotation import gold
from annotation.editor.editing import editor_url
from annotation.models import Judgment, Layer, Occurrence, Sentence, Suggestion
from annotation.review import visibility
from annotation.review.concordance import Concordance, concordance
from annotation.review.scope import Scope
from annotation.treebank.drawing import draw
from workbench.core.compiled import Slot, compiled
from workbench.core.models import User


@dataclass
class Detail:
    scope: Scope
    occurrence: Occurrence
    whole: bool = False

    def tree(self) -> str:
        return draw(self.occurrence.sentence.source, self.occurrence.span, whole=self.whole)

    def text(self) -> Concordance:
        return concordance(self.occurrence.sentence.forms, self.occurrence.span, whole=True)

    def editor_url(self) -> str:
        return editor_url(self.scope.project, self.occurrence.sentence_key, self.occurrence.span[0])

    def before(self) -> Sentence | None:
        return self._neighbour(later=False)

    def after(self) -> Sentence | None:
        return self._neighbour(later=True)

    def _neighbour(self, *, later: bool) -> Sentence | None:
        line = self.occurrence
        return next(iter(_nearest(later, edition=line.edition_id, to=line.sentence_id)), None)

    @cached_property
    def gold(self) -> str:
        answers = gold.answers_on([self.occurrence.sentence_key])
        given = answers.get(gold.target_of(self.occurrence), gold.Answers())
        return visibility.visible_gold(self.scope, self.occurrence, given)

    def tagger(self) -> Suggestion | None:
        if not self.scope.project.show_suggestions or (self.occurrence.label and not self.gold):
            return None
        return getattr(self.occurrence, "suggestion", None)

    def history(self) -> list[Judgment]:
        line = self.occurrence
        only = None if visibility.sees_others(self.scope, line) else self.scope.user
        return _history(only, entry=line.entry_id, key=line.sentence_key, positions=line.positions)


def detail_of(scope: Scope, pk: int, *, whole: bool) -> Detail | None:
    return next((Detail(scope, line, whole) for line in _lines(scope, ids=[pk])), None)


@compiled
def _lines(scope: Scope, *, ids: Slot) -> QuerySet[Occurrence]:
    return scope.pick(ids).select_related("sentence", "edition__corpus", "entry", "suggestion")


@compiled
def _nearest(later: bool, *, edition: Slot, to: Slot) -> QuerySet[Sentence]:
    sentences = Sentence.objects.filter(edition=edition).only("words").order_by("pk")
    return (sentences.filter(pk__gt=to) if later else sentences.filter(pk__lt=to).reverse())[:1]


@compiled
def _history(only: User | None, *, entry: Slot, key: Slot, positions: Slot) -> QuerySet[Judgment]:
    judgments = Judgment.objects.standing().filter(
        Q(entry=entry) | Q(entry__merged_into=entry),
        sentence_key=key,
        layer=Layer.MWE,
        positions=positions,
    )
    if only:
        judgments = judgments.filter(user=only)
    return judgments.select_related("user", "action").reverse()[:20]
