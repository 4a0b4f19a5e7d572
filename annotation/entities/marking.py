"""Giving spans their types: one, a sentence's suggestions, or many mentions of one string."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from annotation.corpora.labelled import Labelled
from annotation.editor import completing
from annotation.editor.editing import Edit, how_given, load_group
from annotation.entities import inventory, marks
from annotation.entities.suggestions import Suggested, suggested_in
from annotation.judging import Answer
from annotation.models import Action, How, Layer
from annotation.review.scope import Scope
from annotation.treebank.entities import OUTSIDE, Entity, overlap, spelled
from workbench.core.errors import UserError

SAYINGS = {OUTSIDE: "not an entity", "": "answer withdrawn"}


def mark(edit: Edit, *, start: int, end: int, type: str) -> Action:
    """The span gets a type, or `O`; with nothing, the reader's answer is withdrawn."""
    entity, suggested = _checked(edit, start, end, type), _suggested(edit)
    _use(edit, [entity], suggested)
    answers = list(_answers(edit.scope, edit.item, [entity], suggested, How.ALONE))
    return edit.record(answers, _summary(edit, entity), start)


def accept(edit: Edit, *, entities: Sequence[Mapping[str, Any]], complete: bool) -> Action:
    """Take the suggestions that the reader saw, but for those that they have answered since."""
    offered, suggested = [_checked(edit, **item) for item in entities], _suggested(edit)
    _use(edit, offered, suggested)
    decided = [m for m in marks.marks_of(edit.scope, edit.item) if m.status != "proposed"]
    taken: list[Entity] = []
    for entity in sorted(offered):
        clash = taken and overlap(taken[-1].span, entity.span)
        if not clash and not any(marks.answers_for(mark, entity.span) for mark in decided):
            taken.append(entity)
    answers = list(_answers(edit.scope, edit.item, taken, suggested, How.CONFIRMED))
    summary = f"Accepted {len(taken)} {'entity' if len(taken) == 1 else 'entities'}"
    if complete:
        # What is accepted comes last, so that it stands.
        answers = completing.answers_for(edit, complete=True) + answers
        summary = f"{summary}. " * bool(taken) + completing.summary(edit, complete=True)
    return edit.record(answers, summary, taken[0].start if taken else 0)


def spread(
    edit: Edit, *, start: int, end: int, type: str, mentions: Sequence[Mapping[str, Any]]
) -> Action:
    """Give one type to mentions, each a `sentence` and a `start`, of these words."""
    entity, words = _checked(edit, start, end, type), edit.sentence.forms[start:end]
    _use(edit, [entity], _suggested(edit))
    project = edit.scope.project
    group = load_group(project, ((m["sentence"], m["start"]) for m in mentions))
    suggested = suggested_in(project, (item.sentence for item, _ in group))
    answers: list[Answer] = []
    for item, places in group:
        given = [Entity(place, place + len(words), type) for place in places]
        if any(item.sentence.forms[each.start : each.end] != words for each in given):
            raise UserError(f"A group can only hold mentions of “{' '.join(words)}”.")
        if any(overlap(one.span, other.span) for one, other in pairwise(given)):
            raise UserError("Two of the mentions overlap. A word can be in only one entity.")
        offered = suggested.get(item.sentence.pk, ())
        answers += _answers(edit.scope, item, given, offered, How.GROUP)
    count = sum(len(places) for _, places in group)
    return edit.record(answers, f"{count} × {_summary(edit, entity)}", start)


def _checked(edit: Edit, start: int, end: int, type: str) -> Entity:
    marks.check_span(edit.sentence, start, end)
    return Entity(start, end, type)


def _suggested(edit: Edit) -> Suggested:
    return suggested_in(edit.scope.project, [edit.sentence]).get(edit.sentence.pk, ())


def _use(edit: Edit, entities: Sequence[Entity], suggested: Suggested) -> None:
    names = (entity.category for entity in entities)
    inventory.use(edit.scope.project, names, suggested=(e.category for e, _ in suggested))


def _summary(edit: Edit, entity: Entity) -> str:
    words = spelled(" ".join(edit.sentence.forms[entity.start : entity.end]))
    return f"“{words[:200]}”: {SAYINGS.get(entity.category, entity.category)}"


def _answers(
    scope: Scope, item: Labelled, entities: Sequence[Entity], suggested: Suggested, how: How
) -> Iterator[Answer]:
    """An entity takes the place of those of the reader's own that it overlaps."""
    offered = {entity.span: entity.category for entity, _ in suggested}
    given = {entity.span: entity.category for entity in entities}
    marked = [span for span, value in given.items() if value not in ("", OUTSIDE)]
    replaced = {
        span: OUTSIDE
        for span in item.revision.entities
        if marks.own_answer(scope, item, span) not in ("", OUTSIDE)
        and any(overlap(span, other) for other in marked)
    }
    for span, value in (replaced | given).items():
        suggestion = offered.get(span, "")
        way = how_given(scope, How.CONFIRMED if value and value == suggestion else how)
        yield Answer(marks.target(item, span), Layer.ENTITIES, value, way, suggestion)
