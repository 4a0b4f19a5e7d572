"""A project's entity types, in the order of their keys."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction

from annotation.entities.models import EntityType
from annotation.models import Corpus, Judgment, Layer
from annotation.treebank.entities import CATEGORY, OUTSIDE
from workbench.core.errors import UserError
from workbench.core.models import Project
from workbench.core.schemes import UNSURE

USUAL = {"PER": "A person", "ORG": "An organisation", "LOC": "A place"}
MOST = 500
HUES, KEYS = 5, 9


class Choice(NamedTuple):
    name: str
    description: str
    digit: str  # empty past the ninth
    hue: int


def in_files(project: Project) -> dict[str, int]:
    """How many entities of each type the corpora came with."""
    found: dict[str, int] = {}
    for counts in Corpus.objects.of(project).values_list("edition__entity_counts", flat=True):
        found |= {name: found.get(name, 0) + count for name, count in counts.items()}
    return found


def types_of(project: Project) -> dict[str, str]:
    """Each name with its description: the listed ones, then the files'; with none, the usual three."""
    listed = dict(project.entity_types.values_list("name", "description"))
    found = in_files(project)
    names = [name for name in USUAL if name in found] + sorted(found.keys() - USUAL.keys())
    return listed | {n: USUAL.get(n, "") for n in names if n not in listed} or dict(USUAL)


def choices(project: Project) -> list[Choice]:
    return [
        Choice(name, text, str(number + 1) * (number < KEYS), number % HUES + 1)
        for number, (name, text) in enumerate(types_of(project).items())
    ]


def use(project: Project, names: Iterable[str], *, suggested: Iterable[str] = ()) -> None:
    """Check the types of an edit, and list them all, so that no later import changes their keys.

    A model from another project can suggest a new type. Call with the project locked.
    """
    known, wanted = types_of(project), set(names) - {OUTSIDE, ""}
    if unknown := wanted.difference(known, suggested):
        raise UserError(
            f"“{min(unknown)}” is not among the project's entity types: "
            f"{', '.join(list(known)[:20])}. A curator can add it."
        )
    types = known | dict.fromkeys(sorted(wanted.difference(known)), "")
    if project.entity_types.count() < len(types):
        _store(project, types)


@transaction.atomic
def replace(project: Project, types: Sequence[Mapping[str, str]]) -> None:
    """Each has a `name` and a `description`. Those that the corpora or people use must stay."""
    project.lock()
    given = {item["name"]: item["description"] for item in types}
    if len(given) < len(types):
        raise UserError("A type is listed twice.")
    if len(given) > MOST:
        raise UserError(f"A project may have {MOST} entity types.")
    for name, description in given.items():
        if name in (OUTSIDE, UNSURE) or not re.fullmatch(CATEGORY, name):
            raise UserError(f"“{name[:20]}” cannot be a type. Give it one word, without a bar.")
        if len(description) > 300:
            raise UserError(f"The description of “{name}” is longer than 300 characters.")
    judged = Judgment.objects.filter(project=project, layer=Layer.ENTITIES).exclude(positions="")
    used = {*in_files(project), *judged.values_list("value", flat=True).distinct()}
    if missing := used - {*given, OUTSIDE, ""}:
        raise UserError(f"“{min(missing)}” is in use, so it must stay.")
    _store(project, given)


def _store(project: Project, types: Mapping[str, str]) -> None:
    project.entity_types.all().delete()
    EntityType.objects.bulk_create(
        EntityType(project=project, name=name, description=text) for name, text in types.items()
    )
