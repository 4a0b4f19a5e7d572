from dataclasses import replace
from itertools import combinations, product

import pytest
import torch

from annotation.treebank.mwes import Mwe
from models_ml.taggers import registry
from models_ml.taggers.mwe_neural import labels
from models_ml.taggers.mwe_neural.config import ENGLISH, MULTILINGUAL, NeuralConfig
from models_ml.taggers.mwe_neural.evidence import Evidence
from models_ml.taggers.protocol import TrainingData
from tests.models_ml import idioms
from tests.models_ml.idioms import GAPPED, LITERAL, SINGLE, example
from workbench.core.errors import UserError

GOLD = list(map(example, idioms.TEXTS))
# Copies of one sentence would share a fold, and so know nothing of each other.
VARIED = [
    example(text.replace("we/", f"{subject}/"))
    for subject in ("we", "they", "I", "you", "he", "she", "it", "who")
    for text in idioms.TEXTS
]
TOOK_OFF = Mwe((1, 4), "VPC")


@pytest.fixture(scope="module")
def train(tmp_path_factory):
    encoder = idioms.save_encoder(tmp_path_factory.mktemp("encoder"))

    def run(examples, lexicon=None, dev=(), **settings):
        config = registry.make_config("mwe-neural", idioms.QUICK | {"encoder": encoder} | settings)
        data = TrainingData(examples, dev, lexicon or {}, language="en")
        return registry.tagger_class("mwe-neural").train(data, config, seed=0, report=lambda *_: 0)

    return run


@pytest.fixture(scope="module")
def model(train):
    return train(VARIED, epochs="6")


def chance(model, text, mwe=TOOK_OFF):
    return model.probabilities([example(text).forms], [[mwe]])[0][0]


def partly(text, **known):
    return replace(example(text), **{"mwes": [], "open_words": None} | known)


def test_each_set_of_mwes_that_fits_a_plane_has_one_sequence_and_no_other_set_has_any():
    length, allowed, boundary = 5, labels.transitions().tolist(), len(labels.LABELS)
    paths = [(boundary,)]
    for _ in range(length):
        paths = [
            (*p, label) for p, label in product(paths, range(boundary)) if allowed[p[-1]][label]
        ]
    paths = [path[1:] for path in paths if allowed[path[-1]][boundary]]
    read = [frozenset(labels.decode(path)) for path in paths]
    assert len(set(read)) == len(paths)
    spans = [span for n in range(1, 6) for span in combinations(range(length), n)]
    for span in spans:
        admitted = labels.holding(length, span)[torch.arange(length), torch.tensor(paths)].all(1)
        assert admitted.tolist() == [span in found for found in read]
    for pair in combinations(spans, 2):
        fits = len(labels.planes_of(Mwe(span, "X") for span in pair)) == 1
        assert fits == (frozenset(pair) in read)


def test_it_finds_tags_and_mwes_of_every_shape(model):
    assert model.tag([one.forms for one in GOLD]) == [(one.tags, one.mwes) for one in GOLD]
    assert chance(model, GAPPED) > 0.8 > 0.2 > chance(model, LITERAL)


def test_the_readings_of_a_span_share_its_probability(model):
    asked = [TOOK_OFF, Mwe((1, 4), "N"), Mwe((1, 4), "new")]
    sentences = [GOLD[4].forms, GOLD[2].forms, GOLD[0].forms]
    [literal], [], found = model.probabilities(sentences, [[TOOK_OFF], [], asked])
    assert literal == pytest.approx(chance(model, LITERAL), abs=0.001)
    assert found[0] == max(found) and sum(found) == pytest.approx(chance(model, GAPPED), abs=0.001)


def test_a_saved_model_answers_the_same_and_training_repeats(model, train, tmp_path):
    model.save(tmp_path / "first")
    train(VARIED, epochs="6").save(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    assert chance(registry.load(tmp_path / "first"), GAPPED) == chance(model, GAPPED)


def test_it_takes_empty_odd_and_long_sentences(model):
    sentences = [[], ["", " ", "\0", "🙂", "x" * 2000], GOLD[1].forms * 40]
    assert [len(found.tags) for found in model.tag(sentences)] == [0, 5, 240]
    assert model.probabilities(sentences, [[], [], []]) == [[], [], []]


def learnt_from(train, **given):
    return Evidence.learn(TrainingData(train, [], language="en", **given))


def facts(hints):
    return {hint.positions: hint.facts for hint in hints if hint.facts and hint.is_match}


def test_a_training_mwe_never_vouches_for_itself():
    evidence, hints = learnt_from([GOLD[0]] * 3)
    assert [facts(found) for found in hints] == [{}] * 3
    unmarked = learnt_from([replace(GOLD[0], mwes=[])] * 3)[1]
    assert [h for h in hints[0] if h.facts] == [h for h in unmarked[0] if h.facts]
    assert "learnt gapped as VPC" in facts(evidence.hints(["she", "takes", "it", "off"]))[1, 3]
    _, hints = learnt_from(GOLD)
    assert "gapped for 1 against 1" in facts(hints[0])[1, 4]


def test_a_word_brings_its_habits_to_a_new_expression():
    evidence, _ = learnt_from([GOLD[1]] * 3, lexicon={"sour milk": ["N"]})
    found = {hint.positions: hint.facts for hint in evidence.hints(["sour", "creams"])}
    assert "begins listed 1" in found[0,] and {"begins 0", "ends 3"} < set(found[1,])


def test_the_lexicon_is_matched_inflected_and_gapped_as_its_entries_allow():
    lexicon = {"take off": ["VID"], "the off": ["ADV"]}
    for chosen, found in (({}, (1, 4)), ({"take off": "fixed", "the off": "open"}, (2, 4))):
        evidence, _ = learnt_from([], lexicon=lexicon, flexibilities=chosen)
        assert list(facts(evidence.hints(GOLD[0].forms))) == [found]


def test_undecided_is_not_literal(train):
    labelled = [partly(GAPPED, mwes=[TOOK_OFF])] * 4
    assert chance(train(labelled + [partly(GAPPED)] * 24), GAPPED) > 0.8
    assert chance(train(labelled + [partly(GAPPED, literals=[(1, 4)])] * 24), GAPPED) < 0.35


def test_labels_that_are_all_mwes_do_not_make_everything_one(train):
    model = train([partly(GAPPED, mwes=[TOOK_OFF])] * 20, epochs="5")
    assert model.tag([GOLD[0].forms])[0].mwes == [TOOK_OFF]


def test_one_corpus_may_give_the_tags_and_another_the_mwes(train):
    untagged = [replace(one, tags=[None] * len(one.forms)) for one in GOLD[:1]]
    model = train(untagged * 10 + [partly(GAPPED)] * 30)
    assert model.tag([GOLD[0].forms]) == [(GOLD[0].tags, [TOOK_OFF])]
    assert train(untagged * 10).tag([GOLD[0].forms]) == [(["_"] * 5, [TOOK_OFF])]


def test_with_tags_alone_it_has_no_opinion_of_mwes(train):
    model = train([partly(SINGLE)] * 10, {"take off": ["VID"]}, dev=[partly(SINGLE)])
    assert model.tag([example(SINGLE).forms]) == [(example(SINGLE).tags, [])]
    assert chance(model, GAPPED) == 0.5
    with pytest.raises(UserError, match="Label some occurrences"):
        train([partly(SINGLE, tags=[None] * 4)])


def test_with_literal_uses_alone_it_suggests_literal(train):
    model = train([partly(LITERAL, literals=[(1, 4)])] * 10, tuned_layers="1")
    assert chance(model, LITERAL) < 0.1


def test_the_default_encoder_follows_the_language():
    assert [*map(NeuralConfig().encoder_for, ["en-GB", "fa"])] == [ENGLISH, MULTILINGUAL]
