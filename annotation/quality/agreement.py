"""The job that measures how far annotators agree."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import Any

from django.db.models.functions import Coalesce

from annotation.entities import agreement as on_entities
from annotation.models import How, Judgment, Layer, Occurrence, State
from annotation.morphology.agreement import by_category
from annotation.quality import coefficients, reports
from annotation.quality.coefficients import Item
from lexicon.models import Entry
from workbench.core.bulk import batches
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.running import Run
from workbench.core.models import Project
from workbench.core.schemes import UNSURE

# Agreement over time is measured on at most this many stretches, of at least this many items.
STRETCHES, SHORTEST_STRETCH = 20, 50


@dataclass
class Answered:
    entry: int
    answers: dict[str, str] = field(default_factory=dict)  # by user name
    accepted: dict[str, bool] = field(default_factory=dict)  # whether it was a suggestion
    last: int = 0  # the id of its latest answer
    adjudicated: bool = False


def independent_answers(project: Project) -> Iterator[Answered]:
    """Items that two or more have labelled, with each one's last word before any adjudication."""
    answered = Occurrence.objects.of(project).exclude(voters="").exclude(state=State.WAITING)
    targets = set(answered.values_list("sentence_key", "positions", "entry"))
    for batch in batches({target[0] for target in targets}):
        judgments = Judgment.objects.standing().filter(sentence_key__in=batch, layer=Layer.MWE)
        columns = ("sentence_key", "positions", Coalesce("entry__merged_into", "entry"))
        found: dict[tuple[Any, ...], Answered] = {}
        for row in judgments.values_list(*columns, "pk", "user__username", "value", "how"):
            if row[:3] in targets:
                _add(found.setdefault(row[:3], Answered(row[2])), *row[3:])
        yield from (item for item in found.values() if len(item.answers) > 1)


def _add(item: Answered, pk: int, name: str, value: str, how: str) -> None:
    item.adjudicated |= how == How.ADJUDICATION
    if item.adjudicated:
        return
    item.last = pk
    if value in ("", UNSURE):
        item.answers.pop(name, None)
    else:
        item.answers[name], item.accepted[name] = value, how == How.CONFIRMED


def measure(run: Run) -> Result:
    return reports.make(run, _report)


def _report(run: Run) -> dict[str, Any]:
    run.begin("Reading the answers")
    answered = sorted(independent_answers(run.project), key=lambda item: item.last)
    items = [item.answers for item in answered]
    accepted = [item.accepted[name] for item in answered for name in item.answers]
    confusions = Counter(
        tuple(sorted(pair))
        for item in items
        for pair in combinations(item.values(), 2)
        if pair[0] != pair[1]
    )
    run.begin("Measuring overall and by pair")
    return {
        "overall": _scores(items),
        "accepted_suggestions": sum(accepted) / len(accepted) if accepted else None,
        "confusions": [
            {"labels": pair, "count": count} for pair, count in confusions.most_common()
        ],
        "stretches": _stretches(items),
        "pairs": [
            {"annotators": pair, **_scores(shared)}
            for pair, shared in sorted(coefficients.by_pair(items).items())
        ],
        "entries": _entries(run, answered),
        "tags": by_category(run.project),
        "entities": on_entities.measure(run.project),
    }


def _scores(items: Sequence[Item]) -> dict[str, Any]:
    return {
        "items": len(items),
        "disagreements": sum(len(set(item.values())) > 1 for item in items),
        "mwe": coefficients.score(coefficients.mwe_or_literal(items)),
        "category": coefficients.score(coefficients.category(items)),
    }


def _stretches(items: Sequence[Item]) -> list[dict[str, Any]]:
    count = max(1, min(STRETCHES, len(items) // SHORTEST_STRETCH))
    ends = [len(items) * number // count for number in range(count + 1)]
    return [
        {
            "until": end,
            "mwe": coefficients.alpha(coefficients.mwe_or_literal(items[start:end])),
            "category": coefficients.alpha(coefficients.category(items[start:end])),
        }
        for start, end in pairwise(ends)
        if end
    ]


def _entries(run: Run, answered: Sequence[Answered]) -> list[dict[str, Any]]:
    by_entry = defaultdict(list)
    for item in answered:
        by_entry[item.entry].append(item.answers)
    run.begin("Measuring by entry", "entries")
    rows: list[dict[str, Any]] = []
    for batch in batches(by_entry):
        for pk, headword in list(Entry.objects.filter(pk__in=batch).values_list("pk", "headword")):
            run.progress(len(rows), len(by_entry))
            rows.append({"entry": pk, "headword": headword, **_scores(by_entry[pk])})
    return sorted(rows, key=lambda row: (-row["disagreements"], -row["items"], row["headword"]))
