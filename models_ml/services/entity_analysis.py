"""Where a tagger of entities goes wrong: by type, by seen or unseen, and error by error."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from annotation.treebank.entities import OUTSIDE
from annotation.treebank.mwes import Mwe
from models_ml.services.analysis import Row, describe, with_scores
from models_ml.taggers.metrics import MweError, mwe_errors
from models_ml.taggers.ner.scores import as_spans
from models_ml.taggers.protocol import Example, Prediction

SEEN = {True: "seen", False: "unseen"}


class EntityAnalysis:
    """It fills an Evaluation as `Analysis` does, with types in the place of entries."""

    def __init__(self, train: Sequence[Example]) -> None:
        self._names = {tuple(e.forms[start:end]) for e in train for start, end, _ in e.entities}
        self._types: dict[str, Counter[str]] = defaultdict(Counter)
        self._seen: dict[str, Counter[str]] = {name: Counter() for name in SEEN.values()}
        self._labels: Counter[tuple[str, str]] = Counter()
        self._mistakes: list[Row] = []

    def add(self, sentence_key: int, example: Example, prediction: Prediction) -> None:
        example, prediction = as_spans(example, prediction)
        errors = mwe_errors(example, prediction)
        for span, count in _outcomes(example, prediction, errors):
            name = tuple(example.forms[position] for position in span.positions)
            self._types[span.category][count] += 1
            self._seen[SEEN[name in self._names]][count] += 1
        gold, found = dict(example.mwes), dict(prediction.mwes)
        self._labels.update((gold.get(p, OUTSIDE), found.get(p, OUTSIDE)) for p in gold | found)
        for error in errors:
            self._mistakes.append(describe(sentence_key, example, error, error.subject.category))

    def details(self) -> dict[str, Any]:
        return {
            "entries": [{"entry": name, **_scored(c)} for name, c in sorted(self._types.items())],
            "seen": {name: _scored(counts) for name, counts in self._seen.items()},
            "confusions": {"labels": [(*pair, n) for pair, n in sorted(self._labels.items())]},
            "mistakes": self._mistakes,
        }


def _outcomes(
    example: Example, prediction: Prediction, errors: Sequence[MweError]
) -> Iterator[tuple[Mwe, str]]:
    yield from ((span, "gold") for span in example.mwes)
    yield from ((span, "found") for span in prediction.mwes)
    yield from ((span, "right") for span in prediction.mwes if span in example.mwes)
    yield from ((error.subject, error.kind) for error in errors)


def _scored(counts: Counter[str]) -> Row:
    return with_scores(counts, hits=counts["right"])
