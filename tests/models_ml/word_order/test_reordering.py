from itertools import groupby, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.languages.typology import ORDERS
from annotation.treebank.entities import Entity, decode, encode
from annotation.treebank.sentence import from_words
from models_ml.taggers.protocol import Example
from models_ml.word_order.alignment import matching
from models_ml.word_order.reordering import FIXED, Clues, arrangement, cut, reorder
from models_ml.word_order.syntax import clues_in

orders = st.sampled_from(ORDERS)


def example(forms, entities=(), open_words=()):
    return Example(forms, [None] * len(forms), (), entities=entities, open_words=open_words)


def parsed(text):
    """From `form/UPOS/head/relation`."""
    forms, tags, heads, relations = zip(*(word.split("/") for word in text.split()), strict=True)
    return from_words(forms, UPOS=tags, HEAD=heads, DEPREL=relations)


@st.composite
def trees(draw, length):
    """Of any shape, with crossing arcs too."""
    root, *rest = placed = draw(st.permutations(range(length)))
    heads = {root: -1} | {w: placed[draw(st.integers(0, n // 2))] for n, w in enumerate(rest)}
    kinds = st.sampled_from(["nsubj", "obj", "aux", "obl", "det", "advmod"])
    words = (
        f"w/{'VERB' if w == root else 'X'}/{heads[w] + 1}/{draw(kinds)}" for w in range(length)
    )
    return parsed(" ".join(words))


@st.composite
def cases(draw):
    """Each word is its own position, so it can be followed."""
    tags = st.sampled_from(["O", "O", "O", "B-PER", "I-PER", "I-LOC"])
    length = len(labels := draw(st.lists(tags, min_size=1, max_size=10)))
    verbs = st.lists(st.integers(0, length - 1), min_size=1, max_size=2, unique=True).map(sorted)
    clues = draw(verbs.map(Clues) | trees(length).map(clues_in))
    return example([*range(length)], decode(labels)), clues


@given(cases())
def test_words_and_labels_move_together_and_no_entity_is_split(case):
    before, clues = case
    labels = encode(len(before.forms), before.entities)
    for order, target in permutations(ORDERS, 2):
        after = reorder(before, clues, order, target)
        assert sorted(after.forms) == before.forms
        assert encode(len(labels), after.entities) == [labels[old] for old in after.forms]
        assert sorted((after.forms[a:b], kind) for a, b, kind in after.entities) == [
            (before.forms[a:b], kind) for a, b, kind in before.entities
        ]


@given(cases(), orders)
def test_the_parts_stay_whole_and_end_in_the_target_order(case, order):
    before, clues = case
    assert reorder(before, clues, order, order).forms == before.forms
    if roles := cut(before, clues, order):
        for target in set(ORDERS) - {order}:
            places = arrangement(roles, order, target)
            parts = groupby((old for old in places if roles[old] != FIXED), roles.__getitem__)
            assert [(role, list(words)) for role, words in parts] == [
                (role, [old for old in before.forms if roles[old] == role])
                for role in target
                if role in roles
            ]


@given(cases(), orders, orders, st.data())
def test_a_doubtful_sentence_stays_as_it_is(case, order, target, data):
    before, clues = case
    word = data.draw(st.sampled_from(before.forms))
    named = [position for entity in before.entities for position in entity.positions]
    for doubtful, known, own in (
        (before, Clues(), order),
        (before, Clues(named, clues.roles), order),
        (before, Clues(clues.verbs), ""),
        (example(before.forms, before.entities, [word]), clues, order),
        (example(before.forms, before.entities, None), clues, order),
    ):
        assert reorder(doubtful, known, own, target) is doubtful


@pytest.mark.parametrize(
    ("order", "text", "roles"),
    [
        ("SVO", "x A A v x A x", "SSSVOOO"),
        ("OVS", "A v x v", "OVSS"),
        ("SOV", "A A x x A v x", "SSOOOVV"),
        ("SOV", "x v x x v x", "SSOOVV"),
        ("OSV", "x A A A v", "OSSSV"),
        ("VSO", "x v A x x A x", "VVSSOOO"),
        ("VOS", "v A A A x", "VOOOS"),
        ("SOV", "A A v x", None),
        ("VSO", "x v x", None),
    ],
)
def test_the_papers_cut(order, text, roles):
    forms = text.split()
    entities = decode(["I-PER" if form == "A" else "O" for form in forms])
    verbs = [position for position, form in enumerate(forms) if form == "v"]
    assert cut(example(forms, entities), Clues(verbs), order) == roles


def test_a_tree_moves_the_real_subject_and_object_and_leaves_the_rest():
    tree = parsed(
        "Today/ADV/5/advmod old/ADJ/3/amod Ada/PROPN/5/nsubj has/AUX/5/aux left/VERB/0/root "
        "New/PROPN/7/compound York/PROPN/5/obj ./PUNCT/5/punct"
    )
    before = example(tree.forms, [Entity(2, 3, "PER"), Entity(5, 7, "LOC")])
    after = reorder(before, clues_in(tree), "SVO", "VOS")
    assert " ".join(after.forms) == "Today has left New York old Ada ."
    assert after.entities == [Entity(3, 5, "LOC"), Entity(6, 7, "PER")]
    straddling = example(tree.forms, [Entity(0, 3, "PER")])
    assert reorder(straddling, clues_in(tree), "SVO", "VOS") is straddling


@pytest.mark.parametrize(
    "text",
    [
        "men/NOUN/2/nsubj came/VERB/0/root tall/ADJ/1/amod",
        "a/NOUN/3/nsubj b/NOUN/3/nsubj came/VERB/0/root",
        "to/PART/2/mark err/VERB/4/csubj is/AUX/4/cop human/ADJ/0/root",
    ],
    ids=["a subject with a gap", "two subjects", "a root that is no verb"],
)
def test_a_tree_that_gives_no_clear_parts_is_doubtful(text):
    tree = parsed(text)
    assert cut(example(tree.forms), clues_in(tree), "SVO") is None


@given(st.integers(1, 4), st.integers(1, 4), st.integers(0, 999))
def test_the_alignment_is_the_heaviest_of_all_matchings(rows, columns, seed):
    weights = np.random.default_rng(seed).uniform(-1, 1, (rows, columns))
    every = (
        {row: column for row, column in enumerate(each[:rows]) if column < columns}
        for each in permutations(range(max(rows, columns)))
    )
    assert matching(weights) == max(every, key=lambda pairs: sum(weights[p] for p in pairs.items()))
