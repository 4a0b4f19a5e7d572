"""Writing a sentence's entities: as IOB lines, as JSON, or in CoNLL-U's MISC."""

import json
from collections.abc import Iterable
from itertools import compress

from annotation.treebank.entities import UNDECIDED, Annotation, Entity
from annotation.treebank.iob import parse_layout, plain_lines
from annotation.treebank.sentence import EMPTY, MISC_ENTITY, Sentence
from annotation.treebank.tags import with_table


def iob_text(sentence: Sentence, entities: Annotation, scheme: str = "") -> str:
    """A word and its IOB2 tag a line. Given a scheme, the sentence's own lines with tags in that."""
    length = len(sentence.forms)
    if not scheme:
        return f"{plain_lines(sentence.forms, entities.tags(length))}\n\n"
    layout, lines = parse_layout(sentence.layout), sentence.iob.rstrip("\n")
    tags = entities.tags(length, scheme)
    if scheme == layout.scheme:
        if entities == sentence.entities:
            return f"{lines}\n\n"
        # An entity that nobody has touched keeps its tags, even ones that break the scheme.
        for start, end, category in set(entities.entities) & set(sentence.entities.entities):
            if not start or tags[start - 1][2:] != category:
                tags[start:end] = sentence.entity_tags[start:end]
    return f"{layout.with_tags(lines, tags)}\n\n"


def json_line(record: object) -> str:
    # JSON allows these separators in a string, but many line readers break on them.
    text = json.dumps(record, ensure_ascii=False)
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029") + "\n"


def tagged_json(sentence: Sentence, entities: Annotation) -> str:
    return json_line({"tokens": sentence.forms, "ner_tags": entities.tags(len(sentence.forms))})


def with_entities(source: Sentence, entities: Annotation) -> Sentence:
    """A copy in CoNLL-U rows, with the tag of each decided word in MISC."""
    sentence = source.with_rows()
    if "MISC" not in sentence.columns:
        table = [[*row, EMPTY] for row in sentence.table]
        sentence = Sentence(
            with_table(sentence, table).rows, sentence.tree, (*sentence.columns, "MISC")
        )
    misc, tags = sentence.columns.index("MISC"), iter(entities.tags(len(sentence.forms)))
    table = [row.copy() for row in sentence.table]
    for row in compress(table, sentence.is_word):
        row[misc] = _with_entity(row[misc], next(tags))
    return with_table(sentence, table)


def _with_entity(cell: str, tag: str) -> str:
    items = [] if cell == EMPTY else cell.split("|")
    place = next((n for n, item in enumerate(items) if MISC_ENTITY.match(item)), len(items))
    key = items[place].partition("=")[0] if place < len(items) else "NER"
    items[place : place + 1] = [] if tag == UNDECIDED else [f"{key}={tag}"]
    return "|".join(items) or EMPTY


def entity_tagged(sentence: Sentence, entities: Iterable[Entity]) -> Sentence:
    """Its words, spacing and comments, with these entities as their only annotation."""
    bare = sentence.retagged("UPOS", [EMPTY] * len(sentence.forms))
    return with_entities(bare, Annotation(sorted(entities)))
