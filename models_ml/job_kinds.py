from dataclasses import replace

from models_ml.experiments import job_kinds  # noqa: F401
from workbench.core.jobs.kinds import KINDS, PERIODIC, Kind

SERVICES = "models_ml.services"

PERIODIC.append(f"{SERVICES}.schedules.start_due")

KINDS["train"] = Kind(
    f"{SERVICES}.training.train",
    queue="training",
    summary="Trained {tagger} version {version} on {sentences:,} sentences, with {learnt}. "
    "{advice}",
    then=("version_suggestions", "See its suggestions"),
    then_args=("version",),
    discard=f"{SERVICES}.versions.discard",
    in_turn=True,
)
KINDS["train_again"] = replace(
    KINDS["train"],
    function=f"{SERVICES}.training.train_again",
    summary="Trained {tagger} version {version}. {note}",
    then=("version", "See the version"),
)
KINDS["retrain"] = replace(
    KINDS["train"],
    function=f"{SERVICES}.training.retrain",
    summary="{outcome}",
    then=("models", "See the models"),
    then_args=(),
)
KINDS["evaluate"] = Kind(
    f"{SERVICES}.evaluation.evaluate",
    queue="imports",
    summary="Version {version} on {split}: {outcome}.",
    then=("scores", "See its scores and errors"),
    then_args=("version", "split"),
)
KINDS["compare"] = Kind(
    f"{SERVICES}.evaluation.compare",
    queue="imports",
    summary="Scored versions {first} and {second} on {split}.",
    then=("compare_versions", "See them side by side"),
    then_args=("first", "second", "split"),
)
KINDS["suggest"] = Kind(
    f"{SERVICES}.suggesting.suggest",
    queue="quick",
    summary="Made {suggestions:,} suggestions.",
    chore=True,
)
# With an encoder it takes minutes, which quick jobs must not wait for.
KINDS["suggest_tags"] = replace(
    KINDS["suggest"], function=f"{SERVICES}.ranking.suggest_tags", queue="training"
)
KINDS["suggest_neural"] = replace(
    KINDS["suggest_tags"], function=f"{SERVICES}.suggesting.suggest_neural"
)
KINDS["suggest_entities"] = replace(
    KINDS["suggest_tags"], function=f"{SERVICES}.spotting.suggest_entities"
)
KINDS["tag_text"] = Kind(
    f"{SERVICES}.tagging.tag_text", queue="quick", summary="Tagged {words:,} words.", chore=True
)
KINDS["tag_file"] = Kind(
    f"{SERVICES}.tagging.tag_file",
    queue="imports",
    summary="Tagged {words:,} words in {seconds:.2f} s.",
)
KINDS["tag_upload"] = replace(
    KINDS["tag_file"], then=("tagged_file", "Download the tagged file"), then_args=("job",)
)
