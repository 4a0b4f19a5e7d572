"""The measures of the PARSEME shared task, edition 1.1, for all MWEs and for each kind.

A kind is scored on the gold and the predicted MWEs that are of it. An MWE is *seen* if training had
one with the same lemmas, in any order, and *identical* if it had the same words, gaps included.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from annotation.treebank.lemmas import guess_lemma
from annotation.treebank.mwes import Mwe, Positions, is_contiguous
from annotation.treebank.sentence import EMPTY
from models_ml.taggers.metrics import count_spans, decided, span_rates
from models_ml.taggers.protocol import Example, Prediction

GROUPS = {
    "all": "All",
    "continuity": "Continuity",
    "length": "Length",
    "seen": "Seen in training, by lemmas",
    "variation": "Of those seen",
    "category": "Category",
}
COLUMNS = (
    *("group", "name"),
    *(
        unit + figure
        for unit in ("", "token_")
        for figure in ("gold", "found", "hits", "precision", "recall", "f1")
    ),
)
Row = dict[str, Any]
Kind = tuple[str, str]  # a key of GROUPS, and a name within it


class Measures:
    def __init__(self, train: Sequence[Example], language: str) -> None:
        self._language = language
        # Else a corpus's lemmas would be compared with guessed ones.
        self._given = any(example.lemmas for example in train)
        learnt = [(example, mwe.positions) for example in train for mwe in example.mwes]
        self._seen = {self._key(*pair) for pair in learnt}
        self._written = {_extent(*pair) for pair in learnt}
        self._counts: dict[Kind, Counter[str]] = defaultdict(Counter)

    def add(self, example: Example, prediction: Prediction) -> None:
        sides: dict[Kind, tuple[list[Mwe], list[Mwe]]] = defaultdict(lambda: ([], []))
        for side, mwes in enumerate((example.mwes, decided(example, prediction.mwes))):
            for mwe in mwes:
                for kind in self._kinds(example, mwe):
                    sides[kind][side].append(mwe)
        for kind, (gold, found) in sides.items():
            self._counts[kind].update(count_spans(gold, found))

    def rows(self) -> list[Row]:
        kinds = sorted(self._counts, key=lambda kind: (list(GROUPS).index(kind[0]), kind[1]))
        return [
            {"group": group, "name": name, **counts, **span_rates(counts)}
            for group, name in kinds
            for counts in [self._counts[group, name]]
        ]

    def lemmas(self, example: Example, span: Positions) -> list[str]:
        given = example.lemmas if self._given and example.lemmas else [EMPTY] * len(example.forms)
        return [
            guess_lemma(example.forms[p].lower(), self._language) if given[p] == EMPTY else given[p]
            for p in span
        ]

    def _key(self, example: Example, span: Positions) -> tuple[str, ...]:
        return tuple(sorted(lemma.lower() for lemma in self.lemmas(example, span)))

    def _kinds(self, example: Example, mwe: Mwe) -> list[Kind]:
        span = mwe.positions
        seen = self._key(example, span) in self._seen
        variation = "identical" if _extent(example, span) in self._written else "variant"
        return [
            ("all", "all"),
            ("continuity", "continuous" if is_contiguous(span) else "discontinuous"),
            ("length", "several words" if len(span) > 1 else "one word"),
            ("seen", "seen" if seen else "unseen"),
            *[("variation", variation)] * seen,
            ("category", mwe.category),
        ]


def grouped(rows: Sequence[Row]) -> list[tuple[str, list[Row]]]:
    """Under their groups' titles. A length that all the MWEs have would repeat the first row."""
    groups = {name: [row for row in rows if row["group"] == name] for name in GROUPS}
    return [(GROUPS[name], each) for name, each in groups.items() if len(each) > (name == "length")]


def as_text(rows: Sequence[Row]) -> str:
    figures = [unit + name for unit in ("", "token_") for name in ("precision", "recall", "f1")]
    width = max(len(row["name"]) for row in rows)
    lines = [
        f"{'MWE-based':>{width + 32}}{'Token-based':>24}",
        " " * width + "".join(f"{title:>8}" for title in ["Gold", *["P", "R", "F1"] * 2]),
    ]
    for row in (row for _, each in grouped(rows) for row in each):
        cells = ("–" if row[name] is None else f"{row[name]:.2f}" for name in figures)
        lines.append(f"{row['name']:<{width}}{row['gold']:>8,}" + "".join(f"{c:>8}" for c in cells))
    return "\n".join(lines)


def _extent(example: Example, span: Positions) -> tuple[str, ...]:
    return tuple(example.forms[span[0] : span[-1] + 1])
