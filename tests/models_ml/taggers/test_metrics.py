from dataclasses import replace

import pytest

from annotation.treebank.mwes import Mwe
from models_ml.taggers import metrics
from models_ml.taggers.protocol import Prediction
from tests.models_ml.taggers.corpus import example

GOLD = example("[RB quite/RB a/DT few/JJ ] { a/DT bit/NN } so/ far/RB")
WHOLE = Mwe((0, 1, 2), "RB")


def predicted(*mwes):
    return Prediction(["RB", "DT", "JJ", "DT", "JJ", "RB", "RB"], list(mwes))


@pytest.mark.parametrize(
    ("mwes", "errors"),
    [
        ([WHOLE], []),
        ([], [("missed", WHOLE, None)]),
        ([Mwe((0, 1, 2), "DT")], [("category", WHOLE, Mwe((0, 1, 2), "DT"))]),
        ([Mwe((0,), "RB"), Mwe((1, 2), "DT")], [("other", WHOLE, Mwe((0,), "RB"))]),
        ([WHOLE, Mwe((3, 4), "RB")], [("false", None, Mwe((3, 4), "RB"))]),
        ([WHOLE, Mwe((5, 6), "RB")], []),
    ],
)
def test_errors_fall_into_four_kinds_and_an_undecided_span_is_none(mwes, errors):
    assert metrics.mwe_errors(GOLD, predicted(*mwes)) == errors


def test_scores_count_only_what_is_decided():
    prediction = predicted(Mwe((0, 1, 2), "DT"), Mwe((3, 4), "RB"), Mwe((5, 6), "RB"))
    assert metrics.score([GOLD], [prediction]) == {
        "words": 7,
        "accuracy": 83.33,
        "mwe_gold": 1,
        "mwe_precision": 50,
        "mwe_recall": 100,
        "mwe_f1": 66.67,
        "mwe_token_precision": 60,
        "mwe_token_recall": 100,
        "mwe_token_f1": 75,
        "mwe_labelled_f1": 0,
    }


def test_a_fully_marked_sentence_counts_a_prediction_that_no_entry_matches():
    stray = predicted(WHOLE, Mwe((5, 6), "RB"))
    assert metrics.score([replace(GOLD, open_words=[])], [stray])["mwe_precision"] == 50
    assert metrics.score([replace(GOLD, open_words=[5, 6])], [stray])["mwe_precision"] == 100
