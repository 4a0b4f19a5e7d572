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
        return self._sentences().filter(pk__lt=self.occurrence.sentence_id).order_by("-pk").first()

    def after(self) -> Sentence | None:
        return self._sentences().filter(pk__gt=self.occurrence.sentence_id).order_by("pk").first()

    def _sentences(self) -> QuerySet[Sentence]:
        return Sentence.objects.filter(edition=self.occurrence.edition_id).only("words")

    @cached_property
    def gold(self) -> str:
        answers = gold.answers_on([self.occurrence.sentence_key])
        given = answers.get(gold.target_of(self.occurrence), gold.Answers())
        return visibility.visible_gold(self.scope, self.occurrence, given)

    def tagger(self) -> Suggestion | None:
        if not self.scope.project.show_suggestions or (self.occurrence.label and not self.gold):
            return None
        return Suggestion.objects.filter(occurrence=self.occurrence).first()

    def history(self) -> QuerySet[Judgment]:
        line = self.occurrence
        judgments = Judgment.objects.standing().filter(
            Q(entry=line.entry_id) | Q(entry__merged_into=line.entry_id),
            sentence_key=line.sentence_key,
            layer=Layer.MWE,
            positions=line.positions,
        )
        if not visibility.sees_others(self.scope, line):
            judgments = judgments.filter(user=self.scope.user)
        return judgments.select_related("user", "action").reverse()[:20]
