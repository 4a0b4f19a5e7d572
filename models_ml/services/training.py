"""Training a tagger: on request, again from a version's snapshot, or on a schedule."""

import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

from annotation.models import Layer
from lexicon.dictionaries.lookup import find_dictionary
from models_ml.models import ModelVersion
from models_ml.services import (
    advice,
    borrowing,
    evaluation,
    examples,
    gate,
    ranking,
    snapshots,
    spotting,
    suggesting,
    versions,
)
from models_ml.services.evaluation import Scored
from models_ml.services.snapshots import Snapshot
from models_ml.taggers import registry
from models_ml.taggers.protocol import Tagger
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run, Stopped
from workbench.core.models import Job, Project, User

LARGEST_SEED = 2**31 - 1
LEARNT = {
    Layer.MWE: "{mwes:,} MWEs and {literals:,} literal uses",
    Layer.TAGS: "{tags:,} tagged words",
    Layer.ENTITIES: "{entities:,} entities",
}
BORROWED = "; {borrowed:,} of the sentences are from other languages"


def parse_settings(pairs: Iterable[str]) -> dict[str, str]:
    settings = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise UserError(f"“{pair}” is not a setting of the form KEY=VALUE.")
        settings[key.strip()] = value.strip()
    return settings


def settings_in(line: str) -> dict[str, str]:
    """Those typed on a page. A value, such as a dictionary's name, may have spaces."""
    return parse_settings(filter(None, re.split(r"\s+(?=\w+=)", line)))


def start_training(
    project: Project,
    *,
    tagger: str,
    settings: Mapping[str, str],
    seed: int = 0,
    language: str = "",
    user: User | None = None,
) -> Job:
    config = registry.make_config(tagger, settings)
    if not 0 <= seed <= LARGEST_SEED:
        raise UserError(f"The seed must be between 0 and {LARGEST_SEED}.")
    params = {"tagger": tagger, "settings": dict(settings), "seed": seed}
    language = examples.model_language(project, tagger, language)
    if dictionary := getattr(config, "dictionary", ""):
        find_dictionary(project, dictionary, language)
    if registry.layer_of(tagger) == Layer.ENTITIES:
        borrowing.lenders(project, language, config)
        borrowing.target_order(project, language, config)
    return enqueue(
        "train", title=f"Train {tagger}", project=project, user=user, language=language, **params
    )


def train(run: Run, *, tagger: str, settings: dict[str, str], seed: int, language: str) -> Result:
    if (version := _stored_earlier(run)) is None:
        version = ModelVersion(tagger=tagger, language=language, settings=settings, seed=seed)
        snapshot = _read(run, version)
        version.advice = advice.check_enough(run.project, version, snapshot)
        scored = _learn(run, version, snapshot)
        with run.still_current():
            run.project.lock()
            _add(scored, active=True)
        return _conclude(run, version, scored.model)
    return _conclude(run, version)


def start_training_again(version: ModelVersion, user: User | None = None) -> Job:
    title = f"Train {version} again"
    return enqueue(
        "train_again", title=title, project=version.project, user=user, version_id=version.pk
    )


def train_again(run: Run, *, version_id: int) -> Result:
    """Repeat a version from its snapshot. That data may be out of date, so it is not activated."""
    first = ModelVersion.objects.still_kept(version_id)
    version = _like(first)
    scored = _learn(run, version, snapshots.load(first))
    same = version.checksum == first.checksum
    outcome = "the same model, byte for byte" if same else "a different model"
    changed = "" if version.code_version == first.code_version else " The code has changed since."
    version.note = f"It repeats version {first.number}, and is {outcome}.{changed}"
    with run.publishing(result := {"identical": same}):
        run.project.lock()
        _add(scored, active=False)
        result.update(_figures(version))
    return result


def retrain(run: Run, *, tagger: str, language: str) -> Result:
    """Train with the active version's settings, and take its place only if no worse."""
    model = None
    if (version := _stored_earlier(run)) is None:
        line = ModelVersion.objects.of_line(run.project, tagger, language)
        active = line.filter(active=True).first()
        version = _like(
            active or ModelVersion(tagger=tagger, language=language, settings={}, seed=0)
        )
        examples.model_language(run.project, tagger, language)
        snapshot = _read(run, version)
        for known in filter(None, (active, line.first())):
            if known.data_digest == snapshot.digest:
                return {"skipped": True, "outcome": f"Skipped: nothing is new since {known}."}
        version.scheduled = True
        version.advice = advice.check_enough(run.project, version, snapshot)
        _challenge(run, scored := _learn(run, version, snapshot), active)
        model = scored.model
    state = "was held back" if version.held_back else "is now active"
    outcome = f"Version {version.number} {state}. {version.note}"
    return {"skipped": False, "outcome": outcome, **_conclude(run, version, model)}


def _challenge(run: Run, new: Scored, active: ModelVersion | None) -> None:
    old = active and evaluation.score_stored(run, active, new.gold)
    verdict = gate.judge(old, new) if old else gate.Verdict(True, "It is the first model.")
    if old and not verdict.passed:
        verdict = gate.Verdict(False, verdict.reason + gate.head_start(old))
    with run.still_current():
        run.project.lock()
        if new.version.line.filter(active=True).first() != active:
            verdict = gate.Verdict(False, "Someone chose another version while it was trained.")
        if old and old.gold.examples and old.version.tag_column == new.version.tag_column:
            old.save()
        new.version.note = verdict.reason
        _add(new, active=verdict.passed)


def _stored_earlier(run: Run) -> ModelVersion | None:
    """An earlier attempt may have been stopped after its model was stored."""
    return ModelVersion.objects.filter(job=run.job).first()


def _like(model: ModelVersion) -> ModelVersion:
    names = ("tagger", "language", "settings", "seed")
    return ModelVersion(**{name: getattr(model, name) for name in names})


def _read(run: Run, version: ModelVersion) -> Snapshot:
    run.begin("Reading the corpora", "sentences")
    config = registry.make_config(version.tagger, version.settings)
    if version.tags_entities:
        return snapshots.take_entities(run.project, version.language, config, run.progress)
    if version.tags_bundles:
        return snapshots.take_bundles(
            run.project, version.language, config.dictionary, run.progress
        )
    return snapshots.take(run.project, version.language, run.progress)


def _learn(run: Run, version: ModelVersion, snapshot: Snapshot) -> Scored:
    """Train, store the files, and fill in all that the version records."""
    version.project, version.job = run.project, run.job
    version.code_version, version.data_digest = versions.code_version(), snapshot.digest
    version.last_action, version.sources = snapshot.train.last_action, snapshot.sources
    version.tag_column, version.counts = snapshot.tag_column, snapshot.counts
    model = _fit(run, version, snapshot)
    scored = evaluation.score(run, version, model, snapshot.train.examples, snapshot.dev)
    version.dev_scores = scored.scores if snapshot.dev.examples else None
    run.begin("Saving the model")
    versions.store_files(run.job, version, model, snapshot)
    return scored


def _fit(run: Run, version: ModelVersion, snapshot: Snapshot) -> Tagger:
    config = registry.make_config(version.tagger, version.settings, snapshot.counts["words"])
    version.settings, version.curve = asdict(config), []

    def report(done: int, total: int, figures: Mapping[str, float]) -> None:
        run.progress(done, total)
        if figures:
            version.curve.append(dict(figures))
            run.log(", ".join(f"{name} {value:g}" for name, value in figures.items()))

    run.begin("Training")
    tagger = registry.tagger_class(version.tagger)
    started = time.perf_counter()
    data = replace(snapshot.data, language=version.language)
    model = tagger.train(data, config, seed=version.seed, report=report)
    version.seconds = time.perf_counter() - started
    return model


def _add(scored: Scored, *, active: bool) -> None:
    versions.add(scored.version, active=active)
    if scored.gold.examples:
        scored.save()


def _conclude(run: Run, version: ModelVersion, model: Tagger | None = None) -> Result:
    try:
        if version.tagger == suggesting.NEURAL:
            suggesting.suggest_neural(run)
        elif version.layer == Layer.MWE:
            suggesting.suggest(run)
        elif version.suggests:
            (spotting if version.tags_entities else ranking).refresh(run, version, model)
    except Stopped:
        # The version is in use already, so its suggestions must follow.
        suggesting.request_suggestions(run.project)
    return _figures(version)


def _figures(version: ModelVersion) -> dict[str, Any]:
    learnt = LEARNT[version.layer] + BORROWED * bool(version.counts.get("borrowed"))
    return {
        "tagger": version.tagger,
        "version": version.number,
        "active": version.active,
        **version.counts,
        "learnt": learnt.format_map(version.counts),
        "seconds": round(version.seconds, 2),
        "dev": version.dev_scores,
        "note": version.note,
        "advice": version.advice,
    }
