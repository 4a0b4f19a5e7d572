"""A sentence with all its layers, as one reader sees it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import starmap
from typing import NamedTuple

from annotation.corpora.labelled import Labelled
from annotation.editor import completing, mwe_layer, tag_layer
from annotation.editor.mwe_layer import Mark
from annotation.entities import marks as entity_marks
from annotation.morphology.showing import Caption, captions, in_short
from annotation.morphology.suggestions import Suggested, suggested_in
from annotation.review.scope import Scope
from annotation.treebank.drawing import is_right_to_left
from annotation.treebank.sentence import EMPTY, Sentence
from annotation.treebank.tags import FEATS, TAG_COLUMNS, columns_of, features


class Stroke(NamedTuple):
    """The part of a mark's underline that runs under one word."""

    style: str = ""
    caption: str = ""
    mark: str = ""


@dataclass
class Word:
    form: str
    pos: str
    tags: dict[str, str]
    head: int | None
    deprel: str
    corrected: bool
    unsettled: list[str]  # the columns that wait for a curator
    strokes: list[Stroke]
    caption: Caption | None

    @property
    def values(self) -> str:
        """Its features, in short."""
        return " ".join(starmap(in_short, features(self.tags.get(FEATS, EMPTY)).items()))


@dataclass
class Shown:
    scope: Scope
    item: Labelled
    marks: list[Mark]
    suggested: Suggested | None
    find_entities: Callable[[], Mapping[int, list[entity_marks.Mark]]]  # once for a whole passage

    @property
    def entities(self) -> list[entity_marks.Mark]:
        return self.find_entities()[self.item.sentence.pk]

    @property
    def key(self) -> str:
        return f"{self.item.sentence.key:x}"

    @property
    def direction(self) -> str:
        return "rtl" if is_right_to_left(self.item.sentence.forms) else "ltr"

    @property
    def complete(self) -> dict[str, str]:
        return {
            layer: completing.status(self.scope, self.item.revision, layer)
            for layer in completing.LAYERS
        }

    @property
    def entity_words(self) -> list[tuple[str, list[Stroke]]]:
        forms = self.item.sentence.forms
        return list(zip(forms, _strokes(self.entities, len(forms)), strict=True))

    @cached_property
    def source(self) -> Sentence:
        return tag_layer.seen(self.scope, self.item.sentence.source, self.item.revision)

    @cached_property
    def words(self) -> list[Word]:
        tags, original = _tags(self.source), _tags(self.item.sentence.source)
        waiting = {
            (position, field if field in TAG_COLUMNS else FEATS)
            for position, field in tag_layer.unsettled(self.scope, self.item.revision)
        }
        strokes, relations = _strokes(self.marks, len(tags)), self.source.column("DEPREL")
        under = captions(self.scope, self.item, self.suggested) if self.suggested else []
        return [
            Word(
                form,
                self.source.tags[position],
                tags[position],
                self.source.heads[position],
                relations[position],
                tags[position] != original[position],
                [column for column in tags[position] if (position, column) in waiting],
                strokes[position],
                under[position] if under else None,
            )
            for position, form in enumerate(self.source.forms)
        ]


def show(scope: Scope, items: Sequence[Labelled]) -> list[Shown]:
    marks = mwe_layer.marks_in(scope, items)
    suggested = suggested_in(scope.project, [item.sentence for item in items])
    entities, by_id = (
        cache(partial(entity_marks.marks_in, scope, items)),
        {i.sentence.pk: i for i in items},
    )
    return [Shown(scope, i, marks[pk], suggested.get(pk), entities) for pk, i in by_id.items()]


def _tags(sentence: Sentence) -> list[dict[str, str]]:
    columns = {name: sentence.column(name) for name in columns_of(sentence)}
    return [{name: cells[i] for name, cells in columns.items()} for i in range(len(sentence.forms))]


def _strokes(marks: Sequence[Mark | entity_marks.Mark], length: int) -> list[list[Stroke]]:
    """For each word, a stroke a lane. A mark goes under those that it overlaps."""
    lanes: list[list[Stroke]] = [[] for _ in range(length)]
    for mark in marks:
        first, last = mark.positions[0], mark.positions[-1]
        lane = max(len(lanes[position]) for position in range(first, last + 1))
        for position in range(first, last + 1):
            ends = " opens" * (position == first) + " closes" * (position == last)
            style = (mark.style if position in mark.positions else f"{mark.style} gap") + ends
            stroke = Stroke(style, mark.caption * (position == first), mark.key)
            lanes[position] += [*[Stroke()] * (lane - len(lanes[position])), stroke]
    return lanes
