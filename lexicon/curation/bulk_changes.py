"""Setting a status or a flexibility, promoting and reverting, for any number of entries."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import F, Q, QuerySet

from lexicon.curation.access import Curator
from lexicon.curation.editing import absorbing, begin, finish, lock
from lexicon.curation.steps import READING, Snapshot, Step, snapshots, take
from lexicon.models import Entry
from lexicon.models.history import Change, Difference
from lexicon.sources.flexibility import FLEXIBILITIES
from workbench.core import bulk
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run
from workbench.core.models import Project

# More entries than this are changed by a job, this many at a time, so that annotators do not wait.
AT_ONCE = 2_000
# The changes that give one field one value.
SETTINGS: dict[str, tuple[str, str]] = {
    Change.Kind.ACCEPT: ("status", "accepted"),
    Change.Kind.REJECT: ("status", "rejected"),
    Change.Kind.DEFAULT: ("flexibility", ""),
    **{Change.Kind(name): ("flexibility", name) for name in FLEXIBILITIES},
}


def act(curator: Curator, kind: str, entries: QuerySet[Entry]) -> Change | None:
    """Make a change of this kind to those of the curator's entries that need it."""
    entries = entries.filter(merged_into=None)
    if kind == Change.Kind.PROMOTE:
        entries = entries.filter(pk__in=curator.own_readings().values("entry"))
    else:
        entries = entries.exclude(Q(SETTINGS[kind]))
    ids = sorted(entries.order_by().values_list("pk", flat=True))
    with transaction.atomic():
        return _carry_out(curator, begin(curator, kind), ids)


@transaction.atomic
def revert(curator: Curator, reverted: Change, *, entry: int | None = None) -> Change:
    """Take a change back, or its part in one entry. What has been changed since then stands."""
    if reverted.job and not reverted.job.is_finished:
        raise UserError("This change is still being made. Revert it when it is done.")
    change = begin(curator, Change.Kind.REVERT, reverted)
    differences = reverted.differences.all()
    if is_merge := differences.filter(field="merged_into").exists():
        # A merge is taken back whole, with the readings that it copied for other projects.
        differences = differences.filter(project=None)
    elif entry:
        differences = differences.filter(entry=entry)
    if (curator.differences() & differences).count() < differences.count():
        raise UserError("This change touches a project that you do not curate.")
    ids = sorted(differences.values_list("entry", flat=True).distinct())
    if is_merge:
        _unmerge(change, ids)
    made = finish(change) if is_merge else _carry_out(curator, change, ids)
    if made is None:
        raise UserError("There is nothing to revert: it has been reverted or changed since.")
    return made


def _unmerge(change: Change, ids: list[int]) -> None:
    conflicts = take(change, list(_backwards(change, ids)))
    chained = Entry.objects.filter(merged_into__in=ids, merged_into__merged_into__isnull=False)
    chained |= Entry.objects.filter(pk__in=ids, merged_into__merged_into__isnull=False)
    if chained.exists() or any(step.field == "merged_into" for step in conflicts):
        raise UserError("These entries have been merged again since. Revert that merge first.")
    _count_kept(change, conflicts)


def _carry_out(curator: Curator, change: Change, ids: list[int]) -> Change | None:
    if len(ids) <= AT_ONCE:
        _change_batch(change, ids, curator.projects)
        return finish(change)
    sets_flexibility = SETTINGS.get(change.kind, ("",))[0] == "flexibility"
    verb = "Set the flexibility of" if sets_flexibility else change.kind.capitalize()
    change.job = enqueue(
        "curate",
        title=f"{verb} {len(ids):,} entries",
        project=None,
        user=curator.user,
        change_id=change.pk,
        ids=ids,
        project_ids=[project.pk for project in curator.projects],
    )
    change.save(update_fields=["job"])
    return change


def carry_out(run: Run, change_id: int, ids: list[int], project_ids: list[int]) -> Result:
    """The job. A second attempt finds the first one's steps already taken, and goes on."""
    change = Change.objects.get(pk=change_id)
    projects = list(Project.objects.filter(pk__in=project_ids))
    Change.objects.filter(pk=change_id).update(kept_count=0)
    run.begin("Changing entries", "entries")
    for number, batch in enumerate(bulk.batches(ids, AT_ONCE)):
        run.progress(number * AT_ONCE, len(ids))
        with bulk.short_transaction():
            lock(change.lexicon_id)
            _change_batch(change, batch, projects)
    change.refresh_from_db()
    return {"entries": change.entry_count}


def _change_batch(change: Change, ids: list[int], projects: list[Project]) -> None:
    if change.kind == Change.Kind.REVERT:
        steps = list(_backwards(change, ids))
    elif change.kind == Change.Kind.PROMOTE:
        owners = {project.pk: project for project in projects}
        steps = [step for entry in snapshots(ids).values() for step in _promotion(entry, owners)]
    else:
        field, value = SETTINGS[change.kind]
        rows = Entry.objects.filter(pk__in=ids).values_list("pk", field)
        steps = [Step(pk, field, old, value) for pk, old in rows]
    _count_kept(change, take(change, steps))


def _count_kept(change: Change, conflicts: list[Step]) -> None:
    if kept := len({step.entry for step in conflicts}):
        Change.objects.filter(pk=change.pk).update(kept_count=F("kept_count") + kept)


def _backwards(change: Change, ids: list[int]) -> Iterator[Step]:
    rows = Difference.objects.filter(change=change.reverts_id, entry__in=ids).order_by("-pk")
    return map(Step._make, rows.values_list("entry", "field", "new", "old"))


def _promotion(entry: Snapshot, owners: dict[int, Project]) -> Iterator[Step]:
    yield Step(entry["id"], "shared", False, True)
    shared = {reading["pos"] for reading in entry["readings"] if reading["project"] is None}
    own = [reading for reading in entry["readings"] if reading["project"] in owners]
    yield from (Step(entry["id"], READING, reading, None) for reading in own)
    promoted = [
        r | {"pos": _shared_name(owners[r["project"]], r["pos"], shared), "project": None}
        for r in own
    ]
    yield from absorbing(entry, promoted)


def _shared_name(project: Project, pos: str, used: set[str]) -> str:
    """Wiktionary's name for a project's category, so that other schemes can map it too."""
    names = [name for name, category in project.mapping.items() if category == pos]
    if pos in project.mapping or not names:
        return pos
    return min(names, key=lambda name: (name not in used, len(name), name))
