"""Finding word sequences that the lexicon lacks, and deciding on them."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotation.curation.models import Candidate, Discovery, Dismissal
from annotation.models import Corpus, Sentence, Split
from annotation.models.corpora import CorpusQuerySet
from lexicon.curation import editing
from lexicon.curation.access import Curator
from lexicon.curation.steps import Step, record
from lexicon.models import Entry
from lexicon.models.history import Change
from lexicon.services import local
from lexicon.sources.flexibility import default_flexibility, freest
from lexicon.sources.keys import match_key
from workbench.core import bulk
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run
from workbench.core.models import Job, Project, User

COLUMNS = ("text", "key", "tags", "shape", "pos", "count", "fixed", "log_likelihood", "pmi")


def searched(project: Project, corpus_id: int | None) -> CorpusQuerySet:
    """Dev and test corpora are searched only when they are asked for."""
    corpora = Corpus.objects.of(project)
    return corpora.filter(pk=corpus_id) if corpus_id else corpora.filter(split=Split.TRAIN)


def latest(project: Project, corpus_id: int | None) -> Discovery | None:
    return project.discoveries.filter(corpus=corpus_id, model="", finished__isnull=False).last()


def by_models(project: Project) -> QuerySet[Discovery]:
    """One for each language in which a tagger has looked for expressions."""
    return project.discoveries.exclude(model="").filter(finished__isnull=False)


def unfinished(project: Project, corpus_id: int | None) -> Job | None:
    """The last search, if it is under way or has failed."""
    jobs = project.jobs.filter(kind="discover")[:50]
    job = next((job for job in jobs if job.params["corpus_id"] == corpus_id), None)
    return job if job and job.state not in (Job.State.DONE, Job.State.CANCELLED) else None


def start(project: Project, user: User, corpus_id: int | None) -> Job:
    if not (corpora := searched(project, corpus_id)):
        raise UserError("There is no such corpus to search. Import one, or choose another.")
    if (job := unfinished(project, corpus_id)) and not job.is_finished:
        return job
    title = f"Discover expressions in {corpora[0] if corpus_id else 'the training corpora'}"
    return enqueue("discover", title=title, project=project, user=user, corpus_id=corpus_id)


def discover(run: Run, corpus_id: int | None) -> Result:
    from annotation.curation.associations import Ranking, Text

    project, text = run.project, Text()
    editions = searched(project, corpus_id).edition_ids()
    sentences = Sentence.objects.filter(edition__in=editions).defer("folded")
    total = sentences.count()
    run.begin("Reading", "sentences")
    for page in bulk.pages(sentences):
        run.progress(len(text.sentences), total)
        for sentence in page:
            text.add(sentence.pk, sentence.source)
    run.begin("Ranking word sequences")
    ranking = Ranking(text)
    known = {match_key(spelling) for spelling, _ in Entry.objects.of(project).spellings()}
    discovery = Discovery(corpus_id=corpus_id, editions=editions, word_count=ranking.total)
    result = {"words": ranking.total}
    result["candidates"] = store(run, discovery, ranking.candidates(known), COLUMNS)
    with run.publishing(result):
        publish(discovery)
    return result


def store(run: Run, discovery: Discovery, found: Iterable[Any], columns: Sequence[str]) -> int:
    """Save a search, still hidden, with those columns of its candidates. Gives their number."""
    discovery.project = run.project
    discovery.save()
    for batch in bulk.batches(each for each in found if len(each.text) <= 255):
        run.progress(0, 0)
        given = ({name: getattr(each, name) for name in ("examples", *columns)} for each in batch)
        rows = [Candidate(discovery=discovery, **values) for values in given]
        with bulk.short_transaction():
            Candidate.objects.bulk_create(rows)
    return discovery.candidates.count()


def publish(discovery: Discovery) -> None:
    """Earlier results go, and so does whatever a stopped attempt left."""
    alike = discovery.project.discoveries.filter(
        corpus=discovery.corpus, language=discovery.language
    )
    alike.filter(pk__lt=discovery.pk).delete()
    alike.filter(pk=discovery.pk).update(finished=timezone.now())


def decide(
    project: Project, user: User, candidate: Candidate, *, decision: str, pos: str | None = None
) -> Entry | None:
    """Add a candidate as an entry, dismiss it, or restore a dismissed one."""
    if decision == "add":
        return _make_entry(project, user, candidate, candidate.pos if pos is None else pos)
    if decision == "dismiss":
        Dismissal.objects.get_or_create(project=project, key=candidate.key, defaults={"user": user})
    else:
        Dismissal.objects.filter(project=project, key=candidate.key).delete()
    return None


@transaction.atomic
def _make_entry(project: Project, user: User, candidate: Candidate, pos: str) -> Entry:
    """The entry is the project's own until it is promoted, so it cannot leak into a tagger."""
    change = editing.begin(Curator(user, project.lexicon, [project]), Change.Kind.ADD)
    is_new = not Entry.objects.of(project).filter(key=candidate.key).exists()
    usual = default_flexibility([pos])
    needed = "" if freest([usual, candidate.flexibility]) == usual else candidate.flexibility
    entry = local.add_entry(
        project, headword=candidate.text, pos=pos, source="discovery", flexibility=needed
    )
    if is_new:
        record(change, [Step(entry.pk, "status", Entry.Status.REJECTED, entry.status)])
    editing.finish(change)
    return entry
