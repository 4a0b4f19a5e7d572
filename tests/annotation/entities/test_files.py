"""Reading and writing files of entities, with no database."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.treebank.entities import SCHEMES, Annotation, Entity, decode, encode
from annotation.treebank.iob import parse_layout
from annotation.treebank.read import read
from annotation.treebank.read_jsonl import JsonFile
from annotation.treebank.write_entities import iob_text
from annotation.treebank.write_record import Habits, record_text
from workbench.core.errors import InputError, UserError

WORDS = ["#", "Mona", "Lisa", "Ada", "Bo", "sang"]
ENTITIES = [Entity(1, 3, "WORK-OF-ART"), Entity(3, 4, "PER"), Entity(4, 5, "PER")]
IOB2 = "O B-WORK-OF-ART I-WORK-OF-ART B-PER B-PER O"


def written(sentence, entities):
    return record_text(sentence, entities, Habits.of([sentence.record]))


def lines(pattern, tags=IOB2):
    rows = enumerate(zip(WORDS, tags.split(), strict=True), 1)
    return "".join(pattern.format(n=n, word=word, tag=tag) + "\n" for n, (word, tag) in rows) + "\n"


IOB_FILES = {
    "tabs": lines("{word}\t{tag}"),
    "spaces": lines("{word} {tag}"),
    "WikiANN": lines("en:{word}\t{tag}"),
    "CoNLL-2003": "-DOCSTART- -X- -X- O\n\n"
    + lines("{word} NNP I-NP {tag}", "O I-WORK-OF-ART I-WORK-OF-ART I-PER B-PER O"),
    "BIOES": lines("{word}\t{tag}", "O B-WORK-OF-ART E-WORK-OF-ART S-PER S-PER O"),
    "Universal NER": "# sent_id = 1\n# text = # Mona\n" + lines("{n}\t{word}\t{tag}\t-\t-"),
}


@pytest.fixture
def sentences(tmp_path):
    def of(text, name="corpus.txt", tag_names=()):
        (tmp_path / name).write_bytes(text.encode())
        return list(read(JsonFile(tmp_path / name, "utf-8", tag_names)))

    return of


@pytest.mark.parametrize("kind", IOB_FILES)
def test_an_iob_file_gives_its_entities_and_comes_back_with_only_corrections(sentences, kind):
    text = IOB_FILES[kind]
    [sentence] = sentences(text)
    assert (sentence.forms, sentence.entities) == (WORDS, Annotation(ENTITIES))
    scheme = parse_layout(sentence.layout).scheme
    assert iob_text(sentence, sentence.entities, scheme) == text

    corrected = Annotation([ENTITIES[0]._replace(category="LOC"), *ENTITIES[1:]])
    assert iob_text(sentence, corrected, scheme) == text.replace("WORK-OF-ART", "LOC")
    [windows] = sentences("\ufeff\r\n" + text.rstrip().replace("\n", "\r\n"))
    assert iob_text(windows, windows.entities, scheme) == text


@pytest.mark.parametrize(
    ("row", "cause"),
    [("Cy\tPERSON", "not an entity tag"), ("Cy", "1 column"), ("Cy\tNN\tO", "3 columns")],
)
def test_a_bad_iob_row_is_refused_with_its_line(sentences, row, cause):
    with pytest.raises(InputError, match=f"line 9.*{cause}"):
        sentences(f"{IOB_FILES['tabs']}Hi\tO\n{row}\n")


@given(st.lists(st.sampled_from(["O", "B-A", "I-A", "B-B", "I-B"])), st.sampled_from([*SCHEMES]))
def test_every_scheme_keeps_every_entity(tags, scheme):
    assert decode(encode(len(tags), decode(tags), scheme)) == decode(tags)


TEXT, TOKENS = "🙂 Ada Bo sang.", ["🙂", "Ada", "Bo", "sang", "."]
# Each with "Ada Bo" as a person, and then with "Bo" as a place.
RECORDS = {
    "named tags": (
        {"tokens": TOKENS, "ner_tags": ["O", "B-PER", "I-PER", "O", "O"]},
        {"ner_tags": ["O", "O", "B-LOC", "O", "O"]},
    ),
    "WikiANN": (
        {"tokens": TOKENS, "ner_tags": [0, 1, 2, 0, 0], "langs": ["en"], "spans": ["PER: Ada Bo"]},
        {"ner_tags": [0, 0, 5, 0, 0], "spans": ["LOC: Bo"]},
    ),
    "doccano": ({"text": TEXT, "label": [[2, 8, "PER"]]}, {"label": [[6, 8, "LOC"]]}),
    "Prodigy": (
        {"text": TEXT, "spans": [{"start": 2, "end": 8, "token_start": 1, "label": "PER"}]},
        {"spans": [{"start": 6, "end": 8, "token_start": 2, "label": "LOC"}]},
    ),
    "spans of words": (
        {"tokens": TOKENS, "entities": [{"start": 1, "end": 3, "type": "PER"}]},
        {"entities": [{"start": 2, "end": 3, "type": "LOC"}]},
    ),
}


@pytest.mark.parametrize("kind", RECORDS)
def test_a_record_gives_its_entities_and_comes_back_in_its_own_shape(sentences, kind):
    record, change = RECORDS[kind]
    record = record | {"meta": {"source": "wire"}}
    line = json.dumps(record, separators=(",", ":")) + "\n"
    [sentence] = sentences(line)
    assert (sentence.forms, sentence.entities) == (TOKENS, Annotation([Entity(1, 3, "PER")]))
    assert written(sentence, sentence.entities) == line
    assert json.loads(written(sentence, Annotation([Entity(2, 3, "LOC")]))) == record | change

    partial = Annotation([Entity(2, 3, "LOC")], frozenset({0, 1}))
    assert sentences(written(sentence, partial))[0].entities == partial


def doccano(start, end, **more):
    return {"start_offset": start, "end_offset": end, "label": "Full name", **more}


@pytest.mark.parametrize(
    ("key", "other", "before", "after"),
    [
        ("tags", ["S-Full_name", "O"], ["O", "O"], ["S-Full_name", "S-Full_name"]),
        ("entities", [[0, 3, "Full name"]], [], [[0, 3, "Full name"], [4, 6, "Full name"]]),
        ("entities", [], [doccano(0, 3, id=7)], [doccano(0, 3, id=7), doccano(4, 6)]),
    ],
)
def test_a_corrected_record_follows_its_file_and_keeps_its_spans_fields(
    sentences, key, other, before, after
):
    given = [json.dumps({"text": "Ada Bo", key: marks}) for marks in (other, before)]
    entities = Annotation([Entity(0, 1, "Full_name"), Entity(1, 2, "Full_name")])
    text = record_text(sentences("\n".join(given))[1], entities, Habits.of(given))
    assert json.loads(text)[key] == after


@pytest.mark.parametrize(
    ("line", "notes"),
    [
        ('{"text": "Ada Bo", "label": [[0.0, "3", "PER"]]}', []),
        ('{"text": " Ada Bo", "label": [[0, 3, "PER"]]}', ["inside a word"]),
        ('{"text": "Ada Bo", "names": [[0, 3, "PER"]]}', ["unannotated"]),
    ],
)
def test_a_record_that_may_be_misread_is_reported(tmp_path, line, notes):
    (tmp_path / "a.jsonl").write_text(line)
    given = []
    assert len(list(read(JsonFile(tmp_path / "a.jsonl", "utf-8"), note=given.append))) == 1
    assert len(given) == len(notes)
    assert all(map(str.__contains__, given, notes))


def test_numbered_tags_need_their_names(sentences):
    line = '{"tokens": ["Ada", "sang"], "ner_tags": [1, 0]}\n'
    with pytest.raises(InputError, match=r"line 1.*--tag-names"):
        sentences(line)
    [sentence] = sentences(line, tag_names=("O", "B-PER"))
    assert sentence.entities.entities == [Entity(0, 1, "PER")]
    with pytest.raises(UserError, match="none stands for B-LOC"):
        written(sentence, Annotation([Entity(0, 1, "LOC")]))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"tokens": ["a", "b"], "ner_tags": ["O"]}', "2 words but 1 tags"),
        ('{"text": "a b", "spans": [[0, 3, "X"], [2, 3, "Y"]]}', "overlap"),
        ('{"text": "a b", "tokens": ["a", "c"], "spans": []}', "not in the text"),
        ('{"text": "a b", "spans": [{"start": 0}]}', "unexpected form"),
        ('{"text": "cut sho', "not one whole JSON object"),
    ],
)
def test_a_bad_record_is_refused_with_its_line(sentences, line, cause):
    with pytest.raises(InputError, match=f"line 2.*{cause}"):
        sentences(f'{{"text": "Fine."}}\n{line}\n')
