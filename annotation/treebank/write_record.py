"""Writing entities as JSON lines for other tools: into the record that a sentence came from."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from annotation.treebank import records
from annotation.treebank.entities import Annotation, Entity, scheme_of
from annotation.treebank.records import Place, Record
from annotation.treebank.sentence import Sentence
from annotation.treebank.write_entities import json_line, tagged_json
from workbench.core.errors import UserError


class Habits(NamedTuple):
    """How a file writes its entities, which a record that had none cannot tell."""

    scheme: str
    numbered: bool
    spans: dict[str, Any]  # one to imitate, for each key
    labels: dict[str, str]  # each type as the file spells it

    @classmethod
    def of(cls, lines: Iterable[str]) -> "Habits":
        tags: list[Any] = []
        spans: dict[str, Any] = {}
        labels: dict[str, str] = {}
        for record in map(json.loads, lines):
            if key := records.tag_key(record):
                tags += record[key]
            elif (key := records.span_key(record)) and record[key]:
                spans[key] = record[key][0]
                labels |= _labels(record[key])
        named = [tag for tag in tags if isinstance(tag, str)]
        return cls(scheme_of(named), len(named) < len(tags), spans, labels)


def _labels(spans: list[Any]) -> dict[str, str]:
    return {records.category_of(label): label for _, _, label in map(records.span_parts, spans)}


def record_text(sentence: Sentence, entities: Annotation, habits: Habits) -> str:
    """Its own line, in which only the entities change. Without one, its words and their tags."""
    if not sentence.record:
        return tagged_json(sentence, entities)
    if entities == sentence.entities:
        return f"{sentence.record}\n"
    record, forms = json.loads(sentence.record), sentence.forms
    tagged, spanned = records.tag_key(record), records.span_key(record)
    if tagged:
        record[tagged] = _tags(record, record[tagged], sentence, entities, habits.scheme)
        record.pop(spanned, None)  # They were not read, and would now be out of date.
    elif spanned:
        record[spanned] = _spans(record, spanned, forms, entities.entities, habits)
    # A list of spans cannot say that a word is undecided.
    if not tagged and (entities.undecided or not spanned):
        record = record | {"tokens": record.get("tokens") or forms}
        record["ner_tags"] = entities.tags(len(forms))
    # WikiANN repeats its entities as text.
    if not spanned and "langs" in record and "spans" in record:
        record["spans"] = [f"{c}: {' '.join(forms[s:e])}" for s, e, c in entities.entities]
    if "answer" in record:
        record["answer"] = "accept"
    return json_line(record)


def _tags(
    record: Record, old: list[Any], sentence: Sentence, entities: Annotation, scheme: str
) -> list[Any]:
    if isinstance(old[0], str):
        return entities.tags(len(old), scheme)
    names = records.numbered_tags(record, sentence.layout.split())
    numbers = {name: number for number, name in names.items()}
    tags = entities.tags(len(old), scheme_of(list(numbers)))
    if unknown := set(tags).difference(numbers):
        raise UserError(
            f"The file's tags are numbers, and none stands for {min(unknown)}. "
            "Import it again with that among its tag names, or export it as iob2."
        )
    return [numbers[tag] for tag in tags]


def _spans(
    record: Record, key: str, forms: list[str], entities: list[Entity], habits: Habits
) -> list[Any]:
    """In the shape of the file's spans; with none, Prodigy's objects or doccano's triples."""
    text, old = record.get("text"), record[key]
    places = records.located(forms, text) if isinstance(text, str) else []
    usual = habits.spans.get(key, {"label": ""} if key in ("spans", "entities") else [])
    labels = habits.labels | _labels(old)
    spelled = (e._replace(category=labels.get(e.category, e.category)) for e in entities)
    new = [_span(old[0] if old else usual, entity, places, record) for entity in spelled]
    # A span that keeps its edges keeps its other fields, such as the id that a relation names.
    objects = {_edges(span): span for span in old if isinstance(span, dict)}
    return [objects.get(_edges(s), {}) | s if isinstance(s, dict) else s for s in new]


def _edges(span: Any) -> tuple[Any, ...]:
    return tuple(records.span_parts(span)[:2])


def _span(like: Any, entity: Entity, places: list[Place], record: Record) -> Any:
    first, last, category = entity.start, entity.end - 1, entity.category
    start, end = (places[first][0], places[last][1]) if places else entity.span
    if not isinstance(like, dict):
        return [start, end, category]
    words = record["text"][start:end] if places else None
    known: Record = {"start_offset": start, "end_offset": end}
    known |= {"token_start": first, "token_end": last}
    known |= {"label": category, "type": category, "labels": [category], "text": words}
    edges = {} if "start_offset" in like else {"start": start, "end": end}
    return edges | {name: value for name, value in known.items() if name in like}
