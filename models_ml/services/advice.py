"""What to label when there is too little to learn from, or to judge a model by."""

from django.db.models import Count

from annotation.models import Corpus, Occurrence, Sentence, Split
from annotation.models.occurrences import OccurrenceQuerySet
from models_ml.models import ModelVersion
from models_ml.services.snapshots import Snapshot
from workbench.core.errors import UserError
from workbench.core.models import Project

ENOUGH = 10  # of MWEs, and of literal uses
ENOUGH_ENTITIES = 50
ENTRIES_NAMED = 3


def open_lines(project: Project, language: str, split: str) -> OccurrenceQuerySet:
    corpora = Corpus.objects.of(project).filter(language=language)
    sentences = Sentence.objects.for_split(corpora, split)
    return Occurrence.objects.undecided().filter(sentence__in=sentences.values("pk"))


def check_enough(project: Project, version: ModelVersion, snapshot: Snapshot) -> str:
    """Refuse if there is nothing to learn from. Otherwise say what would help, if anything."""
    if version.tags_entities:
        return _check_entities(snapshot)
    tags, mwes, literals = (snapshot.counts[name] for name in ("tags", "mwes", "literals"))
    if version.tags_bundles and not tags:
        raise UserError(
            "There is nothing to learn from yet: no training word has settled tags. "
            "Tag some on the Read page, or import a corpus with POS tags and features."
        )
    if version.tags_bundles or min(mwes, literals) >= ENOUGH:
        return ""
    task = _task(project, version.language)
    if not (tags or mwes or literals):
        task = task or "Import a lexicon and label its occurrences."
        raise UserError(
            "There is nothing to learn from yet: the training sentences have no tags and no labels. "
            f"{task} Or import a corpus with POS tags."
        )
    wanted = (
        f"For useful suggestions a model needs at least {ENOUGH} MWEs and {ENOUGH} literal uses."
    )
    return task and f"{wanted} {task}"


def _check_entities(snapshot: Snapshot) -> str:
    """Only a sentence whose entities are all marked shows what is no entity."""
    task = "On the Read page, mark the entities of some sentences and call each complete."
    complete = sum(example.open_words is not None for example in snapshot.train.examples)
    if not (complete and snapshot.counts["entities"]):
        lack = "is complete" if snapshot.counts["entities"] else "has a settled entity"
        raise UserError(
            f"There is nothing to learn from yet: no training sentence {lack}. {task} "
            "Or import a corpus with entities, in this language or another."
        )
    if min(complete, snapshot.counts["entities"]) >= ENOUGH_ENTITIES:
        return ""
    wanted = f"{ENOUGH_ENTITIES} entities and {ENOUGH_ENTITIES} complete sentences"
    return f"For useful suggestions a model needs at least {wanted}. {task}"


def _task(project: Project, language: str) -> str:
    lines = open_lines(project, language, Split.TRAIN)
    commonest = lines.values_list("entry__headword").annotate(size=Count("pk"))
    named = ", ".join(
        f"“{headword}” ({size:,} open)"
        for headword, size in commonest.order_by("-size", "entry__headword")[:ENTRIES_NAMED]
    )
    return named and f"In Review, label lines of {named}."
