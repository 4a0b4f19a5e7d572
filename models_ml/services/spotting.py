"""Filling the editor's suggested entities from a model version."""

from typing import cast

from annotation.entities import suggestions
from annotation.models import Corpus, Layer, Sentence
from models_ml.models import ModelVersion
from models_ml.services.loading import tagger_of
from models_ml.taggers.protocol import EntityTagger, Tagger
from workbench.core import bulk
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.running import Run

AT_ONCE = 200


def suggest_entities(run: Run) -> Result:
    versions = ModelVersion.objects.suggesting(run.project, Layer.ENTITIES)
    return {"suggestions": sum(refresh(run, version) for version in versions)}


def refresh(run: Run, version: ModelVersion, model: Tagger | None = None) -> int:
    """For the sentences that their files leave undecided, going on from where it last stopped."""
    run.begin("Suggesting entities", "sentences")
    editions = Corpus.objects.of(run.project).filter(language=version.language).edition_ids()
    reached = {edition: version.suggested.get(str(edition), 0) for edition in editions}
    left = {e: Sentence.objects.filter(edition=e, pk__gt=last) for e, last in reached.items()}
    total, done, made = sum(sentences.count() for sentences in left.values()), 0, 0
    for edition, sentences in left.items():
        for page in bulk.pages(sentences, AT_ONCE):
            run.progress(done, total)
            wanted = [sentence for sentence in page if sentence.source.entities.undecided]
            found = dict(zip(wanted, _find(version, model, wanted), strict=True))
            if not _store(version, found, after=reached[edition], last=page[-1]):
                break
            reached[edition] = page[-1].pk
            done, made = done + len(page), made + sum(map(len, found.values()))
    return made


def _find(
    version: ModelVersion, model: Tagger | None, sentences: list[Sentence]
) -> list[suggestions.Suggested]:
    """The encoder is loaded only if there is something for it to read."""
    forms = [sentence.forms for sentence in sentences]
    return [*cast(EntityTagger, model or tagger_of(version)).entities(forms)] if forms else []


def _store(
    version: ModelVersion, found: dict[Sentence, suggestions.Suggested], after: int, last: Sentence
) -> bool:
    """False if another version has taken over, or another job is doing this edition."""
    with bulk.short_transaction():
        version.project.lock()
        current = ModelVersion.objects.filter(pk=version.pk, suggests=True)
        reached = current.values_list("suggested", flat=True).first()
        if reached is None or reached.get(str(last.edition_id), 0) != after:
            return False
        current.update(suggested=reached | {str(last.edition_id): last.pk})
        suggestions.store(version.number, found.items())
    return True
