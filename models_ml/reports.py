"""The pictures and tables of the model pages. Each picture's table downloads as CSV."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from models_ml import bundle_reports
from models_ml.models import Evaluation, ModelVersion
from models_ml.services.analysis import COUNTS, Row
from models_ml.taggers import parseme
from models_ml.taggers.metrics import ENTITY_ERROR_KINDS, ERROR_KINDS
from workbench.core.charts import LineChart, Point

Table = list[Sequence[Any]]

MEASURES = {
    "accuracy": "Tag accuracy",
    "mwe_f1": "MWE F1",
    "mwe_precision": "MWE precision",
    "mwe_recall": "MWE recall",
    "mwe_labelled_f1": "MWE F1 with categories",
    "mwe_token_f1": "Token-based MWE F1",
    "entity_f1": "Entity F1",
    "entity_precision": "Entity precision",
    "entity_recall": "Entity recall",
}
ENTRY_COLUMNS = (*COUNTS, "precision", "recall", "f1")
SHADES = 4


def curves(*versions: ModelVersion) -> dict[str, LineChart]:
    """A chart for each figure that training reported, with a line for each version."""
    series: dict[str, dict[str, list[Point]]] = defaultdict(
        lambda: {f"Version {version.number}": [] for version in versions}
    )
    for version in versions:
        for number, figures in enumerate(version.curve, 1):
            for name in (name for name in figures if name != "epoch"):
                point = figures.get("epoch", number), figures[name]
                series[name][f"Version {version.number}"].append(point)
    titles = {name: f"{title} on dev" for name, title in MEASURES.items()}
    return {
        name: LineChart(series[name], "epoch", titles.get(name, name.capitalize()))
        for name in sorted(series, reverse=True)
    }


def growth(versions: Iterable[ModelVersion]) -> LineChart | None:
    """How each tagger has improved as labels came in. Of versions with as many, the latest."""
    points: dict[str, dict[float, float]] = defaultdict(dict)
    for version in versions:
        scores, counts = version.dev_scores or {}, version.counts
        if scores.get("mwe_gold") or scores.get("entity_gold"):
            labels = counts.get("entities", counts["mwes"]) + counts["literals"]
            line = points[f"{version.tagger} ({version.language})"]
            line.setdefault(labels, scores["entity_f1" if version.tags_entities else "mwe_f1"])
    if not any(len(line) > 1 for line in points.values()):
        return None
    series = {name: sorted(line.items()) for name, line in points.items()}
    return LineChart(series, "labels trained on", "F1 on dev")


class Segment(NamedTuple):
    outcome: str
    title: str
    start: float
    width: float


def outcomes(version: ModelVersion) -> dict[str, str]:
    return {"right": "Right", **(ENTITY_ERROR_KINDS if version.tags_entities else ERROR_KINDS)}


def bars(rows: Sequence[Row], titles: Mapping[str, str]) -> list[Row]:
    """Give each row a `bar` of its outcomes. The longest is 100 wide."""
    longest = max((sum(row[name] for name in titles) for row in rows), default=0)
    return [row | {"bar": _bar(row, titles, 100 / (longest or 1))} for row in rows]


def _bar(row: Row, titles: Mapping[str, str], scale: float) -> list[Segment]:
    segments, start = [], 0.0
    for name, title in titles.items():
        if width := round(row[name] * scale, 2):
            segments.append(Segment(name, f"{title}: {row[name]:,}", round(start, 2), width))
            start += width
    return segments


class Cell(NamedTuple):
    column: str
    size: int
    shade: str


@dataclass
class Matrix:
    """Gold values down, predicted ones across."""

    pairs: Sequence[tuple[str, str, int]]
    largest: int | None = None  # keeps the values that are most confused

    @property
    def values(self) -> list[str]:
        confused: Counter[str] = Counter()
        for gold, predicted, count in self.pairs:
            for value in (gold, predicted):
                confused[value] += count * (gold != predicted)
        return sorted(value for value, _ in confused.most_common(self.largest))

    @property
    def left_out(self) -> int:
        return len(Matrix(self.pairs).values) - len(self.values)

    @property
    def rows(self) -> list[tuple[str, list[Cell]]]:
        counts = {(gold, predicted): count for gold, predicted, count in self.pairs}
        worst = max((count for gold, other, count in self.pairs if gold != other), default=1)

        def cell(gold: str, predicted: str) -> Cell:
            count = counts.get((gold, predicted), 0)
            level = 1 + int((SHADES - 0.001) * (count / worst) ** 0.5)
            shade = "" if not count else "agreed" if gold == predicted else f"heat-{level}"
            return Cell(predicted, count, shade)

        values = self.values
        return [(gold, [cell(gold, predicted) for predicted in values]) for gold in values]

    def table(self) -> Table:
        rows = [(gold, *(cell.size for cell in cells)) for gold, cells in self.rows]
        return [("gold \\ predicted", *self.values), *rows]


def mistake_counts(evaluation: Evaluation) -> dict[str, int]:
    return {kind: sum(part[kind] for part in evaluation.seen.values()) for kind in ERROR_KINDS}


def seen_rows(evaluation: Evaluation) -> list[Row]:
    return [{"part": part, **evaluation.seen[part]} for part in ("seen", "unseen")]


def category_matrices(evaluation: Evaluation, largest: int | None = None) -> dict[str, Matrix]:
    """For a tagger of bundles, by the name of the matrix's table."""
    found = bundle_reports.confusions(evaluation.confusions["tags"], evaluation.version.pos_column)
    return {f"confusions-{n}": Matrix(pairs, largest) for n, pairs in enumerate(found.values(), 1)}


def _bundle_tables(evaluation: Evaluation) -> dict[str, Table]:
    pairs = evaluation.confusions["tags"]
    categories = bundle_reports.categories(pairs, evaluation.version.pos_column)
    return {
        "categories": table_of(categories, ("category", "errors", "accuracy")),
        "errors": table_of(bundle_reports.commonest_errors(pairs), ("gold", "predicted", "words")),
        "seen": table_of(seen_rows(evaluation), ("part", "words", "accuracy")),
        **{name: matrix.table() for name, matrix in category_matrices(evaluation).items()},
    }


def tables(evaluation: Evaluation) -> dict[str, Table]:
    if evaluation.version.tags_bundles:
        return _bundle_tables(evaluation)
    if evaluation.version.tags_entities:
        return {
            "types": table_of(
                (row | {"type": row["entry"]} for row in evaluation.entries),
                ("type", *ENTRY_COLUMNS),
            ),
            "seen": table_of(seen_rows(evaluation), ("part", *ENTRY_COLUMNS)),
            "labels": Matrix(evaluation.confusions["labels"]).table(),
        }
    return {
        "measures": table_of(evaluation.measures, parseme.COLUMNS),
        "entries": table_of(evaluation.entries, ("entry", "seen", *ENTRY_COLUMNS)),
        "seen": table_of(seen_rows(evaluation), ("part", "words", "accuracy", *ENTRY_COLUMNS)),
        **{name: Matrix(pairs).table() for name, pairs in evaluation.confusions.items()},
    }


def mistake_table(mistakes: Iterable[Row]) -> Table:
    def named(mwe: Row | None) -> str:
        return f"{mwe['words']} ({mwe['category']})" if mwe else ""

    rows = (m | {"gold": named(m["gold"]), "predicted": named(m["predicted"])} for m in mistakes)
    return table_of(rows, ("kind", "entry", "left", "words", "right", "gold", "predicted"))


def table_of(rows: Iterable[Row], columns: Sequence[str]) -> Table:
    return [columns, *([row[name] for name in columns] for row in rows)]


def differences(first: Evaluation | None, second: Evaluation | None) -> dict[str, list[Row]]:
    """Scores, errors and changed entries side by side. Empty unless both are on the same gold."""
    if not (first and second and first.gold_digest == second.gold_digest):
        return {}
    if first.version.tags_bundles:
        return _bundle_differences(first, second)
    scores = [
        _pair(title, first.scores[key], second.scores[key])
        for key, title in MEASURES.items()
        if key in first.scores and key in second.scores
    ]
    before, after = mistake_counts(first), mistake_counts(second)
    titles = outcomes(first.version)
    errors = [_pair(titles[kind], before[kind], after[kind]) for kind in ERROR_KINDS]
    before, after = (Counter({r["entry"]: r["errors"] for r in e.entries}) for e in (first, second))
    entries = [_pair(entry, before[entry], after[entry]) for entry in sorted(before | after)]
    changed = sorted((row for row in entries if row["change"]), key=lambda r: -abs(r["change"]))
    return {"scores": _scaled(scores, 100), "errors": _scaled(errors), "entries": _scaled(changed)}


def _bundle_differences(first: Evaluation, second: Evaluation) -> dict[str, list[Row]]:
    column = first.version.pos_column
    rows = (bundle_reports.categories(e.confusions["tags"], column) for e in (first, second))
    before, after = (Counter({row["category"]: row["errors"] for row in each}) for each in rows)
    scores = [_pair("All tags right", first.scores["accuracy"], second.scores["accuracy"])]
    errors = [_pair(name, before[name], after[name]) for name in before | after]
    return {"scores": _scaled(scores, 100), "errors": _scaled(errors), "entries": []}


def _scaled(rows: list[Row], least: int = 1) -> list[Row]:
    scale = max(least, 0, *(row[side] for row in rows for side in ("first", "second")))
    return [row | {"scale": scale} for row in rows]


def _pair(name: str, first: float, second: float) -> Row:
    return {"name": name, "first": first, "second": second, "change": round(second - first, 2)}
