"""Sentences before and after reordering, from stored verbs and today's entities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from annotation.corpora.labelled import labelled
from annotation.languages.models import FoundVerb, VerbSearch
from annotation.languages.service import order_of
from annotation.models import Sentence
from annotation.treebank.drawing import is_right_to_left
from annotation.treebank.entities import Entity
from models_ml.services.entities import example_of
from models_ml.taggers.protocol import Example
from models_ml.word_order.reordering import FIXED, arrangement, cut, moved
from models_ml.word_order.searches import clues_of


@dataclass
class Side:
    words: Sequence[str]
    roles: str
    entities: Sequence[Entity]

    def parts(self) -> Iterator[dict[str, Any]]:
        """Each part's role, and its stretches of text with their entities' categories."""
        owners = {position: entity for entity in self.entities for position in entity.positions}
        for role, run in groupby(range(len(self.words)), self.roles.__getitem__):
            stretches = [
                (" ".join(self.words[position] for position in each), entity and entity.category)
                for entity, each in groupby(run, owners.get)
            ]
            yield {"role": role.strip(FIXED), "stretches": stretches}


@dataclass
class Preview:
    key: str
    before: Side
    after: Side
    stays: str  # why, if it does
    english: list[str]  # before its first verb, that verb, and after it

    @property
    def direction(self) -> str:
        return "rtl" if is_right_to_left(list(self.before.words)) else "ltr"


def previews(search: VerbSearch, found: Sequence[FoundVerb], target: str) -> list[Preview]:
    """Of those sentences that are still in the project."""
    order = order_of(search.project, search.language)
    rows = Sentence.objects.of(search.project).filter(key__in=[f.sentence_key for f in found])
    examples = {item.sentence.key: example_of(item) for item in labelled(rows)}
    return [
        _preview(each, examples[each.sentence_key], order, target)
        for each in found
        if each.sentence_key in examples
    ]


def _preview(found: FoundVerb, example: Example, order: str, target: str) -> Preview:
    roles = cut(example, clues_of(found), order) or FIXED * len(example.forms)
    places = arrangement(roles, order, target)
    after = moved(example, places)
    if example.open_words is None or example.open_words:
        stays = "its entities are not all settled"
    elif "V" not in roles:
        stays = "its parts are in doubt"
    else:
        stays = f"it fits {target} already" * (places == sorted(places))
    return Preview(
        f"{found.sentence_key:x}",
        Side(example.forms, roles, example.entities),
        Side(after.forms, "".join(roles[old] for old in places), after.entities),
        stays,
        found.english.split("\t") if found.english else [],
    )
