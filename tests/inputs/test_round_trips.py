"""Whatever is written is read back the same, for any words. The examples are the same in every run."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree

from annotation.treebank import mwes
from annotation.treebank.entities import SCHEMES, Annotation
from annotation.treebank.iob import plain_lines
from annotation.treebank.read import read
from annotation.treebank.sentence import CONLLULEX, CUPT, from_words
from annotation.treebank.write import write
from annotation.treebank.write_entities import iob_text, with_entities
from annotation.treebank.write_record import Habits, record_text
from lexicon.exports.files import Export
from lexicon.exports.items import Item
from lexicon.models import Lexicon
from lexicon.sources.articles import expression
from lexicon.sources.read import read_lexicon
from lexicon.sources.records import EntryRecord, ReadingRecord
from tests.inputs.readers import json_lines
from tests.lexicon.sources.samples import saved


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        suppress_health_check=list(HealthCheck),
    )


AWKWARD = ["#", "_", "O", "1", "=1+1", "'=", '"', "a,b;c|d", "<b>&", "\\", "10 000", "f(s)", "🙂"]
CHARACTERS = st.characters(exclude_categories=["Cs", "Cc", "Cn"], exclude_characters="\ufeff")
TEXT = (st.sampled_from(AWKWARD) | st.text(CHARACTERS, min_size=1, max_size=6)).map(
    lambda text: text.strip().strip("\u200b").strip() or "x"
)
CATEGORIES = st.sampled_from(["ADV", "LVC.full", "WORK-OF-ART", "人名"])
ENTITY_TAGS = st.sampled_from(["O", "_", "B-PER", "I-PER", "B-WORK-OF-ART", "I-WORK-OF-ART"])


@st.composite
def annotated(draw):
    """A sentence's words, its MWEs and its entities."""
    words = draw(st.lists(st.tuples(TEXT, ENTITY_TAGS), min_size=1, max_size=5))
    forms, tags = map(list, zip(*words, strict=True))
    spans = st.sets(st.integers(0, len(forms) - 1), min_size=1).map(sorted).map(tuple)
    marked = draw(st.sets(st.builds(mwes.Mwe, spans, CATEGORIES), max_size=3))
    return forms, sorted(marked), Annotation.from_tags(tags)


CORPORA = st.lists(annotated(), min_size=1, max_size=3)


@pytest.fixture
def parse(tmp_path):
    return lambda text, name: list(read(saved(tmp_path, text, name)))


def unchanged(format, sentences):
    return "".join(write(format, [(each, None) for each in sentences], [sentences[0].columns]))


@pytest.mark.parametrize("format", ["conllu", "cupt", "ptb"])
@seeded(25)
@given(corpus=CORPORA)
def test_treebanks_keep_words_and_labels_and_then_their_bytes(parse, format, corpus):
    coded = [
        (with_entities(from_words(forms), entities), mwes.encode(len(forms), marked))
        for forms, marked, entities in corpus
    ]
    text = "".join(write(format, coded))
    sentences = parse(text, f"a.{format}")
    for sentence, (forms, marked, entities) in zip(sentences, corpus, strict=True):
        assert sorted(sentence.mwes) == marked
        if format == "ptb":  # Brackets have no place for entities, or for a plain space.
            assert sentence.forms == [form.replace(" ", "\u00a0") for form in forms]
        else:
            assert (sentence.forms, sentence.entities) == (forms, entities)
    assert unchanged(format, sentences) == text


@seeded(25)
@given(corpus=CORPORA, columns=st.permutations(CUPT) | st.just(CONLLULEX))
def test_any_order_of_columns_is_kept(parse, corpus, columns):
    format, text = "cupt" if len(columns) == len(CUPT) else "conllu", ""
    for forms, _, _ in corpus:
        # A row that opens with # is a comment, so no format can have such a word first.
        rows = [{"ID": str(n), "FORM": f"w{form}"} for n, form in enumerate(forms, 1)]
        text += "".join("\t".join(row.get(name, "_") for name in columns) + "\n" for row in rows)
        text += "\n"
    sentences = parse(text := f"# global.columns = {' '.join(columns)}\n{text}", "a.txt")
    assert unchanged(format, sentences) == text
    coded = [
        (s, mwes.encode(len(s.forms), marked))
        for s, (_, marked, _) in zip(sentences, corpus, strict=True)
    ]
    again = parse("".join(write(format, coded, [tuple(columns)])), "b.txt")
    assert [sorted(each.mwes) for each in again] == [marked for _, marked, _ in corpus]


SPACE = st.sampled_from([" ", "\n  ", "\t"])
LEAVES = st.sampled_from(["(NN a)", "(-NONE- *T*-1)", "(-LRB- -LRB-)", "(# #)", "(CD 1\\/2)"])
PHRASES = st.recursive(
    LEAVES,
    lambda inner: st.builds(
        lambda space, children: f"(NP-1{space}{space.join(children)})",
        SPACE,
        st.lists(inner, min_size=1, max_size=3),
    ),
    max_leaves=6,
)
TREES = st.builds("({} {})".format, st.sampled_from(["", "ROOT", "S"]), PHRASES)


@seeded(25)
@given(trees=st.lists(TREES, min_size=1, max_size=3), gap=st.sampled_from(["", " ", "\n", "\n\n"]))
def test_any_tree_comes_back_as_it_was_laid_out(parse, trees, gap):
    sentences = parse(gap.join(trees), "a.ptb")
    assert unchanged("ptb", sentences) == "".join(f"{tree}\n\n" for tree in trees)
    assert [len(s.forms) for s in sentences] == [
        sum(map(tree.count, ["(NN ", "(-LRB- ", "(# ", "(CD "])) for tree in trees
    ]


@seeded(40)
@given(corpus=CORPORA, scheme=st.sampled_from([*SCHEMES]))
def test_iob_keeps_words_and_entities_in_every_scheme(parse, corpus, scheme):
    text = "".join(f"{plain_lines(f, e.tags(len(f), scheme))}\n\n" for f, _, e in corpus)
    sentences = parse(text, "a.iob")
    assert [(s.forms, s.entities) for s in sentences] == [(f, e) for f, _, e in corpus]
    assert "".join(iob_text(s, s.entities, s.layout.split()[3]) for s in sentences) == text
    again = parse(unchanged("iob2", sentences), "b.iob2")
    assert [(s.forms, s.entities) for s in again] == [(f, e) for f, _, e in corpus]


@seeded(40)
@given(
    sentence=annotated(),
    shape=st.sampled_from(["tokens", "tags", "spans of characters", "spans of words"]),
)
def test_a_record_takes_any_entities_in_its_own_shape(parse, sentence, shape):
    forms, _, entities = sentence
    record = {"tokens": forms} | {
        "tags": {"ner_tags": ["O"] * len(forms)},
        "spans of characters": {"text": " ".join(forms), "label": []},
        "spans of words": {"entities": []},
    }.get(shape, {})
    [source] = parse(line := json_lines(record), "a.jsonl")
    habits = Habits.of([line])
    assert record_text(source, source.entities, habits) == line
    [again] = parse(record_text(source, entities, habits), "b.jsonl")
    assert (again.forms, again.entities) == (forms, entities)


@seeded(4)
@given(
    corpus=st.lists(annotated(), min_size=4, max_size=8), format=st.sampled_from(["cupt", "ptb"])
)
def test_our_own_json_lines_give_back_the_source(
    empty_project, import_text, export, corpus, format
):
    coded = [(from_words(forms), mwes.encode(len(forms), marked)) for forms, marked, _ in corpus]
    import_text(text := "".join(write(format, coded)), "a.txt")
    import_text(export("jsonl"), "a.jsonl")
    assert export(format) == text


LINES = st.lists(TEXT, max_size=2, unique=True)
HEADWORDS = st.builds("{} {}".format, TEXT, TEXT).map(expression)
READINGS = st.builds(ReadingRecord, st.sampled_from(["Adverb", "Verb", "VID"]), LINES, LINES, LINES)
ENTRIES = st.builds(
    EntryRecord,
    HEADWORDS,
    st.lists(READINGS, min_size=1, max_size=2, unique_by=lambda reading: reading.pos),
    st.lists(HEADWORDS, max_size=1),
    st.booleans(),
    source=TEXT,
    url=TEXT,
    revision=st.none() | st.integers(1, 10**12),
    flexibility=st.sampled_from(["", "fixed", "open"]),
)
LEXICONS = st.lists(ENTRIES, min_size=1, max_size=3, unique_by=lambda entry: entry.headword)


def exported(entries, format):
    export = Export(Lexicon(name="Mine"), format, {})
    export._items = lambda: (Item(number, entry, []) for number, entry in enumerate(entries))
    export._from_wiktionary = bool
    return b"".join(export.pieces())


@seeded(25)
@given(entries=LEXICONS)
def test_a_lexicon_is_the_same_in_every_format(tmp_path, entries):
    for format in ("tsv", "csv", "xlsx", "jsonl"):
        found = read_lexicon([saved(tmp_path, exported(entries, format), f"a.{format}")])
        assert found.entries == sorted(entries, key=lambda entry: entry.headword), format
    # TEI is only written, so an XML parser stands in for its reader.
    tei, readings = (
        etree.fromstring(exported(entries, "tei")),
        [r for e in entries for r in e.readings],
    )
    texts = {name: [e.text for e in tei.iter(f"{{*}}{name}")] for name in ("orth", "def", "quote")}
    assert texts == {
        "orth": [form for entry in entries for form in (entry.headword, *entry.variants)],
        "def": [gloss for reading in readings for gloss in reading.glosses],
        "quote": [example for reading in readings for example in reading.examples],
    }
