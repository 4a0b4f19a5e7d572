import re
from dataclasses import replace

import pytest

from annotation.treebank.mwes import Mwe
from annotation.treebank.read import read
from models_ml.taggers import metrics
from models_ml.taggers.parseme import Measures
from models_ml.taggers.protocol import Example, Prediction
from tests.data import DATA, needs_data
from tests.models_ml.taggers.corpus import example
from workbench.core.inputs import InputFile

OFFICIAL = re.compile(r"\* (?:(\S+): )?(MWE|Tok)-based: P=(\d+)/(\d+)=\S+ R=\d+/(\d+)=\S+ F=(\S+)")
NAMES = {
    "": "all",
    "Continuous": "continuous",
    "Discontinuous": "discontinuous",
    "Multi-token": "several words",
    "Single-token": "one word",
    "Seen-in-train": "seen",
    "Unseen-in-train": "unseen",
    "Variant-of-train": "variant",
    "Identical-to-train": "identical",
}
NEED_TRAIN = {"seen", "unseen", "variant", "identical"}


def marked(text, *spans):
    return replace(example(text), mwes=[Mwe(span, "V") for span in spans], open_words=[])


def measured(train, gold, predictions, language):
    measures = Measures(train, language)
    for pair in zip(gold, predictions, strict=True):
        measures.add(*pair)
    return {row["name"]: row for row in measures.rows()}


def test_a_word_counts_for_one_pair_of_mwes_and_the_best_pairs_are_taken():
    gold = marked("a b c d e", (0, 1, 2), (3, 4))
    found = Prediction(gold.tags, [Mwe((1, 2, 3, 4), "V"), Mwe((0, 1), "V")])
    scores = metrics.score([gold], [found])
    assert (scores["mwe_f1"], scores["mwe_token_recall"]) == (0, 80)


def test_without_lemmas_an_inflected_mwe_is_still_seen():
    gold = [marked("she took it off", (1, 3)), marked("give up", (0, 1))]
    found = [Prediction(one.tags, one.mwes) for one in gold]
    rows = measured([marked("take off", (0, 1))], gold, found, "en")
    assert [rows[name]["gold"] for name in ("seen", "variant", "unseen")] == [1, 1, 1]


def examples_in(path):
    return [
        Example(s.forms, blank, blank, s.mwes, open_words=[], lemmas=s.column("LEMMA"))
        for s in (read(InputFile(path)) if path.exists() else ())
        for blank in [[None] * len(s.forms)]
    ]


@needs_data
@pytest.mark.parametrize("language", ["en", "de", "fa"])
def test_the_figures_are_those_of_the_shared_tasks_scorer(language):
    folder = DATA / "mwe" / f"parseme-{language}"
    names = f"{language}.train", f"{language}.test", "system-output"
    train, gold, output = (examples_in(folder / f"{name}.cupt.gz") for name in names)
    predictions = [Prediction(one.tags, one.mwes) for one in output]
    rows, scores = measured(train, gold, predictions, language), metrics.score(gold, predictions)
    official = OFFICIAL.findall((folder / "system-scores.txt").read_text())
    assert len(official) > 10
    ours, theirs = {}, {}
    for title, unit, *counts, f1 in official:
        name, prefix = NAMES.get(title, title), "token_" * (unit == "Tok")
        if name == "all":
            assert scores[f"mwe_{prefix}f1"] == pytest.approx(100 * float(f1))
        if train or name not in NEED_TRAIN:
            row = rows.get(name, {})
            ours[name, unit] = [row.get(prefix + count, 0) for count in ("hits", "found", "gold")]
            theirs[name, unit] = list(map(int, counts))
    assert ours == theirs
