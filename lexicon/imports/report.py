"""What an import does or would do, in counts and samples."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from lexicon.imports.outcomes import Outcome, outcomes
from lexicon.imports.planning import Plan
from lexicon.models import Conflict
from lexicon.sources.harvest import Harvest
from lexicon.sources.merging import Content, Wording, combined
from workbench.core.bulk import batches
from workbench.core.inputs import Progress
from workbench.core.jobs.kinds import Result

SAMPLES = 20
SAMPLE_CHARACTERS = 300


def report(harvest: Harvest, plan: Plan, progress: Progress) -> Result:
    counts = {"new": len(plan.new), "changed": 0, "gone": 0, "conflicts": 0}
    samples: dict[str, list[Any]] = {name: [] for name in counts}
    for headword, records in islice(plan.new.items(), SAMPLES):
        content = combined([Content.of(record) for record in records.values()])
        samples["new"].append(_sample(headword, [], _lines(content)))
    for number, batch in enumerate(batches(plan.updates.items(), 200)):
        progress(number * 200, len(plan.updates))
        for name, sample in (row for each in outcomes(dict(batch)) for row in _rows(each)):
            counts[name] += 1
            if len(samples[name]) < SAMPLES:
                samples[name].append(sample)
    return {
        "pages": harvest.pages,
        "entries": len(harvest.entries),
        "readings": sum(len(entry.readings) for entry in harvest.entries),
        **counts,
        "samples": samples,
        "layouts": harvest.layouts,
        "notes": harvest.notes,
    }


def as_lines(result: Result) -> Iterator[str]:
    """The report for a terminal."""
    yield from (*result["layouts"], *result["notes"])
    for name, samples in result["samples"].items():
        if samples:
            yield f"{name.capitalize()} ({len(samples)} of {result[name]:,}):"
        for sample in samples:
            yield f"  {sample['headword']}"
            yield from (f"    - {line}" for line in sample["before"])
            yield from (f"    + {line}" for line in sample["after"])


def _rows(outcome: Outcome) -> list[tuple[str, dict[str, Any]]]:
    headword, rows = outcome.entry.headword, []
    before, after = _lines(outcome.ours), _lines(outcome.merge.content)
    if outcome.gone:
        rows.append(("gone", _sample(headword, before, [])))
    elif outcome.is_new:
        rows.append(("new", _sample(headword, [], after)))
    elif outcome.changes:
        rows.append(("changed", _sample(headword, before, after)))
    for pos, part, _, theirs in outcome.merge.conflicts:
        if part != Conflict.Part.ENTRY:
            wording = outcome.ours.readings.get(pos, Wording())
            mine = getattr(wording, part, wording.glosses)
            rows.append(("conflicts", _sample(headword, mine.splitlines(), theirs.splitlines())))
    return rows


def _lines(content: Content) -> list[str]:
    lines = []
    for pos, (glosses, labels, examples) in content.readings.items():
        name = pos or "no category"
        lines += [f"{name}: {gloss}" for gloss in glosses.splitlines()] or [name]
        lines += [f"{name}, label: {label}" for label in labels.splitlines()]
        lines += [f"{name}, example: {example}" for example in examples.splitlines()]
    lines += [f"variant: {form}" for form in content.variants.splitlines()]
    return lines + ["often literal"] * content.literal_use + content.flexibility.split()


def _sample(headword: str, before: list[str], after: list[str]) -> dict[str, Any]:
    def only(lines: list[str], others: set[str]) -> list[str]:
        return [line[:SAMPLE_CHARACTERS] for line in lines if line not in others][:6]

    return {"headword": headword, "before": only(before, {*after}), "after": only(after, {*before})}
