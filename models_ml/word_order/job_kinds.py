from workbench.core.jobs.kinds import KINDS, PERIODIC, Kind

PERIODIC.append("models_ml.word_order.translating.forget_keys")

KINDS["find_verbs"] = Kind(
    "models_ml.word_order.finding.find_verbs",
    queue="training",
    summary="Found a verb in {with_verb:,} of {sentences:,} training sentences.",
    then=("word_order", "See them reordered"),
    discard="models_ml.word_order.searches.discard",
)
