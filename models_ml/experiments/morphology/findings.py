"""Running every condition, and setting out the results as the paper's tables."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

import numpy as np

from models_ml.experiments import statistics
from models_ml.experiments.morphology.conditions import (
    HEADS,
    Condition,
    Data,
    Size,
    count_words,
    read_data,
    run_condition,
)
from models_ml.experiments.tables import Cell, Findings, Table
from models_ml.taggers.morph.config import MorphConfig
from workbench.core.jobs.running import Run

Outcomes = Mapping[Condition, np.ndarray]  # [seed, sentence, measure, (right, words)]

# On UD Arabic 1.4, and on the Penn Arabic Treebank.
PAPER = {
    ("independent", False): (86.45, 87.74),
    ("independent", True): (89.17, 90.17),
    ("joint", False): (90.36, 89.49),
    ("joint", True): (91.68, 91.38),
}
INTERVALS = "Brackets hold 95% bootstrap intervals over sentences."
PROGRESS_STEPS = 1_000
JOINT = Condition(reduced=True, heads="joint", dictionary=False)


def run_experiment(
    run: Run, *, language: str, split: str, seeds: int, settings: Mapping[str, str], quick: bool
) -> Findings:
    data = read_data(run, language, split, settings)
    hinted = sorted({name for each in data.reduced.analyses for name, _ in each.features})
    conditions = [
        *(Condition(False, "joint", dictionary) for dictionary in (False, True) if not quick),
        *(Condition(True, heads, dictionary) for heads in HEADS for dictionary in (False, True)),
        *(Condition(True, "joint", True, category) for category in hinted),
    ]
    outcomes = _run_all(run, data, conditions, seeds)
    main = {condition: counts for condition, counts in outcomes.items() if not condition.only}
    tables = [_together(data, main), _by_category(data, main), _gains(data, outcomes)]
    without, with_it = (
        _accuracies(outcomes[Condition(quick, "joint", d)])[0] for d in (False, True)
    )
    summary = (
        f"On {split}, the joint model{' at reduced size' * quick} has all tags right on "
        f"{without:.2f}% of words, and on {with_it:.2f}% with the dictionary."
    )
    return Findings(summary, _notes(data, split, seeds, quick), tables)


def _run_all(run: Run, data: Data, conditions: Sequence[Condition], seeds: int) -> Outcomes:
    runs: dict[Condition, list[np.ndarray]] = {condition: [] for condition in conditions}
    plan = [(condition, seed) for condition in conditions for seed in range(seeds)]
    run.begin("Training")
    for number, (condition, seed) in enumerate(plan):
        run.step = f"Training {number + 1} of {len(plan)}: {condition.name}"

        def report(done: int, total: int, figures: object, number: int = number) -> None:
            run.progress(int(PROGRESS_STEPS * (number + done / total)), PROGRESS_STEPS * len(plan))

        runs[condition].append(counts := run_condition(data, condition, seed, report))
        label, accuracy = _label(data, condition), _accuracies(counts[None])[0]
        run.log(f"{label}, {condition.name}, seed {seed}: {accuracy:.2f}")
    run.begin("Working out intervals")
    return {condition: np.array(counts) for condition, counts in runs.items()}


def _label(data: Data, condition: Condition) -> str:
    return f"{'Reduced' if condition.reduced else 'Full'}: {data.size(condition).words:,} words"


def _accuracies(outcome: np.ndarray) -> np.ndarray:
    return statistics.percent(outcome.sum(axis=(0, 1)))


def _all_right(outcome: np.ndarray) -> np.ndarray:
    return outcome[:, :, 0].sum(axis=0)


def _together(data: Data, outcomes: Outcomes) -> Table:
    rows: list[list[Cell]] = []
    for condition, outcome in outcomes.items():
        by_seed = statistics.percent(outcome[:, :, 0].sum(axis=1))
        spread = statistics.spread(by_seed)
        papers = PAPER.get((condition.heads, condition.dictionary), (None, None))
        estimate = statistics.estimate(_all_right(outcome))
        rows.append([_label(data, condition), condition.name, estimate, spread, *papers])
    columns = ["Size", "Model", "All tags right", "SD over seeds", "Paper, UD", "Paper, PATB"]
    note = (
        f"{INTERVALS} The paper's figures are from other data: UD Arabic 1.4 and the Penn Arabic "
        "Treebank, whole, with a larger dictionary."
    )
    return Table("all-tags", "All tags right (Tables 3 and 4)", note, columns, rows, columns[2])


def _by_category(data: Data, outcomes: Outcomes) -> Table:
    accuracies = {c: _accuracies(outcome).round(3).tolist() for c, outcome in outcomes.items()}
    models = [condition for condition in outcomes if condition.reduced]
    rows: list[list[Cell]] = []
    for reduced in dict.fromkeys(condition.reduced for condition in outcomes):
        found = [accuracies.get(model._replace(reduced=reduced)) for model in models]
        label = _label(data, JOINT._replace(reduced=reduced))
        for number, category in enumerate(data.categories, 1):
            rows.append([label, category, *(each and each[number] for each in found)])
    columns = ["Size", "Category", *(model.name for model in models)]
    note = "Over all words: having no value in a category counts as a value."
    return Table("categories", "Accuracy by category (Tables 3 and 4)", note, columns, rows)


def _gains(data: Data, outcomes: Outcomes) -> Table:
    base, rows = outcomes[JOINT], list[list[Cell]]()
    for condition in [*(c for c in outcomes if c.only), JOINT._replace(dictionary=True)]:
        gain = statistics.difference(_all_right(outcomes[condition]), _all_right(base))
        each = (_accuracies(outcomes[condition]) - _accuracies(base))[1:].round(3).tolist()
        rows.append([_label(data, JOINT), f"+ {condition.only or 'all'}", gain, *each])
    columns = ["Size", "Dictionary category", "Gain, all tags", *data.categories]
    note = (
        f"Points gained over the joint model without a dictionary. {INTERVALS} "
        "Only “all” also sees the dictionary's lemmas."
    )
    title = "Gain from each category of the dictionary (Table 5)"
    return Table("dictionary-gains", title, note, columns, rows, columns[2])


def _notes(data: Data, split: str, seeds: int, quick: bool) -> list[str]:
    counted = "counted from the training words, none of which vouches for itself"
    sizes = {"Reduced": data.reduced} if quick else {"Full": data.full, "Reduced": data.reduced}
    return [
        f"Scored on {count_words(data.scored):,} {split} words, with {seeds} seed{'s' * (seeds > 1)}. "
        "Each model is that of its best epoch on dev.",
        f"The dictionary is {f'“{data.dictionary}”' if data.dictionary else counted}.",
        *(f"{name} size: {_describe(size)}." for name, size in sizes.items()),
        "“Independent” and “Joint” take each category's best value, as the paper does. “Decoded "
        "together” chooses among valid bundles, as `train morph` does by default.",
    ]


def _describe(size: Size) -> str:
    usual = asdict(MorphConfig(dictionary=size.config.dictionary))
    changed = [
        f"{key}={value}" for key, value in asdict(size.config).items() if value != usual[key]
    ]
    return f"{size.words:,} training words, and {', '.join(changed) or 'the default settings'}"
