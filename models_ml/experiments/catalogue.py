"""The experiments by name. Importing this loads no numerical library; running one does."""

from collections.abc import Collection, Mapping
from typing import NamedTuple


class Experiment(NamedTuple):
    title: str
    description: str
    # The dotted path of `function(run, *, language, split, seeds, **options) -> Findings`.
    function: str
    switches: Mapping[str, str]  # what each of its on-or-off options does
    tagger: str = ""  # the one whose `settings` its function also takes, if any
    own_settings: Collection[str] = ()  # those of the tagger that its conditions decide
    sizes: Mapping[str, str] = {}  # what each of its counts limits; 0 is no limit
    multilingual: bool = False  # its `language` lists several, with commas


EXPERIMENTS = {
    "mwe-tagging": Experiment(
        "MWE tagging",
        "Does knowing MWEs help a POS tagger, and does a lattice find them better than BIO tags "
        "or longest match? After Shigeto et al.",
        "models_ml.experiments.mwe_tagging.findings.run_experiment",
        {
            "closed_vocabulary": "Also run with a dictionary that holds the scored words and MWEs, "
            "as the paper did. Those rows are labelled, and say nothing about new text."
        },
    ),
    "morphology": Experiment(
        "Morphology",
        "Is it better to predict morphological categories jointly, and what does a tag dictionary "
        "add? After Inoue, Shindo and Matsumoto.",
        "models_ml.experiments.morphology.findings.run_experiment",
        {"quick": "Morphology: run every condition at the reduced size only."},
        tagger="morph",
    ),
    "word-order": Experiment(
        "Word order",
        "Do a language's entities gain from other languages put in its word order, or from "
        "training only with its relatives? After Tsukamoto and Teraoka.",
        "models_ml.experiments.word_order.findings.run_experiment",
        {},
        tagger="ner",
        own_settings=("languages", "borrowed", "reorder"),
        sizes={
            "sentences": "Word order: train on at most so many sentences a language.",
            "scored": "Word order: tune and report on at most so many sentences a language.",
        },
        multilingual=True,
    ),
}
SWITCHES = {
    name: text for experiment in EXPERIMENTS.values() for name, text in experiment.switches.items()
}
SIZES = {name: text for each in EXPERIMENTS.values() for name, text in each.sizes.items()}
