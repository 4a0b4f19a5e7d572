"""Where another tool's JSON record keeps its words and its entities."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import regex

from annotation.treebank.entities import UNDECIDED
from lexicon.sources.keys import UNSPACED

Record = dict[str, Any]
Place = tuple[int, int]  # a word's characters in the record's text

TAG_KEYS = ("ner_tags", "tags", "labels", "ner", "label")
SPAN_KEYS = ("spans", "entities", "labels", "label", "ner")
WIKIANN_TAGS = ("O", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC")
IGNORED = -100  # the number that Hugging Face's trainers leave out of the loss
WORD = regex.compile(rf"[^\W{UNSPACED}]+|(?=\S)\X")


class Invalid(Exception):
    """Why a record is no sentence."""


def tag_key(record: Record) -> str | None:
    return next((key for key in TAG_KEYS if _holds(record.get(key), str | int | float)), None)


def span_key(record: Record) -> str | None:
    listed = [key for key in SPAN_KEYS if _holds(record.get(key), dict | list, empty=True)]
    return max(listed, key=lambda key: bool(record[key]), default=None)


def _holds(value: Any, kind: Any, *, empty: bool = False) -> bool:
    return isinstance(value, list) and (isinstance(value[0], kind) if value else empty)


def span_parts(item: Any) -> list[Any]:
    """Its start, end and label as written: in a triple, or in an object of one of several tools."""
    if not isinstance(item, dict):
        return list(item)
    label = item.get("label") or item.get("type") or item["labels"][0]
    return [*(item.get(edge, item.get(f"{edge}_offset")) for edge in ("start", "end")), label]


def category_of(label: str) -> str:
    return "_".join(label.split())


def numbered_tags(record: Record, names: Sequence[str]) -> dict[int, str]:
    """What its tags stand for, if they are numbers."""
    known = names or (WIKIANN_TAGS if "langs" in record else ())
    return dict(enumerate(known)) | {IGNORED: UNDECIDED}


def cut(text: str, edges: set[int]) -> list[Place]:
    """Where the words are. None runs across the edge of a span."""
    pieces = pairwise(sorted({0, len(text), *edges}))
    return [word.span() for start, end in pieces for word in WORD.finditer(text, start, end)]


def located(forms: Sequence[str], text: str) -> list[Place]:
    places = [(0, 0)]
    for form in forms:
        if (start := text.find(form, places[-1][1])) < 0:
            raise Invalid(f"the token “{form[:20]}” is not in the text.")
        places.append((start, start + len(form)))
    return places[1:]
