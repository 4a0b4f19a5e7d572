"""Filling the suggestions table from the active models. Old ones stay until they are replaced."""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast

from annotation.models import Corpus, Layer, Occurrence, Suggestion, positions
from annotation.review.choices import likely_categories
from annotation.treebank.mwes import Mwe
from models_ml.models import ModelVersion
from models_ml.services import discovering
from models_ml.services.loading import tagger_of
from models_ml.taggers.protocol import MweTagger
from workbench.core import bulk
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run
from workbench.core.models import Project
from workbench.core.schemes import LITERAL

AT_ONCE = 2_000
NEURAL = "mwe-neural"  # the tagger that finds what no entry lists
JOBS = {
    Layer.MWE: ("suggest", "Suggest labels"),
    Layer.TAGS: ("suggest_tags", "Suggest tags"),
    Layer.ENTITIES: ("suggest_entities", "Suggest entities"),
}
COLUMNS = ("occurrence_id", "version", "label", "confidence", "mwe_probability")

Row = tuple[int, int, str, float, float]


def request_suggestions(project: Project) -> None:
    for layer, (kind, title) in JOBS.items():
        taggers = ModelVersion.objects.suggesting(project, layer).values_list("tagger", flat=True)
        for each in sorted({"suggest_neural" if name == NEURAL else kind for name in taggers}):
            enqueue(each, title=title, project=project)


def suggest(run: Run) -> Result:
    versions = ModelVersion.objects.suggesting(run.project, Layer.MWE).exclude(tagger=NEURAL)
    return {"suggestions": sum(_refresh(run, version) for version in versions)}


def suggest_neural(run: Run) -> Result:
    versions = ModelVersion.objects.suggesting(run.project, Layer.MWE).filter(tagger=NEURAL)
    made = sum(_refresh(run, version) for version in versions)
    for version in versions.all():  # those that have not been replaced meanwhile
        discovering.discover(run, version)
    return {"suggestions": made}


def _refresh(run: Run, version: ModelVersion) -> int:
    run.begin("Suggesting labels", "occurrences")
    editions = Corpus.objects.of(run.project).filter(language=version.language).edition_ids()
    occurrences = Occurrence.objects.filter(edition__in=editions)
    stale = occurrences.exclude(suggestion__version=version.number)
    ids, made = sorted(stale.values_list("pk", flat=True)), 0
    for batch in bulk.batches(ids, AT_ONCE):
        run.progress(made, len(ids))
        if not _store(version, list(_predict(run.project, version, batch))):
            break
        made += len(batch)
    return made


def _predict(project: Project, version: ModelVersion, ids: list[int]) -> Iterator[Row]:
    rows = Occurrence.objects.filter(pk__in=ids).values_list(
        "pk", "entry", "positions", "sentence__words"
    )
    categories = likely_categories(project, {entry for _, entry, _, _ in rows})
    asked: dict[str, list[tuple[int, Mwe]]] = defaultdict(list)
    for pk, entry, span, words in rows:
        asked[words] += [
            (pk, Mwe(positions.from_text(span), category)) for category in categories[entry]
        ]
    sentences = [words.split("\t") for words in asked]
    answers = cast(MweTagger, tagger_of(version)).probabilities(
        sentences, [[mwe for _, mwe in pairs] for pairs in asked.values()]
    )
    chances: dict[int, dict[str, float]] = defaultdict(dict)
    for pairs, probabilities in zip(asked.values(), answers, strict=True):
        for (pk, mwe), probability in zip(pairs, probabilities, strict=True):
            chances[pk][mwe.category] = probability
    for pk, by_label in chances.items():
        as_mwe = min(1.0, sum(by_label.values()))
        label, confidence = max(
            [*by_label.items(), (LITERAL, 1 - as_mwe)], key=lambda pair: pair[1]
        )
        yield pk, version.number, label, confidence, as_mwe


def _store(version: ModelVersion, rows: list[Row]) -> bool:
    """Replace suggestions, unless another version has taken over and is making its own."""
    with bulk.short_transaction():
        version.project.lock()
        if not ModelVersion.objects.filter(pk=version.pk, suggests=True).exists():
            return False
        present = set(
            Occurrence.objects.filter(pk__in=[row[0] for row in rows]).values_list("pk", flat=True)
        )
        Suggestion.objects.filter(occurrence__in=present).delete()
        bulk.insert(Suggestion, COLUMNS, [row for row in rows if row[0] in present])
    return True
