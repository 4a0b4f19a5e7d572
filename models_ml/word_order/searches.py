"""Starting a search for verbs, and reading what it found. Importing this loads no numerical library."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from django.core.files import File
from django.db import transaction

from annotation.languages.models import FoundVerb, TranslationKey, VerbSearch
from annotation.languages.typology import ORDERS
from annotation.models import Corpus, Layer, Split, positions
from models_ml.models import ModelVersion
from models_ml.services.examples import training_language
from models_ml.taggers import registry
from models_ml.taggers.protocol import Example
from models_ml.word_order import google
from models_ml.word_order.options import KEY_VARIABLE, Options
from models_ml.word_order.reordering import Clues, arrangement, cut
from workbench.core import bulk, uploads
from workbench.core.errors import UserError
from workbench.core.jobs.queueing import enqueue
from workbench.core.models import Job, Project, User


def training_languages(project: Project, listed: str = "") -> list[str]:
    """Those listed with commas, or else all that have a training corpus."""
    corpora = Corpus.objects.of(project).filter(split=Split.TRAIN)
    codes = listed.replace(",", " ").split() or corpora.values_list("language", flat=True) or [""]
    return [training_language(project, code) for code in sorted(set(codes))]


def start_search(
    project: Project,
    options: Options,
    *,
    languages: str = "",
    tagger_project: Project | None = None,
    file: File | Path | None = None,
    encoding: str = "utf-8",
    key: str | None = None,
    user: User | None = None,
) -> Job:
    """`key` is Google's. A command gives None, and its job reads the environment."""
    codes = training_languages(project, languages)
    if file and not (options.uses("file") and len(codes) == 1):
        raise UserError("A parallel file goes with one language, and translations from a file.")
    if options.uses("google") and key is None and not os.environ.get(KEY_VARIABLE):
        raise UserError(f"Put your key for Google Cloud Translation in {KEY_VARIABLE}.")
    tagged = {"tags": [], "tagger": codes, "translation": ["en"]}[options.route]
    taggers = {code: _tagger(tagger_project or project, code).pk for code in tagged}
    # Stored last: an upload that no job names is never cleared away.
    files = uploads.store([file]) if isinstance(file, File) else uploads.local(filter(None, [file]))
    with transaction.atomic():
        job = enqueue(
            "find_verbs",
            title=f"Find the verbs of {', '.join(codes)}",
            project=project,
            user=user,
            languages=codes,
            options=asdict(options),
            taggers=taggers,
            files=files,
            encoding=encoding,
        )
        if options.uses("google") and key is not None:
            TranslationKey.objects.create(job=job, secret=google.checked_key(key))
    return job


def _tagger(project: Project, language: str) -> ModelVersion:
    """`morph` if there is one. The MWE taggers give parts of speech too."""
    versions = ModelVersion.objects.active_in(project).filter(language=language)
    for layer in (Layer.TAGS, Layer.MWE):
        if version := versions.filter(tagger__in=registry.on_layer(layer)).first():
            return version
    raise UserError(
        f"“{project}” has no tagger to find verbs in {language}. Train morph on a treebank of "
        "that language, or name the project that has one (--tagger-project)."
    )


def discard(job: Job) -> None:
    remove(VerbSearch.objects.filter(job=job, attempt=job.attempt, finished=None))


def remove(searches: Iterable[VerbSearch]) -> None:
    for search in searches:
        bulk.delete(search.found.all())
        search.delete()


def clues_of(found: FoundVerb) -> Clues:
    return Clues(positions.from_text(found.positions), found.roles)


def count_changed(sentences: Sequence[tuple[Example, Clues]], order: str) -> dict[str, int]:
    """By target order."""
    cuts = Counter(roles for example, clues in sentences if (roles := cut(example, clues, order)))
    return {
        target: sum(
            count
            for roles, count in cuts.items()
            if arrangement(roles, order, target) != [*range(len(roles))]
        )
        for target in ORDERS
    }


class Shares(NamedTuple):
    """In percent of the training sentences."""

    with_verb: float
    unchanged: dict[str, float]  # by target order

    @classmethod
    def of(cls, search: VerbSearch, order: str) -> "Shares":
        def percent(count: int) -> float:
            return round(100 * count / max(1, search.sentences), 2)

        unchanged = {t: percent(search.sentences - search.changed[order][t]) for t in ORDERS}
        return cls(percent(search.with_verb), unchanged)
