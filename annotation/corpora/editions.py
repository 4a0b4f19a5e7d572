"""The life of a corpus: which import is current, and what is kept of the earlier ones."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Corpus, Edition, Judgment, Sentence
from workbench.core import bulk
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run
from workbench.core.models import Job, Project

IS_JUDGED = Exists(Judgment.objects.filter(sentence_key=OuterRef("key")))


def corpus_for(project: Project, *, name: str, split: str, files: list[dict[str, str]]) -> Corpus:
    """The corpus that these files replace, or a new one.

    The same files given another split move there, so that they are never in two splits at once.
    """
    named = Corpus.objects.filter(project=project, name=name)
    sums = [file["sha256"] for file in files]
    same = (c for c in named if c.edition and [file["sha256"] for file in c.edition.files] == sums)
    return (
        named.filter(split=split).first()
        or next(same, None)
        or Corpus.objects.create(project=project, name=name, split=split)
    )


def change_split(corpus: Corpus, split: str) -> None:
    if (
        Corpus.objects.filter(project=corpus.project, name=corpus.name, split=split)
        .exclude(pk=corpus.pk)
        .exists()
    ):
        raise UserError(f"There is already a {split} corpus called “{corpus}”.")
    corpus.split = split
    corpus.save(update_fields=["split"])


def check_current(corpus: Corpus) -> None:
    """After an export, that what it read was not being cleared out."""
    if not Corpus.objects.filter(pk=corpus.pk, edition=corpus.edition).exists():
        raise UserError(f"“{corpus}” was replaced while it was being exported. Export it again.")


@transaction.atomic
def remove(corpus: Corpus) -> None:
    """Take a corpus out of its project. Importing it again brings its judgments back."""
    corpus.edition = None
    corpus.save(update_fields=["edition"])
    request_tidying(corpus.project)


def judged_elsewhere(corpus: Corpus, edition: Edition | None) -> list[Sentence]:
    """The corpus's judged sentences that this edition lacks."""
    earlier = corpus.editions.filter(published__isnull=False).exclude(
        pk=edition.pk if edition else 0
    )
    sentences = Sentence.objects.filter(IS_JUDGED, edition__in=list(earlier))
    if edition:
        sentences = sentences.exclude(key__in=edition.sentences.values("key"))
    return list({sentence.key: sentence for sentence in sentences.order_by("pk")}.values())


def _retired(project: Project) -> QuerySet[Edition]:
    published = Edition.objects.filter(corpus__project=project, published__isnull=False)
    return published.exclude(pk__in=Corpus.objects.of(project).edition_ids())


def request_tidying(project: Project) -> None:
    if _retired(project).exists():
        enqueue("tidy", title="Clear out replaced imports", project=project)


def tidy(run: Run) -> Result:
    """Delete replaced editions, but for the judged sentences that no later one has."""
    for edition in _retired(run.project).select_related("corpus"):
        kept = [
            sentence.pk for sentence in judged_elsewhere(edition.corpus, edition.corpus.edition)
        ]
        _empty(edition, kept)
    return {}


def discard(job: Job) -> None:
    for edition in Edition.objects.filter(job=job, attempt=job.attempt, published=None):
        _empty(edition, [])
    Corpus.objects.filter(project=job.project, editions=None).delete()


def _empty(edition: Edition, kept: list[int]) -> None:
    bulk.delete(edition.occurrences.all())
    edition.tallies.all().delete()
    bulk.delete(edition.sentences.all(), but=set(kept))
    if not edition.sentences.exists():
        edition.delete()
