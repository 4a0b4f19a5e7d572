from dataclasses import replace

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.treebank.entities import Entity, decode, encode
from models_ml.taggers import registry
from models_ml.taggers.ner.scores import by_category, rates, score
from models_ml.taggers.neural.encoder import Encoder
from models_ml.taggers.neural.memory import Frozen, Memory
from models_ml.taggers.protocol import Example, Prediction, TrainingData
from tests.models_ml.names import QUICK, WORDS, save_encoder, sentences
from workbench.core.errors import UserError

TEXT = ["Ada", "King", "saw", "New", "York", "."]
NAMES = [Entity(0, 2, "PER"), Entity(3, 5, "LOC")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("encoder"))


def example(forms, entities, open_words=()):
    blank = [None] * len(forms)
    return Example(forms, blank, blank, entities=entities, open_words=open_words)


def examples(count):
    return [example(forms, decode(tags)) for forms, tags in sentences(count)]


def trained(folder, train=None, dev=(), **more):
    config = registry.make_config("ner", {"encoder": folder, **QUICK, **more})
    data = TrainingData(train or examples(48), dev)
    return registry.tagger_class("ner").train(data, config, seed=1, report=lambda *_: None)


@pytest.fixture(scope="module")
def tagger(folder):
    return trained(folder)


def test_it_finds_entities_and_says_how_sure_it_is(tagger):
    assert tagger.tag([TEXT, []]) == [Prediction(encode(6, NAMES), []), Prediction([], [])]
    found, nothing = tagger.entities([TEXT, []])
    assert [entity for entity, _ in found] == NAMES and nothing == []
    assert all(0.5 < chance <= 1 for _, chance in found)


@settings(max_examples=15, deadline=None)
@given(st.lists(st.sampled_from([*WORDS, "", "[SEP]", "未知"]), max_size=50))
def test_any_sentence_is_tagged_whole_and_in_valid_iob2(tagger, forms):
    [(tags, _)] = tagger.tag([forms])
    assert tags == encode(len(forms), decode(tags))


def test_unmarked_words_of_an_unfinished_sentence_are_not_taught_as_outside(folder):
    people = [
        example(each.forms, [e for e in each.entities if e.category == "PER"], None)
        for each in examples(48)
    ]
    tagger, test = trained(folder, examples(16) + people), examples(100)[50:]
    counts = by_category(test, tagger.tag([each.forms for each in test]))
    assert rates(counts["LOC"])["f1"] > 70


@pytest.mark.parametrize("preset", ["quick", "paper"])
def test_a_seed_gives_one_model_whatever_dev_is_and_its_file_tags_the_same(
    folder, tmp_path, preset
):
    for name, dev in {"a": [], "b": [example(TEXT, [Entity(2, 3, "PER")])]}.items():
        tagger = trained(folder, examples(16), dev, preset=preset, epochs=2)
        tagger.save(tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert registry.load(tmp_path / "a").entities([TEXT]) == tagger.entities([TEXT])


def test_the_paper_preset_tunes_only_the_embeddings_that_the_data_uses(folder):
    tagger = trained(folder, [example(TEXT, NAMES)], preset="paper")
    tuned = tagger.encoder.embeddings
    assert len(tuned.rows) == len(TEXT) + 2 and len(tagger.encoder.tuned) == 3
    assert not torch.allclose(tuned.rows, tuned.table[tagger.pieces], atol=0.001)


def test_tuned_embeddings_start_as_the_pretrained_ones(folder):
    plain, tuned = (Encoder(folder, layers=3, tuned=3, device=torch.device("cpu")) for _ in "ab")
    tuned.tune_embeddings(tuned.pieces_of(TEXT[:2]))
    batch = [TEXT, TEXT[3:] * 9]
    vectors = [encoder.eval()(encoder.read(batch)) for encoder in (plain, tuned)]
    assert torch.allclose(*vectors, atol=0.01)


def test_a_rejected_span_is_unlearnt_though_its_words_stay_undecided(folder):
    text = ["Oslo", "met", "Kim", "."]
    rejected = replace(example(text, [], None), literals=[(2,)])
    before, after = (trained(folder, examples(32) + more) for more in ([], [rejected] * 16))
    spans = [[e.span for e in decode(tagger.tag([text])[0].tags)] for tagger in (before, after)]
    assert (2, 3) in spans[0] and (2, 3) not in spans[1] and (0, 1) in spans[1]


def test_it_needs_an_entity_and_embeddings_need_all_layers(folder):
    with pytest.raises(UserError, match="nothing to learn"):
        trained(folder, [example(TEXT, [])])
    with pytest.raises(UserError, match="raise tuned_layers"):
        trained(folder, tuned_embeddings=1, tuned_layers=1)


def test_scores_count_whole_entities_and_only_where_gold_speaks():
    found = Prediction(encode(6, [Entity(0, 1, "PER"), Entity(3, 5, "LOC")]), [])
    assert score([example(TEXT, NAMES)], [found])["entity_f1"] == 50
    assert score([example(TEXT, NAMES[1:])], [found])["entity_precision"] == 50
    assert score([example(TEXT, NAMES[1:], None)], [found])["entity_precision"] == 100
    assert score([example(TEXT, NAMES[1:], [0])], [found])["entity_precision"] == 100


def test_memory_forgets_what_was_used_longest_ago_and_hides_the_past_from_training():
    memory, sentence = Memory(most_bytes=16), [Frozen(torch.zeros(2), None)]
    memory.put("a", sentence)
    memory.put("b", sentence)
    memory.get("a")
    memory.put("c", sentence)
    assert [key for key in "abc" if memory.get(key)] == ["a", "c"]
    with memory.afresh():
        memory.put("b", sentence)
        assert [key for key in "abc" if memory.get(key)] == ["b"]
