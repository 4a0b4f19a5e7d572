"""The job that brings a project's occurrences up to date with its lexicon."""

from django.db import transaction

from annotation.corpora.occurrences import Matching
from annotation.corpora.source_gold import read_gold
from annotation.curation.labels import stranded
from annotation.models import Corpus, Edition, Judgment
from annotation.settling import settle
from annotation.signals import occurrences_found
from annotation.treebank.frames import is_flexible
from lexicon.models import Entry, Lexicon
from lexicon.models.entries import EntryQuerySet
from lexicon.services.changes import mark_changed
from lexicon.services.local import add_categories
from workbench.core import bulk
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run
from workbench.core.models import Job, Project


def start_matching(project: Project) -> Job:
    return enqueue("match", title="Find the lexicon's changes in the corpora", project=project)


def request_matching(project: Project) -> None:
    if Corpus.objects.of(project).exists():
        start_matching(project)


@transaction.atomic
def change_lexicon(project: Project, lexicon: Lexicon) -> None:
    if lexicon.pk == project.lexicon_id:
        return
    project.lock()
    if Judgment.objects.filter(project=project, entry__isnull=False).exists():
        cause = f"“{project}” has labels on the entries of the lexicon “{project.lexicon}”, so it must keep it."
        raise UserError(f"{cause} Import more entries into that lexicon instead.")
    project.lexicon = lexicon
    project.save(update_fields=["lexicon"])
    Edition.objects.filter(corpus__project=project).update(matched_revision=None)
    request_matching(project)


def from_scratch(project: Project, edition: Edition) -> Matching:
    """A pass for the whole lexicon and the source's own MWEs. Sets `matched_revision`, unsaved."""
    edition.matched_revision = current_revision(project)
    known = Matching(project, edition, _spellings(project, Entry.objects.all()))
    source = read_gold(project, edition, known.matcher)
    if not source.mwes:
        return known
    # The categories that the source gives may make an entry more flexible.
    wanted = Entry.objects.filter(lexicon=project.lexicon_id).exclude(status=Entry.Status.REJECTED)
    flexibilities = wanted.flexibilities(project, gained=source.readings)
    pairs = [*(spelling[:2] for spelling in known.spellings), *source.new_spellings]
    spellings = [(form, pk, flexibilities[pk]) for form, pk in pairs if pk in flexibilities]
    return Matching(project, edition, spellings, source)


def _spellings(project: Project, entries: EntryQuerySet) -> list[tuple[str, int, str]]:
    return entries.of(project).accepted().flexible_spellings(project)


def _flexible_entries(project: Project) -> set[int]:
    spellings = _spellings(project, Entry.objects.all())
    return {pk for form, pk, flexibility in spellings if is_flexible(form, flexibility)}


def entries_to_catch_up(project: Project) -> int:
    """How many entries may have inflected or gapped occurrences that were never looked for."""
    if project.matched_flexibly or not Corpus.objects.of(project).exists():
        return 0
    return len(_flexible_entries(project))


def _catch_up(project: Project) -> None:
    """Have them matched again, as if each had changed."""
    entries = _flexible_entries(project)
    with transaction.atomic():
        if entries:
            mark_changed(project.lexicon_id, entries)
        Project.objects.filter(pk=project.pk).update(matched_flexibly=True)


def current_revision(project: Project) -> int:
    return Lexicon.objects.values_list("revision", flat=True).get(pk=project.lexicon_id)


def _changed(project: Project, since: int) -> EntryQuerySet:
    return Entry.objects.filter(lexicon=project.lexicon_id).changed_since(since)


def _for_changes(project: Project, edition: Edition, since: int) -> Matching:
    edition.matched_revision = current_revision(project)
    changed = _changed(project, since)
    ids = set(changed.values_list("pk", flat=True))
    return Matching(project, edition, _spellings(project, changed), changed=ids)


def _without_reading(project: Project, edition: Edition, since: int) -> list[tuple[int, str]]:
    """A label outlives its reading: the project keeps the category as a reading of its own."""
    # An entry that has changed again meanwhile is left to the next pass.
    matched = _changed(project, since).filter(revision__lte=edition.matched_revision or 0)
    return list(stranded(project, edition.occurrences.filter(entry__in=matched)))


def _next_stale(project: Project) -> Edition | None:
    editions = Edition.objects.filter(pk__in=Corpus.objects.of(project).edition_ids())
    return (
        editions.exclude(matched_revision=current_revision(project))
        .select_related("corpus")
        .first()
    )


def match(run: Run) -> Result:
    project, added = run.project, 0
    if not project.matched_flexibly:
        _catch_up(project)
    while edition := _next_stale(project):
        run.begin(f"Matching in {edition.corpus}", "sentences")
        since = edition.matched_revision
        matching = (
            from_scratch(project, edition)
            if since is None
            else _for_changes(project, edition, since)
        )
        matching.run(run.progress)
        orphans = _without_reading(project, edition, since or 0)
        with transaction.atomic():
            add_categories(project, [*matching.source.readings, *orphans])
            Edition.objects.filter(pk=edition.pk).update(matched_revision=edition.matched_revision)
        added += matching.added
        project.refresh_from_db()
    if added:
        occurrences_found.send(Corpus, project=project)
    return {"occurrences": added}


def settle_all(run: Run) -> Result:
    """Work out gold again, after the number of annotators for each item has changed."""
    project = run.project
    keys = set(Judgment.objects.filter(project=project).values_list("sentence_key", flat=True))
    for number, batch in enumerate(bulk.batches(keys)):
        run.progress(number * bulk.BATCH, len(keys))
        with bulk.short_transaction():
            project.lock()
            settle(project, batch)
    return {"sentences": len(keys)}
