"""Writing entities as JSON lines for other tools: into the record that a sentence came from."""

import json
from typing import Any

from annotation.treebank import records
from annotation.treebank.entities import Annotation, Entity, scheme_of
from annotation.treebank.records import Place, Record
from annotation.treebank.sentence import Sentence
from annotation.treebank.write_entities import json_line, tagged_json
from workbench.core.errors import UserError


def record_text(sentence: Sentence, entities: Annotation) -> str:
    """Its own line, in which only the entities change. Without one, its words and their tags."""
    if not sentence.record:
        return tagged_json(sentence, entities)
    if entities == sentence.entities:
        return f"{sentence.record}\n"
    record, forms = json.loads(sentence.record), sentence.forms
    tagged, spanned = records.tag_key(record), records.span_key(record)
    if tagged:
        record[tagged] = _tags(record, record[tagged], sentence, entities)
        record.pop(spanned, None)  # They were not read, and would now be out of date.
    elif spanned:
        record[spanned] = _spans(record, spanned, forms, entities.entities)
    # A list of spans cannot say that a word is undecided.
    if not tagged and (entities.undecided or not spanned):
        record = record | {"tokens": record.get("tokens") or forms}
        record["ner_tags"] = entities.tags(len(forms))
    if (
        not spanned and "langs" in record and "spans" in record
    ):  # WikiANN repeats its entities as text
        record["spans"] = [f"{c}: {' '.join(forms[s:e])}" for s, e, c in entities.entities]
    if "answer" in record:
        record["answer"] = "accept"
    return json_line(record)


def _tags(record: Record, old: list[Any], sentence: Sentence, entities: Annotation) -> list[Any]:
    if isinstance(old[0], str):
        return entities.tags(len(old), scheme_of(old))
    names = records.numbered_tags(record, sentence.layout.split())
    numbers = {name: number for number, name in names.items()}
    tags = entities.tags(len(old), scheme_of(list(numbers)))
    if unknown := set(tags).difference(numbers):
        raise UserError(
            f"The file's tags are numbers, and none stands for {min(unknown)}. "
            "Import it again with that among its tag names, or export it as iob2."
        )
    return [numbers[tag] for tag in tags]


def _spans(record: Record, key: str, forms: list[str], entities: list[Entity]) -> list[Any]:
    """In the shape of its first span; with none, Prodigy's objects or doccano's triples."""
    text = record.get("text")
    places = records.located(forms, text) if isinstance(text, str) else []
    like = next(iter(record[key]), {"label": ""} if key in ("spans", "entities") else [])
    return [_span(like, entity, places, record) for entity in entities]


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
