"""One training and its scoring is a job of its own, known by a digest of all that decides it.

The experiment's job queues them all, and then takes them from the queue like any worker. So it
needs no second worker, every further one helps, and a run that has finished is never repeated.
"""

import gzip
import hashlib
import json
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from django.db import DatabaseError

from annotation.treebank.entities import Entity
from models_ml.services.versions import code_version
from models_ml.taggers import registry
from models_ml.taggers.ner.scores import by_category
from models_ml.taggers.protocol import Example, TrainingData
from workbench.core import uploads
from workbench.core.errors import UserError
from workbench.core.jobs import queueing, recovery, running
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.running import Run, Stopped
from workbench.core.models import Job

KIND = "word_order_run"
PROGRESS_STEPS = 1_000
USABLE = (Job.State.QUEUED, Job.State.RUNNING, Job.State.DONE)


class Condition(NamedTuple):
    title: str
    train: Sequence[Example]
    scored: Mapping[str, Sequence[Example]]  # each set by a name


class Sentences:
    """A condition's sentences go into a file, so that later annotation cannot change a run."""

    def __init__(self, condition: Condition) -> None:
        scored = {name: _rows(examples) for name, examples in condition.scored.items()}
        content = json.dumps({"train": _rows(condition.train), "scored": scored}).encode()
        self.digest, self.packed = hashlib.sha256(content).hexdigest(), gzip.compress(content, 1)

    def stored(self) -> uploads.Reference:
        """Anew for each job: a job's files are cleared away after it, when other seeds may wait."""
        with uploads.writing(file := uploads.reserve("sentences.json.gz")) as path:
            path.write_bytes(self.packed)
        return file


class Plan(NamedTuple):
    title: str
    sentences: Sentences
    settings: Mapping[str, str]
    seed: int

    @property
    def digest(self) -> str:
        basis = [self.sentences.digest, sorted(self.settings.items()), self.seed, code_version()]
        return hashlib.sha256(json.dumps(basis).encode()).hexdigest()

    def enqueue(self, experiment: Job) -> Job:
        """For any worker, even where the experiment is a command's."""
        token = queueing.foreground_jobs.set(None)
        try:
            return queueing.enqueue(
                KIND,
                title=f"{self.title}, seed {self.seed}",
                project=experiment.project,
                user=experiment.user,
                files=[self.sentences.stored()],
                settings=self.settings,
                seed=self.seed,
                digest=self.digest,
                experiment_id=experiment.pk,
            )
        finally:
            queueing.foreground_jobs.reset(token)


def results_of(
    run: Run, conditions: Sequence[Condition], settings: Mapping[str, str], seeds: int
) -> list[list[Result]]:
    """By condition and seed. They run seed by seed, so what is stopped is whole with fewer seeds."""
    run.begin("Preparing the runs")
    packed = [(condition.title, Sentences(condition)) for condition in conditions]
    by_seed = [[Plan(*each, settings, seed) for each in packed] for seed in range(seeds)]
    results = _complete(run, {plan.digest: plan for plans in by_seed for plan in plans})
    return [[results[plan.digest] for plan in plans] for plans in zip(*by_seed, strict=True)]


def _complete(run: Run, plans: Mapping[str, Plan]) -> dict[str, Result]:
    own: dict[str, Job] = {}
    run.begin("Training")
    try:
        while True:
            jobs = _jobs(run, plans, own)
            results = {d: job.result for d, job in jobs.items() if job.state == Job.State.DONE}
            if len(results) == len(plans):
                run.log(
                    f"{len(plans)} runs, {len(plans) - len(own)} of them from an earlier start."
                )
                return results
            run.progress(PROGRESS_STEPS * len(results), PROGRESS_STEPS * len(plans))
            if job := next((j for j in jobs.values() if j.state == Job.State.QUEUED), None):
                run.step = f"Run {len(results) + 1} of {len(plans)}: {job}"
                running.execute(job.pk, partial(_follow, run, run.done))
            else:
                run.step = "Waiting for the runs that other workers have taken"
                time.sleep(running.HEARTBEAT_SECONDS)
    except BaseException:
        # If a later attempt has this job, the runs are still wanted.
        if Job.objects.filter(pk=run.job.pk, attempt=run.job.attempt, state=Job.State.RUNNING):
            for job in own.values():
                queueing.cancel(job)
        raise


def _jobs(run: Run, plans: Mapping[str, Plan], own: dict[str, Job]) -> dict[str, Job]:
    """The job of each plan, queued now if there is none."""
    rows = Job.objects.filter(project=run.project, kind=KIND)
    for job in rows.lost():
        recovery.take_back(job)
    jobs = {job.params["digest"]: job for job in rows.filter(state__in=USABLE)}
    for digest in (digest for digest in plans if digest not in jobs):
        if digest in own:
            own[digest].refresh_from_db()
            raise UserError(f"{own[digest]}: {own[digest].error or 'it was cancelled.'}")
        jobs[digest] = own[digest] = plans[digest].enqueue(run.job)
    return {digest: jobs[digest] for digest in plans}


def _follow(experiment: Run, before: int, run: Run) -> None:
    try:
        done = before + PROGRESS_STEPS * run.done // (run.total or 1)
        experiment.progress(max(experiment.done, done), experiment.total)
    except Stopped:
        with suppress(DatabaseError):
            queueing.cancel(run.job)


def train_and_score(
    run: Run,
    *,
    files: list[uploads.Reference],
    settings: dict[str, str],
    seed: int,
    digest: str,
    experiment_id: int,
) -> Result:
    # After a restart the experiment waits behind its runs, and so cannot cancel them itself.
    if Job.objects.filter(pk=experiment_id, state=Job.State.CANCELLED).exists():
        run.log("Its experiment was cancelled.")
        raise Stopped
    with uploads.input_files(files)[0].open() as (stream, _):
        content = json.load(stream)
    train, started = _examples(content["train"]), time.process_time()
    run.begin("Training")
    tagger = registry.tagger_class("ner").train(
        TrainingData(train, []),
        registry.make_config("ner", settings),
        seed=seed,
        report=lambda done, total, figures: run.progress(done, total),
    )
    counts = {}
    for name, rows in content["scored"].items():
        run.begin(f"Scoring {name}")
        examples = _examples(rows)
        found = by_category(examples, tagger.tag([example.forms for example in examples]))
        counts[name] = sum(found.values(), Counter[str]())
    return {"sentences": len(train), "counts": counts, "seconds": time.process_time() - started}


def _rows(examples: Iterable[Example]) -> list[Any]:
    return [(e.forms, e.entities, e.literals, e.open_words) for e in examples]


def _examples(rows: Iterable[Any]) -> list[Example]:
    return [
        Example(
            forms,
            [None] * len(forms),
            (),
            entities=[Entity(*entity) for entity in entities],
            literals=[*map(tuple, literals)],
            open_words=open_words,
        )
        for forms, entities, literals, open_words in rows
    ]
