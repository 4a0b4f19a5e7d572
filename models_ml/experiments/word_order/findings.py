"""Training every condition, and setting out the results as the paper's table."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

import numpy as np

from annotation.languages.family import Branch
from annotation.languages.service import family_tree
from models_ml.experiments import statistics
from models_ml.experiments.catalogue import EXPERIMENTS
from models_ml.experiments.tables import Cell, Findings, Table
from models_ml.experiments.word_order.data import Data, read_data
from models_ml.experiments.word_order.runs import Condition, results_of
from models_ml.taggers import registry
from models_ml.taggers.ner.scores import rates
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.running import Run

Languages = Mapping[str, Data]
Scores = dict[str, dict[str, np.ndarray]]  # by language and method: [seed, (P, R, F)]

METHODS = BASELINE, CLUSTERS, REORDERING = "No reordering", "Clusters", "Reordering"
MEAN = "Mean"
PAPER = {
    **{"zh-yue": (82.24, 79.91, 82.23), "zh": (78.63, 75.52, 78.97), "eu": (90.53, 90.57, 90.74)},
    **{"ja": (68.77, 67.43, 68.79), "ko": (85.72, 85.63, 85.68), "mg": (88.90, 92.72, 90.50)},
    **{"hu": (91.88, 91.97, 91.96), "et": (90.94, 91.10, 91.00), "fi": (90.29, 90.26, 90.13)},
    **{"uz": (91.08, 91.32, 91.25), "tr": (91.87, 91.95, 91.92), "kk": (86.37, 85.86, 86.49)},
    **{"ky": (66.79, 65.49, 65.18), "he": (83.72, 83.68, 83.74), "ar": (87.60, 87.96, 87.78)},
    **{"ta": (83.86, 84.08, 84.09), "te": (80.34, 80.32, 80.02)},
}


def run_experiment(
    run: Run,
    *,
    language: str,
    split: str,
    seeds: int,
    settings: Mapping[str, str],
    sentences: int,
    scored: int,
) -> Findings:
    data = read_data(run, language.split(","), split, sentences, scored)
    root = family_tree(each.language for each in data.values())
    conditions = _conditions(data, root)
    found = results_of(run, list(conditions.values()), settings, seeds)
    results = dict(zip(conditions, found, strict=True))

    def tuning_f(cluster: Branch) -> float:
        each = (_rates(results[cluster], f"{code} tuning") for code in cluster.languages)
        return float(sum(by_seed[:, 2].mean() for by_seed in each))

    cut = root.best_cut(tuning_f)
    scores: Scores = {code: {BASELINE: _rates(results[root], code)} for code in data}
    for code, each in data.items():
        for cluster in (cluster for cluster in cut if code in cluster.languages):
            scores[code][CLUSTERS] = _rates(results[cluster], code)
        scores[code][REORDERING] = _rates(results[each.language.order], code)
    methods = scores[root.languages[0]]
    scores[MEAN] = {m: np.mean([scores[code][m] for code in data], axis=0) for m in methods}
    tables = [_scores(scores), gains(scores), _sizes(data)]
    if cut:
        tables.insert(2, _clusters(root, cut, {c: tuning_f(c) for c in root.clusters()}))
    means = ", ".join(f"{m.lower()} {each[:, 2].mean():.2f}" for m, each in scores[MEAN].items())
    summary = f"Mean F over {len(data)} languages: {means}."
    return Findings(summary, _notes(data, root, settings, found), tables)


def _conditions(data: Languages, root: Branch) -> dict[Branch | str, Condition]:
    """By the branch that trains together, or by the target order."""

    def together(title: str, codes: Sequence[str], *, tuning: bool) -> Condition:
        scored = {code: data[code].scored for code in codes}
        scored |= {f"{code} tuning": data[code].tuning for code in codes if tuning}
        return Condition(title, [e for code in codes for e in data[code].train], scored)

    found: dict[Branch | str, Condition] = {root: together(BASELINE, root.languages, tuning=False)}
    for order in _orders(data):
        found[order] = Condition(
            f"Reordered to {order}",
            [example for code in root.languages for example in data[code].reordered[order]],
            {code: each.scored for code, each in data.items() if each.language.order == order},
        )
    for cluster in root.clusters():
        title = f"Cluster of {', '.join(cluster.languages)}"
        found[cluster] = together(title, cluster.languages, tuning=True)
    return found


def _orders(data: Languages) -> list[str]:
    return sorted({each.language.order for each in data.values()})


def _rates(results: Iterable[Result], name: str) -> np.ndarray:
    each = (rates(Counter(result["counts"][name])) for result in results)
    return np.array([[found["precision"], found["recall"], found["f1"]] for found in each])


def _scores(scores: Scores) -> Table:
    rows: list[list[Cell]] = []
    for code, methods in scores.items():
        papers = dict(zip(METHODS, PAPER.get(code, ()), strict=False))
        for method, by_seed in methods.items():
            cells: list[Cell] = [code, method]
            for values in by_seed.T:
                cells += [round(float(values.mean()), 3), statistics.spread(values)]
            rows.append([*cells, papers.get(method)])
    columns = ["Language", "Method", "P", "SD of P", "R", "SD of R", "F", "SD of F", "Paper's F"]
    note = (
        "Whole entities, as the mean and standard deviation over seeds. The paper's figures are from "
        "XLM-R trained on all of WikiANN in 17 languages, and scored on its test sets."
    )
    return Table("scores", "Entities by language (Table 3)", note, columns, rows)


def gains(scores: Scores) -> Table:
    rows: list[list[Cell]] = []
    for code, methods in scores.items():
        base = methods[BASELINE][:, 2]
        for method in (method for method in methods if method != BASELINE):
            own = methods[method][:, 2]
            if len(own) == 1:
                rows.append([code, method, float(own[0] - base[0]), "unknown with one seed"])
                continue
            gain = statistics.difference_over_seeds(own, base)
            verdict = "better" if gain["low"] > 0 else "worse" if gain["high"] < 0 else ""
            rows.append([code, method, gain, verdict or "within the noise"])
    columns = ["Language", "Method", "Gain in F", "Verdict"]
    note = (
        "Brackets hold 95% intervals over seeds, by Welch's t, with no correction for many tests. "
        "A gain whose interval holds 0 is within the noise."
    )
    plotted = columns[2] if isinstance(rows[0][2], dict) else ""
    return Table("gains", "Against no reordering", note, columns, rows, plotted)


def _clusters(root: Branch, cut: Sequence[Branch], totals: Mapping[Branch, float]) -> Table:
    rows: list[list[Cell]] = [
        [each.name, ", ".join(each.languages), total / len(each.languages), "yes" * (each in cut)]
        for each, total in totals.items()
    ]
    note = (
        f"Of the tree's cuts ({root.count_cuts():,}), the one with the best mean F on the tuning "
        "sentences is reported. Each cluster is trained once a seed, whichever cuts it is in."
    )
    columns = ["Branch", "Languages", "Mean F in tuning", "Chosen"]
    return Table("clusters", "Clusters of the family tree", note, columns, rows)


def _sizes(data: Languages) -> Table:
    rows: list[list[Cell]] = []
    for code, each in sorted(data.items(), key=lambda pair: pair[1].language.order):
        seen, size = {tuple(example.forms) for example in each.train}, len(each.train)
        overlap = sum(tuple(example.forms) in seen for example in each.scored) / len(each.scored)
        unchanged = (
            100 * sum(a.forms == b.forms for a, b in zip(each.train, moved, strict=True)) / size
            for moved in each.reordered.values()
        )
        counts: list[Cell] = [size, len(each.tuning), f"{len(each.scored)} {each.split}"]
        shares = [100 * overlap, 100 * each.with_verb / size, *unchanged]
        rows.append([each.language.order, code, *counts, *shares])
    percents = [
        "Scored, also in train",
        "With a verb",
        *(f"Unchanged in {o}" for o in _orders(data)),
    ]
    note = "Sentences, then percentages. The paper found a verb in 34.69% of its sentences."
    columns = ["Order", "Language", "Train", "Tuning", "Scored", *percents]
    return Table("data", "The data", note, columns, rows, decimals=dict.fromkeys(percents, 1))


def _notes(
    data: Languages, root: Branch, settings: Mapping[str, str], results: Sequence[Sequence[Result]]
) -> list[str]:
    config, usual = (asdict(registry.make_config("ner", each)) for each in (settings, {}))
    chosen = (key for key in config if key not in EXPERIMENTS["word-order"].own_settings)
    changed = ", ".join(f"{key}={config[key]}" for key in chosen if config[key] != usual[key])
    minutes = sum(result["seconds"] for each in results for result in each) / 60
    methods = "; ".join(f"{code}, {each.method}" for code, each in data.items())
    return [
        f"{len(results)} conditions × {len(results[0])} seeds of ner with "
        f"{changed or 'the default settings'}, each at its last epoch: {minutes:.0f} minutes of "
        "processor time.",
        "A language is scored on test where that is asked for and it has one, and tuned on dev. "
        "Otherwise it is scored on dev, and tuned on sentences taken out of train.",
        "Reordering trains one model for each target order, on all the languages. Only training "
        "sentences are reordered.",
        f"The verbs were found by: {methods}.",
        *["The languages have one lineage, so there is no cut to try."] * (not root.parts),
    ]
