"""A project's gold entities, as a tagger of entities takes them."""

from annotation.corpora.labelled import Labelled
from annotation.entities.gold import rejected
from models_ml.services.examples import read_split
from models_ml.taggers.protocol import Example
from workbench.core.inputs import Progress
from workbench.core.models import Project

TAG_COLUMN = "NER"
Keyed = list[tuple[Example, int]]  # each with its sentence's key


def example_of(item: Labelled) -> Example:
    """Its `literals` are the rejected spans that its undecided words would otherwise leave open."""
    forms, (entities, undecided) = item.sentence.forms, item.entities
    spans = rejected(item.sentence.source.entities, item.revision) if undecided else []
    named = sum(len(entity.positions) for entity in entities)
    return Example(
        forms,
        [None] * len(forms),
        (),
        entities=entities,
        literals=[tuple(range(*span)) for span in spans if undecided.issuperset(range(*span))],
        open_words=None
        if undecided and named + len(undecided) == len(forms)
        else sorted(undecided),
    )


def read_examples(project: Project, split: str, language: str, progress: Progress) -> Keyed:
    """Those of which anything is known, in an order that does not depend on how they were imported."""
    items = read_split(project, split, language, progress)
    keyed = ((example_of(item), item.sentence.key) for item in items)
    known = (pair for pair in keyed if pair[0].says_anything)
    return sorted(known, key=lambda pair: _order(pair[0]))


def _order(example: Example) -> tuple[object, ...]:
    is_open = example.open_words is None
    return example.forms, example.entities, example.literals, is_open, example.open_words or []
