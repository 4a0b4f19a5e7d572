"""Scores of predictions against what the examples state. What is undecided is not counted."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from annotation.treebank.mwes import Mwe
from models_ml.taggers.protocol import Example, Prediction

ERROR_KINDS = {
    "false": "Falsely recognised",
    "missed": "Missed",
    "category": "Wrong category",
    "other": "Another MWE",
}
ENTITY_ERROR_KINDS = ERROR_KINDS | {"category": "Wrong type", "other": "Wrong boundaries"}


class MweError(NamedTuple):
    kind: str  # a key of ERROR_KINDS
    gold: Mwe | None
    predicted: Mwe | None

    @property
    def subject(self) -> Mwe:
        """The one that the error is listed under."""
        return next(filter(None, (self.gold, self.predicted)))


def score(examples: Sequence[Example], predictions: Sequence[Prediction]) -> dict[str, float]:
    """Tag accuracy and MWE scores in percent, with the counts of words and gold MWEs."""
    counts: Counter[str] = Counter()
    for example, prediction in zip(examples, predictions, strict=True):
        counts.update(tally(example, prediction))
    scores = {
        "words": counts["words"],
        "accuracy": percent(counts["right"], counts["tagged"]),
        "mwe_gold": counts["gold"],
        **{f"mwe_{name}": value for name, value in span_rates(counts).items()},
        "mwe_labelled_f1": percent(2 * counts["labelled_hits"], counts["labelled"]),
    }
    return {name: 0.0 if value is None else value for name, value in scores.items()}


def tally(example: Example, prediction: Prediction) -> Counter[str]:
    """The counts behind the scores, for one sentence."""
    pairs = zip(example.tags, prediction.tags, strict=True)
    counts = Counter(
        words=len(example.forms),
        tagged=sum(tag is not None for tag in example.tags),
        right=sum(tag == predicted for tag, predicted in pairs),
    )
    if example.mwes or prediction.mwes:
        counts.update(_count_mwes(example, prediction))
    return counts


def mwe_errors(gold: Example, predicted: Prediction) -> list[MweError]:
    """The four kinds of error of Shigeto et al. A gold MWE read as two others is one error."""
    found = decided(gold, predicted.mwes)
    wrong = sorted(found.difference(gold.mwes))
    errors, explained = [], set()
    for mwe in sorted(set(gold.mwes) - found):
        same = [other for other in wrong if other.positions == mwe.positions]
        rivals = same or [other for other in wrong if set(other.positions) & set(mwe.positions)]
        kind = "category" if same else "other" if rivals else "missed"
        errors.append(MweError(kind, mwe, rivals[0] if rivals else None))
        explained.update(rivals)
    return errors + [MweError("false", None, mwe) for mwe in wrong if mwe not in explained]


def _count_mwes(example: Example, prediction: Prediction) -> dict[str, int]:
    gold, found = set(example.mwes), decided(example, prediction.mwes)
    return {
        **count_spans(gold, found),
        "labelled": len(gold) + len(found),
        "labelled_hits": len(gold & found),
    }


def decided(example: Example, predicted: Sequence[Mwe]) -> set[Mwe]:
    """The predictions that gold speaks to. A word marked as in no MWE speaks to any that holds it."""
    known = {position for mwe in example.mwes for position in mwe.positions}
    if example.open_words is not None:
        known |= set(range(len(example.forms))).difference(example.open_words)
    literals = set(example.literals)
    return {
        mwe
        for mwe in predicted
        if mwe.category in example.covers or mwe.positions in literals or known & set(mwe.positions)
    }


def count_spans(gold: Iterable[Mwe], found: Iterable[Mwe]) -> dict[str, int]:
    """For PARSEME's MWE-based and token-based measures, which ignore categories."""
    gold_spans, found_spans = ({frozenset(m.positions) for m in mwes} for mwes in (gold, found))
    return {
        "gold": len(gold_spans),
        "found": len(found_spans),
        "hits": len(gold_spans & found_spans),
        "token_gold": sum(map(len, gold_spans)),
        "token_found": sum(map(len, found_spans)),
        "token_hits": _shared_words(gold_spans, found_spans),
    }


def _shared_words(gold: set[frozenset[int]], found: set[frozenset[int]]) -> int:
    """When gold and found MWEs are paired off so as to share the most."""
    if gold <= found or found <= gold:
        return sum(map(len, gold & found))
    from scipy.optimize import linear_sum_assignment

    shared = [[len(one & other) for other in found] for one in gold]
    pairs = zip(*linear_sum_assignment(shared, maximize=True), strict=True)
    return sum(shared[row][column] for row, column in pairs)


def span_rates(counts: Mapping[str, int]) -> dict[str, float | None]:
    """From sums of `count_spans`: MWE-based, then token-based."""
    return {
        prefix + name: value
        for prefix in ("", "token_")
        for name, value in rates(*(counts[prefix + n] for n in ("hits", "gold", "found"))).items()
    }


def rates(hits: int, gold: int, found: int) -> dict[str, float | None]:
    return {
        "precision": percent(hits, found),
        "recall": percent(hits, gold),
        "f1": percent(2 * hits, gold + found),
    }


def percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 2) if whole else None
