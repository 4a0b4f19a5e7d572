"""Reading JSON lines: the workbench's own export, and the shapes that other entity tools write."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from typing import Any

from annotation.treebank import read_conllu, read_record, records
from annotation.treebank.entities import OUTSIDE, TAG, Annotation, Entity, overlap
from annotation.treebank.faults import OnInvalid
from annotation.treebank.read_record import from_forms
from annotation.treebank.records import Invalid, Place, Record
from annotation.treebank.sentence import NO_SPACE, Sentence
from annotation.treebank.write_entities import with_entities
from workbench.core.inputs import InputFile, Progress

FIRST_RECORD = re.compile(r'\s*\{.*"(?:tokens|words|text)"\s*:')
WHOLE = re.compile(r"[0-9]{1,9}(\.0)?")

Group = tuple[str, str, str]  # a corpus's name, split and language


@dataclass(frozen=True)
class JsonFile(InputFile):
    tag_names: tuple[str, ...] = ()  # for tags that are numbers
    group: Group | None = None  # the one corpus to read, of an export that has several


def _group(record: Record) -> Group | None:
    if not read_record.is_own(record):
        return None
    return str(record["corpus"]), str(record.get("split")), str(record.get("language", ""))


def _parsed(line: str) -> Record:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    return record if isinstance(record, dict) else {}


def first_record(file: InputFile) -> Record:
    return _parsed(next(filter(str.strip, file.lines()), ""))


def groups(file: InputFile) -> list[Group]:
    """The corpora in one of our own exports, which must not be mixed: some are dev or test."""
    parsed = map(_parsed, file.lines()) if _group(first_record(file)) else ()
    found = (_group(record) for record in parsed if record.get("in_corpus", True))
    return list(dict.fromkeys(filter(None, found)))


def read(file: InputFile, on_invalid: OnInvalid, progress: Progress) -> Iterator[Sentence]:
    names, group = (file.tag_names, file.group) if isinstance(file, JsonFile) else ((), None)
    for number, line in enumerate(file.lines(progress), 1):
        record = _parsed(line)
        elsewhere = group and (_group(record) or group) != group
        if not line.strip() or elsewhere or not record.get("in_corpus", True):
            continue
        try:
            sentence = _sentence(record, names)
        except Invalid as error:
            on_invalid(file.error(str(error), number))
        except (TypeError, ValueError, LookupError, AttributeError):
            on_invalid(file.error("a field of this record has an unexpected form.", number))
        else:
            sentence.line = number
            if not read_record.is_own(record):
                sentence.record, sentence.layout = line, " ".join(names)
            yield sentence


def noting(sentences: Iterable[Sentence], note: Callable[[str], object]) -> Iterator[Sentence]:
    """Tell of what is valid but may be a mistake: shifted offsets, or entities under another key."""
    cut, foreign, annotated = [], False, False
    for sentence in sentences:
        yield sentence
        if sentence.record:
            foreign, annotated = True, annotated or sentence.may_mark_entities
            cut += [sentence.line] * _cuts_a_word(sentence)
    if cut:
        note(
            f"in {len(cut):,} records, the first on line {cut[0]}, an entity starts or ends inside "
            "a word, which is cut there. Offsets must count the text's Unicode characters."
        )
    if foreign and not annotated:
        keys = ", ".join(dict.fromkeys(records.TAG_KEYS + records.SPAN_KEYS))
        note(f"it is taken to be unannotated: no record has entities under any of {keys}.")


def _cuts_a_word(sentence: Sentence) -> bool:
    forms, spacing = sentence.forms, sentence.column("MISC")
    return any(
        0 < edge < len(forms)
        and NO_SPACE in spacing[edge - 1]
        and records.WORD.fullmatch(forms[edge - 1] + forms[edge])
        for entity in sentence.entities.entities
        for edge in entity.span
    )


def _sentence(record: Record, tag_names: Sequence[str]) -> Sentence:
    if not record:
        raise Invalid("the line is not one whole JSON object, as each line must be.")
    if read_record.is_own(record):
        sentence = read_record.sentence_of(record)
        entities = _from_tags(record.get("ner_tags"), len(sentence.forms), {})
    else:
        sentence, entities = _foreign(record, tag_names)
    if entities and entities != sentence.entities:
        sentence = with_entities(sentence, entities)
    if fault := read_conllu.find_fault(sentence) if sentence.rows else None:
        raise Invalid(fault[1])
    # JSON can spell a NUL or half a character, and a database can store neither.
    if re.search("[\0\ud800-\udfff]", sentence.rows + sentence.tree):
        raise Invalid("the record holds a character that is not text.")
    return sentence


def _foreign(record: Record, tag_names: Sequence[str]) -> tuple[Sentence, Annotation | None]:
    tokens, text = record.get("tokens", record.get("words")), record.get("text")
    tags = record[key] if (key := records.tag_key(record)) else None
    marked = record[key] if not tags and (key := records.span_key(record)) else None
    spans = [_span(item) for item in marked or ()]
    if not isinstance(tokens, list) and not isinstance(text, str):
        raise Invalid("the record has neither a list of “tokens” nor a “text”.")
    if tokens is None:
        places = records.cut(str(text), {edge for span in spans for edge in span.span})
        forms = [str(text)[start:end] for start, end in places]
    else:
        forms = [token["text"] if isinstance(token, dict) else token for token in tokens]
        places = (
            records.located(forms, text) if isinstance(text, str) and marked is not None else []
        )
    sentence = from_forms(forms, places, record)
    if record.get("answer", "accept") != "accept":  # Prodigy's rejected and ignored examples
        return sentence, None
    if marked is None:
        return sentence, _from_tags(tags, len(forms), records.numbered_tags(record, tag_names))
    return sentence, _checked(
        [_on_words(s, places) for s in spans] if places else spans, len(forms)
    )


def _from_tags(tags: list[Any] | None, length: int, names: dict[int, str]) -> Annotation | None:
    if tags is None:
        return None
    if len(tags) != length:
        raise Invalid(f"the record has {length} words but {len(tags)} tags.")
    named = [names.get(tag, tag) for tag in tags]
    for tag in named:
        if isinstance(tag, int | float):
            raise Invalid(
                f"the tag {tag} is a number. List the tags' names in order with --tag-names, "
                "or in the Tag names field, as in O,B-PER,I-PER."
            )
        if not TAG.fullmatch(tag):
            raise Invalid(f"“{tag[:20]}” is not an entity tag such as O or B-PER.")
    return Annotation.from_tags(named)


def _span(item: Any) -> Entity:
    """spaCy's and doccano's triples, or Prodigy's, doccano's and Label Studio's objects."""
    *edges, label = records.span_parts(item)
    # A table that has been through pandas or a spreadsheet has 3.0 or "3".
    start, end = (int(float(n)) if WHOLE.fullmatch(str(n)) else -1 for n in edges)
    if not 0 <= start < end:
        raise Invalid("a span needs a “start” and a later “end”, both whole numbers.")
    return Entity(start, end, records.category_of(label))


def _on_words(span: Entity, places: list[Place]) -> Entity:
    first = bisect_right(places, span.start, key=itemgetter(1))
    words = range(first, bisect_left(places, span.end, key=itemgetter(0)))
    if not words or places[words[0]][0] < span.start or places[words[-1]][1] > span.end:
        raise Invalid(f"the span of characters {span.start} to {span.end} is not on whole words.")
    return Entity(words[0], words[-1] + 1, span.category)


def _checked(spans: list[Entity], length: int) -> Annotation:
    entities = sorted(set(spans))
    if any(overlap(one.span, other.span) for one, other in pairwise(entities)):
        raise Invalid("two spans overlap. A word can be in only one entity.")
    for entity in entities:
        if entity.end > length:
            raise Invalid(f"a span ends at {entity.end}, but there are only {length} words.")
        if entity.category == OUTSIDE or not TAG.fullmatch(f"B-{entity.category}"):
            raise Invalid(f"“{entity.category[:20]}” cannot be the name of a type.")
    return Annotation(entities)
