"""The labels that an entry's lines can be given, each with its key."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet

from annotation.treebank.frames import REFLEXIVE
from annotation.treebank.gaps import PARTICLES
from lexicon.models import Reading
from workbench.core.bulk import batches
from workbench.core.compiled import Slot, compiled
from workbench.core.models import Project
from workbench.core.schemes import LITERAL, UNCATEGORISED, alternatives


@dataclass
class Choice:
    label: str
    key: str = ""
    names: list[str] = field(default_factory=list)  # the readings' own names for their category
    glosses: list[str] = field(default_factory=list)
    is_preset: bool = False  # the scheme offers it, and the entry has no such reading yet
    is_likely: bool = True  # whether it may be suggested


def choices_for(project: Project, entry_ids: Collection[int]) -> dict[int, list[Choice]]:
    """A choice for each category that an entry's readings map to, then `literal`.

    A verb has all its scheme's verbal categories, which a dictionary does not tell apart.
    """
    found: dict[int, dict[str, Choice]] = defaultdict(dict)
    shapes: dict[int, tuple[str, ...]] = {}
    for entry, key, pos, glosses in _readings(project, entries=entry_ids):
        label = project.category(pos)
        if pos == "Verb":
            shapes[entry] = _by_shape(key)
        choice = found[entry].setdefault(label, Choice(label))
        if pos and pos != label and pos not in choice.names:
            choice.names.append(pos)
        choice.glosses += glosses.splitlines()
    for entry, choices in found.items():
        # One that has become a reading keeps its place, or its first use would move the keys.
        for label in alternatives(project.scheme, choices):
            is_likely = label.endswith(shapes.get(entry, ()))
            choices[label] = choices.pop(label, Choice(label, is_preset=True, is_likely=is_likely))
        for choice, key in zip(choices.values(), "123456789", strict=False):
            choice.key = key
    return {
        entry: [*(found[entry].values() or [Choice(UNCATEGORISED, "1")]), Choice(LITERAL, "0")]
        for entry in entry_ids
    }


@compiled
def _readings(project: Project, *, entries: Slot) -> QuerySet[Any, Any]:
    readings = Reading.objects.of(project).filter(entry__in=entries)
    return readings.values_list("entry", "entry__key", "pos", "glosses")


def _by_shape(key: str) -> tuple[str, ...]:
    """The categories that an English verb's headword suggests."""
    rest = key.partition(" ")[2]
    if rest == REFLEXIVE:
        return ("IRV",)
    return ("VPC.full", "IAV") if rest in PARTICLES - {"it"} else ()


def labels_of(choices: dict[int, list[Choice]]) -> dict[int, list[str]]:
    """Those that may be suggested, with `literal` last."""
    return {
        entry: [choice.label for choice in listed if choice.is_likely]
        for entry, listed in choices.items()
    }


def likely_categories(project: Project, entry_ids: Collection[int]) -> dict[int, list[str]]:
    """The same without `literal`, for any number of entries."""
    return {
        entry: labels[:-1]
        for batch in batches(entry_ids)
        for entry, labels in labels_of(choices_for(project, batch)).items()
    }
