"""Precision, recall and F of whole entities, as conlleval counts. What is undecided is left out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from annotation.treebank.entities import Entity, decode
from annotation.treebank.mwes import Mwe
from models_ml.taggers import metrics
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
        example, prediction = as_spans(example, prediction)
        gold, found = set(example.mwes), set(prediction.mwes)
        for name, spans in {"gold": gold, "found": found, "hits": gold & found}.items():
            for span in spans:
                counts.setdefault(span.category, Counter())[name] += 1
    return dict(sorted(counts.items()))


def rates(counts: Counter[str]) -> dict[str, float]:
    found = metrics.rates(counts["hits"], counts["gold"], counts["found"])
    return {"gold": counts["gold"]} | {name: value or 0.0 for name, value in found.items()}


def as_spans(example: Example, prediction: Prediction) -> tuple[Example, Prediction]:
    """With entities in the place of MWEs, for `metrics`. Only those that gold speaks to are kept."""
    gold = replace(example, mwes=_spans(example.entities))
    found = metrics.decided(gold, _spans(decode(prediction.tags)))
    return gold, prediction._replace(mwes=sorted(found))


def _spans(entities: Iterable[Entity]) -> list[Mwe]:
    return [Mwe(entity.positions, entity.category) for entity in entities]
