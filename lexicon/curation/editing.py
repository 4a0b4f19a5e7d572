"""Adding, editing and merging entries. Nothing here deletes one: a curator rejects it instead."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db import transaction

from lexicon.curation.access import Curator
from lexicon.curation.steps import (
    READING,
    VARIANT,
    WORDING,
    Snapshot,
    Step,
    snapshots,
    take,
)
from lexicon.models import Entry, Lexicon
from lexicon.models.history import Change
from lexicon.sources.categories import category
from lexicon.sources.flexibility import freest
from lexicon.sources.keys import match_key
from workbench.core.errors import UserError

MOST_MERGED = 100
EDITABLE = ("headword", "status", "flexibility", "literal_use", "guideline")


class Conflict(UserError):
    """Someone else has changed what an edit changes."""

    def __init__(self, steps: Sequence[Step]) -> None:
        self.steps = steps
        names = ", ".join(dict.fromkeys(step.field.replace("_", " ") for step in steps))
        super().__init__(f"Someone else changed this entry’s {names} first. Nothing was saved.")


def lock(lexicon_id: int) -> None:
    """Make the lexicon's other writers wait until the transaction ends."""
    Lexicon.objects.select_for_update(no_key=True).get(pk=lexicon_id)


def begin(curator: Curator, kind: str, reverts: Change | None = None) -> Change:
    lock(curator.lexicon.pk)
    return Change.objects.create(
        lexicon=curator.lexicon, user=curator.user, kind=kind, reverts=reverts
    )


def finish(change: Change) -> Change | None:
    """The change with its counts, or None if it changed nothing."""
    change.refresh_from_db()
    if change.entry_count:
        return change
    change.delete()
    return None


@transaction.atomic
def add(curator: Curator, *, headword: str, **wanted: Any) -> Entry:
    """Add a shared entry. Its history starts from "rejected", which is where a revert leaves it."""
    change, headword = begin(curator, Change.Kind.ADD), _spelling(headword)
    if curator.entries().filter(headword=headword).exists():
        raise UserError(f"The lexicon already has “{headword}”.")
    # Another project may have it as its own.
    entry, _ = Entry.objects.get_or_create(
        lexicon=curator.lexicon,
        headword=headword,
        defaults={"status": Entry.Status.REJECTED, "source": "curator"},
    )
    if entry.batch and entry.batch.revision is None:
        raise UserError(f"An import is adding “{headword}” just now.")
    seen = curator.snapshot(entry.pk) | {"shared": True, "readings": [], "variants": []}
    wanted = {"status": Entry.Status.ACCEPTED} | wanted
    take(change, [Step(entry.pk, "shared", False, True), *_edit_steps(seen, wanted)])
    finish(change)
    return entry


@transaction.atomic
def edit(curator: Curator, seen: Snapshot, **wanted: Any) -> Change | None:
    """Change what differs from `seen`, the entry as it was when the curator opened it."""
    change = begin(curator, Change.Kind.EDIT)
    entry = Entry.objects.get(pk=seen["id"])
    if entry.merged_into:
        raise UserError(f"“{entry}” was merged into “{entry.merged_into}”. Edit that one.")
    if conflicts := take(change, list(_edit_steps(seen, wanted))):
        raise Conflict(conflicts)
    if not curator.entries().filter(pk=entry.pk).exists():
        raise UserError("A project’s own entry needs a reading. Reject the entry instead.")
    return finish(change)


def _edit_steps(seen: Snapshot, wanted: dict[str, Any]) -> Iterator[Step]:
    pk = seen["id"]
    wanted = {name: _tidy(value) for name, value in wanted.items()}
    if "headword" in wanted:
        wanted["headword"] = _spelling(wanted["headword"])
    for name in EDITABLE:
        if wanted.get(name, seen[name]) != seen[name]:
            yield Step(pk, name, seen[name], wanted[name])
    if "variants" in wanted:
        old = seen["variants"]
        new = [v if v in old else _spelling(v) for v in wanted["variants"] if v.strip()]
        yield from (Step(pk, VARIANT, variant, None) for variant in old if variant not in new)
        yield from (Step(pk, VARIANT, None, variant) for variant in new if variant not in old)
    if "readings" in wanted:
        yield from _reading_steps(seen, wanted["readings"])


def _reading_steps(seen: Snapshot, wanted: Sequence[Snapshot]) -> Iterator[Step]:
    stored = {reading["id"]: reading for reading in seen["readings"]}
    owner = None if seen["shared"] else next((r["project"] for r in stored.values()), None)
    blank: Snapshot = {"id": None, "pos": "", "project": owner} | dict.fromkeys(WORDING, "")
    for typed in wanted:
        old = stored.pop(typed.get("id"), None)
        new = (old or blank) | {k: _tidy(v) for k, v in typed.items() if k != "id"}
        # A project's own readings may bear its scheme's names, such as ADV.
        if not new["project"] and new["pos"] != (old or blank)["pos"]:
            new["pos"] = category(new["pos"])
        if new != old:
            yield Step(seen["id"], READING, old, new)
    yield from (Step(seen["id"], READING, old, None) for old in stored.values())


def _tidy(value: Any) -> Any:
    return value.replace("\r\n", "\n").strip() if isinstance(value, str) else value


def _spelling(text: str) -> str:
    text = " ".join(text.split())
    if not match_key(text) or len(text) > 255:
        raise UserError("A headword or a variant must have 1 to 255 characters.")
    return text


@transaction.atomic
def merge(curator: Curator, ids: Sequence[int], *, survivor: int) -> Change:
    """The others become aliases of the survivor, which gains their spellings and readings."""
    change, chosen = begin(curator, Change.Kind.MERGE), {*ids, survivor}
    check_mergeable(len(chosen))
    if curator.entries().filter(pk__in=chosen, merged_into=None).count() < len(chosen):
        raise UserError("One of these entries is not in the lexicon, or is already merged.")
    others = snapshots(chosen)
    kept = others.pop(survivor)
    aliases = Entry.objects.filter(merged_into__in=others).values_list("pk", "merged_into")
    steps = [Step(pk, "merged_into", None, survivor) for pk in others]
    steps += [Step(pk, "merged_into", old, survivor) for pk, old in aliases]
    take(change, [*steps, *_gains(kept, list(others.values()))])
    change.refresh_from_db()
    return change


def check_mergeable(count: int) -> None:
    if not 2 <= count <= MOST_MERGED:
        raise UserError(f"Select from 2 to {MOST_MERGED} entries to merge.")


def _gains(kept: Snapshot, others: list[Snapshot]) -> Iterator[Step]:
    pk, everyone = kept["id"], [kept, *others]
    # The survivor must show wherever any of them did, or their labels would drop out of sight.
    combined = {
        "status": min((entry["status"] for entry in everyone), key=Entry.Status.values.index),
        "shared": any(entry["shared"] for entry in everyone),
        "flexibility": kept["flexibility"] or freest(entry["flexibility"] for entry in others),
        "literal_use": any(entry["literal_use"] for entry in everyone),
        "guideline": _joined(*(entry["guideline"] for entry in everyone)),
    }
    yield from (Step(pk, name, kept[name], value) for name, value in combined.items())
    for other in others:
        spellings = [s for s in (other["headword"], *other["variants"]) if s != kept["headword"]]
        yield from (Step(pk, VARIANT, None, spelling) for spelling in spellings)
    yield from absorbing(kept, [reading for other in others for reading in other["readings"]])


def absorbing(entry: Snapshot, readings: Sequence[Snapshot]) -> Iterator[Step]:
    """Give an entry these readings. One of a category that it has adds its lines to that one."""
    held = {(reading["pos"], reading["project"]): reading for reading in entry["readings"]}
    wanted = dict(held)
    for reading in readings:
        slot = reading["pos"], reading["project"]
        base = wanted.setdefault(slot, reading | {"id": None})
        wanted[slot] = base | {part: _joined(base[part], reading[part]) for part in WORDING}
    for slot, reading in wanted.items():
        if reading != held.get(slot):
            yield Step(entry["id"], READING, held.get(slot), reading)


def _joined(*texts: str) -> str:
    return "\n".join(dict.fromkeys(line for text in texts for line in text.splitlines()))
