"""Cutting a sentence into subject, verb and object, and moving those parts. No Django.

A cut gives each word a role: S, V, O, or FIXED for one that keeps its place between the parts.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from annotation.treebank.entities import Entity
from models_ml.taggers.protocol import Example

FIXED = "-"


class Clues(NamedTuple):
    """What was found out about a sentence, whatever its entities and its language's order."""

    verbs: Sequence[int] = ()
    roles: str = ""  # from its dependency tree
    english: str = ""  # the translation that led to the verb, with tabs around its own


def cut(example: Example, clues: Clues, order: str) -> str | None:
    """None for a doubtful sentence. `order` is the basic order of its language."""
    if example.open_words is None or example.open_words:
        return None
    named = {position for entity in example.entities for position in entity.positions}
    verbs = [verb for verb in clues.verbs if verb not in named]
    if not verbs:
        return None
    if clues.roles:
        whole = all(len(set(clues.roles[start:end])) == 1 for start, end, _ in example.entities)
        return clues.roles if whole and set(clues.roles) & {"S", "O"} else None
    if not order:
        return None
    verb = verbs[-1] if order.endswith("V") else verbs[0]
    return _around(verb, len(example.forms), example.entities, order)


def _around(verb: int, length: int, entities: Sequence[Entity], order: str) -> str | None:
    """The cut of Tsukamoto and Teraoka, section 3.3."""
    if order[1] == "V":
        first, second = verb, verb + 1
    elif order[0] == "V":
        first, second = verb + 1, _halfway(verb + 1, length, entities)
    else:
        first, second = _halfway(0, verb, entities), verb
    if not 0 <= first < second:
        return None
    return order[0] * first + order[1] * (second - first) + order[2] * (length - second)


def _halfway(start: int, end: int, entities: Sequence[Entity]) -> int:
    """The gap nearest the middle of the stretch that its entities span, or -1 if it has no gap."""
    inside = [entity for entity in entities if start <= entity.start < end]
    before = min((entity.start for entity in inside), default=start)
    after = max((entity.end for entity in inside), default=end)
    closed = {position for entity in inside for position in entity.positions[1:]}
    gaps = (gap for gap in range(start + 1, end) if gap not in closed)
    return min(gaps, key=lambda gap: abs(2 * gap - before - after), default=-1)


def arrangement(roles: str, order: str, target: str) -> list[int]:
    """The old position of each word, once the parts have traded places to stand in `target`.

    A language of that order is left as it is written, which is how its models will meet it.
    """
    if order == target:
        return list(range(len(roles)))
    runs = [(role, list(run)) for role, run in groupby(range(len(roles)), roles.__getitem__)]
    parts = iter(sorted((r for r in runs if r[0] != FIXED), key=lambda r: target.index(r[0])))
    return [old for role, run in runs for old in (run if role == FIXED else next(parts)[1])]


def reorder(example: Example, clues: Clues, order: str, target: str) -> Example:
    places = arrangement(cut(example, clues, order) or "", order, target)
    return example if places == sorted(places) else moved(example, places)


def moved(example: Example, positions: Sequence[int]) -> Example:
    new = {old: place for place, old in enumerate(positions)}
    return replace(
        example,
        forms=[example.forms[old] for old in positions],
        tags=example.tags and [example.tags[old] for old in positions],
        coarse=example.coarse and [example.coarse[old] for old in positions],
        literals=(),
        entities=sorted(
            Entity(new[start], new[start] + end - start, category)
            for start, end, category in example.entities
        ),
    )
