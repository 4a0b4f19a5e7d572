"""Entries and readings made inside a project, by its annotators or from its corpora's gold."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from django.db import transaction

from lexicon.models import Entry, FormerReading, Reading
from lexicon.services.changes import mark_changed
from lexicon.sources.keys import match_key
from workbench.core.bulk import batches, short_transaction
from workbench.core.errors import UserError
from workbench.core.models import Project


def categories_of(project: Project, entry_ids: Iterable[int]) -> dict[int, list[str]]:
    """Each entry's choices of category. Readings that map to one category are one choice."""
    found: dict[int, dict[str, None]] = defaultdict(dict)
    for batch in batches(entry_ids):
        for entry, pos in (
            Reading.objects.of(project).filter(entry__in=batch).values_list("entry", "pos")
        ):
            found[entry][project.category(pos)] = None
    return defaultdict(
        lambda: [project.category("")], {e: list(names) for e, names in found.items()}
    )


def reserve_entries(
    project: Project, headwords: Mapping[str, str], *, source: str
) -> dict[str, int]:
    """An entry for each headword. New ones take the flexibility given with it.

    They show nowhere until `add_categories` gives them a category.
    """
    reserved = {}
    for batch in batches(headwords):
        entries = [
            Entry(
                lexicon_id=project.lexicon_id,
                headword=h,
                key=match_key(h),
                flexibility=headwords[h],
                shared=False,
                source=source[:255],
            )
            for h in batch
        ]
        with short_transaction():
            Entry.objects.bulk_create(entries, ignore_conflicts=True)
        stored = Entry.objects.filter(lexicon=project.lexicon_id, headword__in=batch)
        for headword, pk, target in stored.values_list("headword", "pk", "merged_into"):
            reserved[headword] = target or pk
    return reserved


@transaction.atomic
def add_categories(project: Project, wanted: Collection[tuple[int, str]]) -> None:
    """Give entries the categories that they lack, as readings of this project.

    One that an entry used to have comes back with its glosses.
    """
    known, glosses = set(), {}
    for batch in batches({entry for entry, _ in wanted}):
        readings = Reading.objects.of(project).filter(entry__in=batch)
        rows = readings.exclude(project=None, entry__shared=False).values_list("entry", "pos")
        known |= {(entry, name) for entry, pos in rows for name in (pos, project.category(pos))}
        for former in FormerReading.objects.filter(entry__in=batch).order_by("pk"):
            glosses[former.entry_id, project.category(former.pos)] = former.glosses
    new = [
        Reading(entry_id=entry, project=project, pos=pos, glosses=glosses.get((entry, pos), ""))
        for entry, pos in dict.fromkeys(wanted)
        if (entry, pos) not in known
    ]
    if new:
        Reading.objects.bulk_create(new, batch_size=500)
        mark_changed(project.lexicon_id, {reading.entry_id for reading in new})


@transaction.atomic
def add_reading(project: Project, entry: Entry, *, pos: str, gloss: str = "") -> str:
    """Add a reading in this project. Gives its category."""
    pos, gloss = pos.strip(), gloss.strip()
    same = Reading.objects.of(project).filter(entry=entry, pos=pos)
    if not (same.filter(glosses=gloss) if gloss else same).exists():
        Reading.objects.create(entry=entry, project=project, pos=pos, glosses=gloss)
        mark_changed(entry.lexicon_id, [entry.pk])
    return project.category(pos)


@transaction.atomic
def add_entry(
    project: Project,
    *,
    headword: str,
    pos: str,
    gloss: str = "",
    source: str,
    flexibility: str = "",
) -> Entry:
    """The project's entry for a headword, with this reading. It is made if need be."""
    headword = " ".join(headword.split())
    if not 0 < len(headword) <= 255:
        raise UserError("A headword must have 1 to 255 characters.")
    entry = (
        Entry.objects.of(project).filter(key=match_key(headword)).order_by("status", "pk").first()
    )
    entry = entry or Entry.objects.get(
        pk=reserve_entries(project, {headword: flexibility}, source=source)[headword]
    )
    if entry.status == Entry.Status.REJECTED:
        raise UserError(f"“{entry}” was rejected. A curator can accept it again in the admin.")
    if entry.status == Entry.Status.CANDIDATE:
        entry.status = Entry.Status.ACCEPTED
        entry.save(update_fields=["status"])
        mark_changed(entry.lexicon_id, [entry.pk])
    add_reading(project, entry, pos=pos, gloss=gloss)
    return entry
