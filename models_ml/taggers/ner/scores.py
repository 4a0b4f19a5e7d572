"""Precision, recall and F of whole entities, as conlleval counts. What is undecided is left out."""

from collections import Counter
from collections.abc import Sequence

from annotation.treebank.entities import Entity, decode
from models_ml.taggers.protocol import Example, Prediction


def score(examples: Sequence[Example], predictions: Sequence[Prediction]) -> dict[str, float]:
    """In percent, with the counts of words and gold entities."""
    counts = sum(by_category(examples, predictions).values(), Counter[str]())
    figures = {f"entity_{name}": value for name, value in rates(counts).items()}
    return {"words": sum(len(example.forms) for example in examples), **figures}


def by_category(
    examples: Sequence[Example], predictions: Sequence[Prediction]
) -> dict[str, Counter[str]]:
    counts: dict[str, Counter[str]] = {}
    for example, prediction in zip(examples, predictions, strict=True):
        gold, found = set(example.entities), decided(example, prediction)
        for name, entities in {"gold": gold, "found": found, "hits": gold & found}.items():
            for entity in entities:
                counts.setdefault(entity.category, Counter())[name] += 1
    return dict(sorted(counts.items()))


def rates(counts: Counter[str]) -> dict[str, float]:
    hits, gold, found = counts["hits"], counts["gold"], counts["found"]
    wholes = {"precision": found, "recall": gold, "f1": (gold + found) / 2}
    return {"gold": gold} | {k: round(100 * hits / n, 2) if n else 0.0 for k, n in wholes.items()}


def decided(example: Example, prediction: Prediction) -> set[Entity]:
    """The predicted entities that gold speaks to."""
    known = {position for entity in example.entities for position in entity.positions}
    if example.open_words is not None:
        known |= set(range(len(example.forms))).difference(example.open_words)
    return {
        entity
        for entity in decode(prediction.tags)
        if entity.positions in example.literals or known.intersection(entity.positions)
    }
