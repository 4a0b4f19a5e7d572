"""Starting and running experiments. A finished job's result is the record of its run."""

from collections.abc import Mapping
from dataclasses import asdict

from django.db.models import QuerySet
from django.utils.module_loading import import_string

from annotation.models import Corpus, Split
from models_ml.experiments.catalogue import EXPERIMENTS, SIZES
from models_ml.services.examples import training_language
from models_ml.taggers import registry
from models_ml.word_order.searches import training_languages
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run
from workbench.core.models import Job, Project, User

MOST_SEEDS = 20
LARGEST_SIZE = 10**9
SPLITS = [Split.TEST.value, Split.DEV.value]


def runs_of(project: Project) -> QuerySet[Job]:
    return Job.objects.filter(project=project, kind="experiment").select_related("project")


def start_experiment(
    project: Project,
    *,
    experiment: str,
    seeds: int = 1,
    split: str = Split.TEST,
    language: str = "",
    settings: Mapping[str, str] | None = None,
    user: User | None = None,
    **given: int | None,
) -> Job:
    chosen = EXPERIMENTS[experiment]
    if not 1 <= seeds <= MOST_SEEDS:
        raise UserError(f"The number of seeds must be from 1 to {MOST_SEEDS}.")
    if split not in SPLITS:
        raise UserError(f"An experiment is scored on {' or '.join(SPLITS)}.")
    if unused := [name for name in SIZES if given.get(name) and name not in chosen.sizes]:
        raise UserError(f"The experiment {experiment} has no option “{unused[0]}”.")
    sizes = {name: given.get(name) or 0 for name in chosen.sizes}
    if not all(0 <= size <= LARGEST_SIZE for size in sizes.values()):
        raise UserError(f"A number of sentences must be from 0, for all, to {LARGEST_SIZE:,}.")
    if chosen.multilingual:
        language = ",".join(training_languages(project, language))
    else:
        language = _scorable_language(project, language, split)
    options: dict[str, object] = {"language": language, "split": split, "seeds": seeds, **sizes}
    if own := [key for key in settings or () if key in chosen.own_settings]:
        raise UserError(f"The experiment {experiment} sets {own[0]} itself.")
    if chosen.tagger:
        registry.make_config(chosen.tagger, settings or {})
        options["settings"] = dict(settings or {})
    elif settings:
        raise UserError(f"The experiment {experiment} takes no settings.")
    return enqueue(
        "experiment",
        title=f"Experiment: {chosen.title}",
        project=project,
        user=user,
        experiment=experiment,
        options=options | {name: given.get(name, False) for name in chosen.switches},
    )


def _scorable_language(project: Project, language: str, split: str) -> str:
    language = training_language(project, language)
    tests = Corpus.objects.of(project).filter(language=language, split=Split.TEST)
    if split == Split.TEST and not tests.exists():
        raise UserError(
            f"“{project}” has no test corpus. Import one, or score on dev (--split dev)."
        )
    return language


def run_experiment(run: Run, *, experiment: str, options: dict[str, object]) -> Result:
    findings = import_string(EXPERIMENTS[experiment].function)(run, **options)
    result = {"experiment": experiment, "run": run.job.pk, **options, **asdict(findings)}
    with run.publishing(result):
        return result
