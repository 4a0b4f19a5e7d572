"""How a change reaches the entries: as steps, each from an old value to a new one.

A step is taken only where its old value still stands. That one rule keeps two curators from
overwriting each other, and makes reverting a matter of taking the same steps backwards.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db import IntegrityError
from django.db.models import F, Model

from lexicon.models import Entry, Reading
from lexicon.models.history import Change, Difference
from lexicon.services.changes import mark_changed
from lexicon.sources.keys import match_key
from workbench.core import bulk
from workbench.core.errors import UserError

FIELDS = ("headword", "status", "flexibility", "literal_use", "guideline", "shared", "merged_into")
WORDING = ("glosses", "labels", "examples")
READING_FIELDS = ("pos", *WORDING, "project")
VARIANT, READING = "variant", "reading"

# An entry as plain data: FIELDS, and lists under "variants" and "readings".
Snapshot = dict[str, Any]


class Step(NamedTuple):
    """A variant or a reading is added from None, and removed to None."""

    entry: int
    field: str
    old: Any
    new: Any

    @property
    def project(self) -> int | None:
        return (self.old or self.new)["project"] if self.field == READING else None


def snapshots(ids: Collection[int], *, readings: bool = True) -> dict[int, Snapshot]:
    rows = Entry.objects.filter(pk__in=ids).order_by("pk").values("id", "variants", *FIELDS)
    found: dict[int, Snapshot] = {
        row["id"]: {**row, "variants": row["variants"].splitlines(), "readings": []} for row in rows
    }
    if readings:
        for row in Reading.objects.filter(entry__in=ids).values("entry", "id", *READING_FIELDS):
            found[row["entry"]]["readings"].append({k: v for k, v in row.items() if k != "entry"})
    return found


def _content(reading: Snapshot | None) -> tuple[Any, ...] | None:
    """What identifies a reading. Its id does not: an import may write it anew."""
    return tuple(reading[name] for name in READING_FIELDS) if reading else None


def take(change: Change, steps: Sequence[Step]) -> list[Step]:
    """Take and record the steps. Gives those left out because their old value is gone."""
    ids = {step.entry for step in steps}
    before = snapshots(ids, readings=any(step.field == READING for step in steps))
    after = {pk: dict(snapshot) for pk, snapshot in before.items()}
    taken, conflicts = [], []
    for step in steps:
        update = _update_for(after[step.entry], step)
        if update is None:
            conflicts.append(step)
        elif update:
            after[step.entry] |= update
            taken.append(step)
    if taken:
        _save_entries(before, after)
        _save_readings(before, after)
        record(change, taken)
    return conflicts


def _update_for(entry: Snapshot, step: Step) -> Snapshot | None:
    """Empty if the entry is already as the step would leave it, and None in a conflict."""
    if step.field == READING:
        return _reading_update(entry["readings"], step)
    if step.field == VARIANT:
        variants = [variant for variant in entry["variants"] if variant != step.old]
        variants += [step.new] if step.new and step.new not in variants else []
        return {} if variants == entry["variants"] else {"variants": variants}
    if entry[step.field] == step.new:
        return {}
    return {step.field: step.new} if entry[step.field] == step.old else None


def _reading_update(readings: list[Snapshot], step: Step) -> Snapshot | None:
    held = {_content(reading): reading for reading in readings}
    ids = {reading.get("id") for reading in readings}
    old = held.get(_content(step.old))
    if old:
        others = [reading for reading in readings if reading is not old]
        return {"readings": [*others, step.new | {"id": old.get("id")}] if step.new else others}
    if _content(step.new) in held:
        return {}
    if step.old:
        return None if step.new or step.old.get("id") in ids else {}
    # A reading that comes back takes its old id, and so its old key on the review screen.
    return {"readings": [*readings, step.new | ({"id": None} if step.new["id"] in ids else {})]}


def _save_entries(before: dict[int, Snapshot], after: dict[int, Snapshot]) -> None:
    updates = {}
    for pk, entry in after.items():
        updates[pk] = update = {
            name: entry[name] for name in FIELDS if entry[name] != before[pk][name]
        }
        if entry["variants"] != before[pk]["variants"]:
            update["variants"] = "\n".join(entry["variants"])
        if "headword" in update:
            update["key"] = match_key(update["headword"])
    try:
        _update_alike(Entry, updates)
    except IntegrityError:
        taken = next(update["headword"] for update in updates.values() if "headword" in update)
        raise UserError(f"The lexicon already has “{taken}”. Merge the two instead.") from None


def _save_readings(before: dict[int, Snapshot], after: dict[int, Snapshot]) -> None:
    stored = {r["id"]: r for entry in before.values() for r in entry["readings"]}
    updates, new = {}, []
    for pk, entry in after.items():
        for reading in entry["readings"]:
            if old := stored.pop(reading["id"], None):
                updates[old["id"]] = {k: v for k, v in reading.items() if v != old[k]}
            else:
                values = {k: v for k, v in reading.items() if k != "project"}
                new.append(Reading(entry_id=pk, project_id=reading["project"], **values))
    if stored:
        Reading.objects.filter(pk__in=stored).retire()
    _update_alike(Reading, updates)
    Reading.objects.bulk_create(new)


def _update_alike(model: type[Model], updates: dict[int, dict[str, Any]]) -> None:
    alike = defaultdict(list)
    for pk, update in updates.items():
        if update:
            alike[tuple(update.items())].append(pk)
    for values, ids in alike.items():
        model._base_manager.filter(pk__in=ids).update(**dict(values))


def record(change: Change, steps: Sequence[Step]) -> None:
    columns = ("change_id", "entry_id", "project_id", "field", "old", "new")
    rows = (
        (change.pk, s.entry, s.project, s.field, json.dumps(s.old), json.dumps(s.new))
        for s in steps
    )
    bulk.insert(Difference, columns, rows)
    ids = {step.entry for step in steps}
    Change.objects.filter(pk=change.pk).update(entry_count=F("entry_count") + len(ids))
    mark_changed(change.lexicon_id, ids)
