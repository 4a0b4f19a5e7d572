"""Where a model goes wrong: by entry, by seen or unseen, by label, and error by error."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from annotation.treebank.matching import Matcher
from annotation.treebank.mwes import Mwe, Positions
from models_ml.taggers.metrics import ERROR_KINDS, MweError, mwe_errors, percent, rates
from models_ml.taggers.parseme import Measures
from models_ml.taggers.protocol import Example, Prediction
from workbench.core.schemes import LITERAL

Row = dict[str, Any]

CONTEXT_WORDS = 10
# `gold` MWEs are `right`, or errors of the last three kinds. `found` counts predicted spans.
COUNTS = ("gold", "found", "right", *ERROR_KINDS)


class Analysis:
    def __init__(
        self, train: Sequence[Example], headwords: Matcher[str], language: str = ""
    ) -> None:
        """`headwords` names the entry of an MWE. One that it lacks is named by its words."""
        self._headwords, self._measures = headwords, Measures(train, language)
        self._seen_words = {form for example in train for form in example.forms}
        self._seen_entries = {self._entry(e, mwe.positions) for e in train for mwe in e.mwes}
        self._entries: dict[str, Counter[str]] = defaultdict(Counter)
        self._words: Counter[tuple[bool, bool]] = Counter()  # by seen, and by right
        self._tags: Counter[tuple[str, str]] = Counter()
        self._labels: Counter[tuple[str, str]] = Counter()
        self.mistakes: list[Row] = []

    def add(self, sentence_key: int, example: Example, prediction: Prediction) -> None:
        for form, gold, tag in zip(example.forms, example.tags, prediction.tags, strict=True):
            if gold is not None:
                self._tags[gold, tag] += 1
                self._words[form in self._seen_words, gold == tag] += 1
        self._measures.add(example, prediction)
        predicted = dict(prediction.mwes)
        for span, label in (*set(example.mwes), *((span, LITERAL) for span in example.literals)):
            self._labels[label, predicted.get(span, LITERAL)] += 1
        errors = mwe_errors(example, prediction)
        for mwe, count in _outcomes(example, errors):
            self._entries[self._entry(example, mwe.positions)][count] += 1
        for error in errors:
            entry = self._entry(example, error.subject.positions)
            self.mistakes.append(describe(sentence_key, example, error, entry))

    def details(self) -> dict[str, Any]:
        """What an Evaluation stores beside its scores."""
        return {
            "entries": self.entries(),
            "seen": self.seen(),
            "confusions": self.confusions(),
            "mistakes": self.mistakes,
            "measures": self._measures.rows(),
        }

    def entries(self) -> list[Row]:
        """Those with the most errors first."""
        rows = [
            {"entry": entry, "seen": entry in self._seen_entries, **_with_scores(counts)}
            for entry, counts in sorted(self._entries.items())
        ]
        return sorted(rows, key=lambda row: (-row["errors"], -row["gold"]))

    def seen(self) -> dict[str, Row]:
        """Words and MWEs, by whether training had them."""
        return {"seen": self._part(True), "unseen": self._part(False)}

    def confusions(self) -> dict[str, list[tuple[str, str, int]]]:
        """How often each gold value got each predicted one."""
        both = {"labels": self._labels, "tags": self._tags}
        return {name: [(*pair, n) for pair, n in sorted(c.items())] for name, c in both.items()}

    def _part(self, seen: bool) -> Row:
        entries = (c for e, c in self._entries.items() if (e in self._seen_entries) == seen)
        words = self._words[seen, True] + self._words[seen, False]
        accuracy = percent(self._words[seen, True], words)
        return {"words": words, "accuracy": accuracy, **_with_scores(sum(entries, Counter()))}

    def _entry(self, example: Example, span: Positions) -> str:
        forms = [example.forms[position] for position in span]
        lookup = self._headwords.lookup
        named = lookup(forms) or lookup(self._measures.lemmas(example, span))
        return min(named, default=" ".join(forms).lower())


def describe(sentence_key: int, example: Example, error: MweError, entry: str) -> Row:
    mwes = [mwe for mwe in (error.gold, error.predicted) if mwe]
    words = [position for mwe in mwes for position in mwe.positions]
    start, end, forms = min(words), max(words) + 1, example.forms
    return {
        "kind": error.kind,
        "entry": entry,
        "sentence_key": f"{sentence_key:x}",
        "gold": _side(forms, error.gold),
        "predicted": _side(forms, error.predicted),
        "left": " ".join(forms[max(0, start - CONTEXT_WORDS) : start]),
        "words": " ".join(forms[start:end]),
        "right": " ".join(forms[end : end + CONTEXT_WORDS]),
    }


def _outcomes(example: Example, errors: Sequence[MweError]) -> Iterator[tuple[Mwe, str]]:
    """Each count to raise, and the MWE under whose entry."""
    kinds = {error.gold: error.kind for error in errors}
    for mwe in set(example.mwes):
        outcome = kinds.get(mwe, "right")
        yield from ((mwe, "gold"), (mwe, outcome))
        if outcome in ("right", "category"):
            yield mwe, "found"
    wrong = {e.predicted: e.kind for e in errors if e.predicted and e.kind != "category"}
    for mwe, kind in wrong.items():
        yield mwe, "found"
        if kind == "false":
            yield mwe, "false"


def _side(forms: Sequence[str], mwe: Mwe | None) -> Row | None:
    if mwe is None:
        return None
    words = (("… " if p > before + 1 else "") + forms[p] for before, p in pairwise(mwe.positions))
    return {"words": " ".join([forms[mwe.positions[0]], *words]), **mwe._asdict()}


def _with_scores(counts: Counter[str]) -> Row:
    return with_scores(counts, hits=counts["right"] + counts["category"])


def with_scores(counts: Counter[str], *, hits: int) -> Row:
    return {
        **{name: counts[name] for name in COUNTS},
        "errors": sum(counts[kind] for kind in ERROR_KINDS),
        **rates(hits, counts["gold"], counts["found"]),
    }
