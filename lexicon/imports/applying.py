"""Merging a published import's statements into the entries that existed before it."""

from collections import defaultdict

from lexicon.curation.editing import lock
from lexicon.imports.outcomes import Outcome, outcomes, wording_of
from lexicon.models import Conflict, Entry, Reading, Statement
from lexicon.services.changes import mark_changed
from lexicon.sources.merging import Wording
from workbench.core import bulk
from workbench.core.inputs import Progress, ignore_progress

STEP = 100
ENTRY_FIELDS = [
    "variants",
    "literal_use",
    "flexibility",
    "shared",
    "source",
    "url",
    "source_revision",
]


def apply_all(lexicon_id: int, progress: Progress = ignore_progress) -> int:
    """Finish what published imports have left to do. Any process may, at any time."""
    due = Statement.objects.due().filter(batch__lexicon=lexicon_id)
    done, total = 0, due.count()
    while due.exists():
        progress(done, total)
        with bulk.short_transaction():
            done += apply_some(lexicon_id)
    return done


def apply_some(lexicon_id: int) -> int:
    """One transaction's share. Entries are read under its lock, so no curator's edit is missed."""
    lock(lexicon_id)
    due = Statement.objects.due().filter(batch__lexicon=lexicon_id)
    ids = list(due.order_by("batch", "entry").values_list("entry", flat=True)[:STEP])
    updates = defaultdict(list)
    for statement in due.filter(entry__in=ids):
        updates[statement.entry_id].append(statement)
    found = outcomes(updates)
    if changed := [each for each in found if each.changes or each.is_new]:
        _write_entries(changed)
        _write_readings(changed)
        mark_changed(lexicon_id, [each.entry.pk for each in changed])
    _write_conflicts(found)
    Statement.objects.filter(pk__in=[old.pk for each in found for old in each.outdated]).delete()
    merged = Statement.objects.filter(pk__in=[new.pk for each in found for new in each.news])
    merged.update(pending=False, source="", url="", source_revision=None)
    return sum(map(len, updates.values()))


def _write_entries(changed: list[Outcome]) -> None:
    for outcome in changed:
        entry = outcome.entry
        entry.variants, entry.literal_use, _, entry.flexibility = outcome.merge.content
        for new in (each for each in outcome.news if not each.gone):
            # A page to cite is better than a file's name, and the first page is kept.
            if not entry.shared or new.source == entry.source or (new.url and not entry.url):
                entry.source, entry.url = new.source[:255], new.url
                entry.source_revision, entry.shared = new.source_revision, True
    bulk.update(Entry, ENTRY_FIELDS, [outcome.entry for outcome in changed])


def _write_readings(changed: list[Outcome]) -> None:
    new, reworded, removed = [], [], []
    for outcome in changed:
        entry, readings, wanted = outcome.entry, outcome.readings, outcome.merge.content.readings
        removed += [reading.pk for pos, reading in readings.items() if pos not in wanted]
        for pos, wording in wanted.items():
            if pos not in readings:
                new.append(Reading(entry=entry, pos=pos, **wording._asdict()))
            elif wording != wording_of(readings[pos]):
                reworded.append(Reading(pk=readings[pos].pk, **wording._asdict()))
    Reading.objects.bulk_create(new)
    bulk.update(Reading, Wording._fields, reworded)
    if removed:
        Reading.objects.filter(pk__in=removed).retire()


def _write_conflicts(found: list[Outcome]) -> None:
    touched = {each.entry.pk: each.merge.touched for each in found}
    waiting = Conflict.objects.filter(entry__in=list(touched))
    outdated = [each.pk for each in waiting if (each.pos, each.part) in touched[each.entry_id]]
    Conflict.objects.filter(pk__in=outdated).delete()
    Conflict.objects.bulk_create(
        Conflict(entry=each.entry, **clash._asdict())
        for each in found
        for clash in each.merge.conflicts
    )
