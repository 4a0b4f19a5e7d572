from models_ml.word_order import job_kinds  # noqa: F401
from workbench.core.jobs.kinds import KINDS, Kind

KINDS["experiment"] = Kind(
    "models_ml.experiments.service.run_experiment",
    queue="training",
    summary="{summary}",
    then=("experiment_run", "See the tables"),
    then_args=("run",),
)
KINDS["word_order_run"] = Kind(
    "models_ml.experiments.word_order.runs.train_and_score",
    queue="training",
    summary="Trained on {sentences:,} sentences, and scored for the word-order experiment.",
)
