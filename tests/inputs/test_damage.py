"""Any file gives a result, or a message that names it."""

import json
import random

import pytest

from annotation.treebank.read import read
from tests.inputs.mutating import mutated, outcome
from tests.inputs.readers import (
    KAIKKI,
    MANIFEST,
    OWN_RECORD,
    SAMPLES,
    as_backup,
    corpus,
    json_lines,
    zipped,
)
from tests.lexicon.sources.samples import adverb, dump, page, saved
from tests.samples import conllu
from workbench.core.errors import UserError

ROUNDS = 60


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_is_read_and_no_damage_to_it_crashes_its_reader(tmp_path, name):
    sample, chance = SAMPLES[name], random.Random(name)
    sound = outcome(sample, tmp_path / name, sample.pack(sample.text.encode()))
    assert not isinstance(sound, UserError)
    assert sample.read is not corpus or sound[1] == []
    for _ in range(ROUNDS):
        outcome(sample, tmp_path / name, mutated(sample, chance))


def own(**fields):
    return json_lines(OWN_RECORD | fields)


LONG = "x" * 1_100
UNKNOWN_METHOD = as_backup("{}").replace(b"\x14\0\0\0\0\0", b"\x14\0\0\0\x63\0")
FINDINGS = {
    "a stray word in a record's tree": ("own.jsonl", own(tree="(NP x (DT a) (NN bit))"), "whole"),
    "two trees in a record": ("own.jsonl", own(tree="(X (DT a)) (X (NN bit))"), "whole"),
    "an empty corrected tag": (
        "own.jsonl",
        own(revised_tags=[{"position": 0, "field": "XPOS", "value": ""}]),
        "line 1",
    ),
    "a zipped treebank": ("a.conllu", zipped({"a.conllu": conllu("a/X")}), "Unpack it"),
    "a huge character reference": ("give_up.wiki", adverb(f"So &#{'9' * 4_400};"), "So &#99"),
    "a codec that is no encoding": (
        "en.xml",
        f'<?xml version="1.0" encoding="hex"?>{dump(page("a bit"))}',
        "unknown encoding",
    ),
    "a long category": ("kaikki.jsonl", json_lines(KAIKKI | {"pos": LONG}), f"'{LONG[:100]}'"),
    "long features": ("forms.jsonl", json_lines(KAIKKI | {"pos": LONG}), "forms.jsonl, line 1"),
    "a list of tables": (
        "backup.zip",
        as_backup(json.dumps(MANIFEST | {"tables": []})),
        "wrong form",
    ),
    "a file outside the storage": (
        "backup.zip",
        as_backup(json.dumps(MANIFEST | {"files": ["../x"]})),
        "wrong form",
    ),
    "an unknown method of compression": ("backup.zip", UNKNOWN_METHOD, "compression method"),
}


@pytest.mark.parametrize("kind", FINDINGS)
def test_what_once_crashed_or_passed_unseen(tmp_path, kind):
    name, content, expected = FINDINGS[kind]
    data = content if isinstance(content, bytes) else content.encode()
    assert expected in str(outcome(SAMPLES[name], tmp_path / name, data))


def test_entities_cross_to_other_words_and_undecided_punctuation_stays_so(tmp_path):
    tags = saved(tmp_path, "Ada-Bo\tB-PER\ncannot\t_\n.\t_\n", "a.iob2")
    [sentence] = read(tags, trees=saved(tmp_path, conllu("Ada/X -/X Bo/X can/X not/X ./X"), "a"))
    assert sentence.entity_tags == ["B-PER", "I-PER", "I-PER", "_", "_", "_"]
