"""What people have settled about whole sentences: their tags, entities and completeness."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from annotation import gold
from annotation.models import Judgment, Layer, State, positions
from annotation.treebank import sentence as treebank
from annotation.treebank.entities import Span
from annotation.treebank.tags import Tags, tag_of, with_tags

# The field and the value of a judgment that a sentence is complete on a layer. It has no positions.
COMPLETE = "complete"


@dataclass
class Revision:
    """The standing answers on one sentence's tags, entities and completeness."""

    needed: int = 1
    tags: dict[tuple[int, str], gold.Answers] = field(default_factory=dict)
    complete: dict[Layer, gold.Answers] = field(default_factory=dict)
    entities: dict[Span, gold.Answers] = field(default_factory=dict)

    def verdict(self, source: treebank.Sentence, position: int, field: str) -> gold.Verdict:
        answers = self.tags.get((position, field), gold.Answers())
        return gold.verdict(answers, needed=self.needed, imported=tag_of(source, position, field))

    def corrections(self, source: treebank.Sentence) -> Tags:
        """The gold tags that are not the source's. A disputed tag stays as the source has it."""
        settled = ((place, self.verdict(source, *place).value) for place in self.tags)
        return {place: tag for place, tag in settled if tag and tag != tag_of(source, *place)}

    def applied_to(self, source: treebank.Sentence) -> treebank.Sentence:
        return with_tags(source, self.corrections(source)) if self.tags else source

    def finishers(self, layer: Layer) -> Collection[int]:
        """The ids of those who have marked it complete."""
        return self.complete.get(layer, gold.Answers()).votes.keys()

    def waits_for(self, user: int, layer: Layer) -> bool:
        return user not in self.finishers(layer) and not self.is_complete(layer)

    def is_complete(self, layer: Layer) -> bool:
        answers = self.complete.get(layer)
        return bool(answers and gold.verdict(answers, needed=self.needed).state == State.SETTLED)


UNREVISED = Revision()


def revisions_of(sentence_keys: Collection[int] | QuerySet[Any, Any]) -> Mapping[int, Revision]:
    """By sentence key, for those of a page of one project's sentences that have any."""
    found: dict[int, Revision] = defaultdict(Revision)
    judgments = Judgment.objects.standing().filter(sentence_key__in=sentence_keys, entry=None)
    kinds = judgments.values_list("layer", "project__annotators_per_item").order_by().distinct()
    for layer, needed in kinds:
        for target, answers in gold.collect(judgments.filter(layer=layer)).items():
            revision = found[target.sentence_key]
            revision.needed = needed
            if not target.positions:
                revision.complete[Layer(layer)] = answers
            elif layer == Layer.TAGS:
                revision.tags[int(target.positions), target.field] = answers
            elif layer == Layer.ENTITIES:
                words = positions.from_text(target.positions)
                revision.entities[words[0], words[-1] + 1] = answers
    return dict(found)
