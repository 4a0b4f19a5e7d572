"""The labels that an entry's lines can be given, each with its key."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from lexicon.models import Reading
from workbench.core.models import Project
from workbench.core.schemes import LITERAL, UNCATEGORISED, alternatives


@dataclass
class Choice:
    label: str
    key: str
    names: list[str] = field(default_factory=list)  # the readings' own names for their category
    glosses: list[str] = field(default_factory=list)
    is_preset: bool = False  # the scheme offers it, and the entry has no such reading yet


def choices_for(project: Project, entry_ids: Collection[int]) -> dict[int, list[Choice]]:
    """A choice for each category that an entry's readings map to, then `literal`.

    A verb has all its scheme's verbal categories, which a dictionary does not tell apart.
    """
    found: dict[int, dict[str, Choice]] = defaultdict(dict)
    readings = Reading.objects.of(project).filter(entry__in=entry_ids)
    for entry, pos, glosses in readings.values_list("entry", "pos", "glosses"):
        label = project.category(pos)
        choice = found[entry].setdefault(label, Choice(label, _next_key(found[entry])))
        if pos and pos != label and pos not in choice.names:
            choice.names.append(pos)
        choice.glosses += glosses.splitlines()
    for choices in found.values():
        for label in alternatives(project.scheme, choices):
            choices[label] = Choice(label, _next_key(choices), is_preset=True)
    return {
        entry: [*(found[entry].values() or [Choice(UNCATEGORISED, "1")]), Choice(LITERAL, "0")]
        for entry in entry_ids
    }


def _next_key(choices: Collection[str]) -> str:
    return str(len(choices) + 1) if len(choices) < 9 else ""


def labels_of(choices: dict[int, list[Choice]]) -> dict[int, list[str]]:
    """Those that the entry's own readings give, with `literal` last."""
    return {
        entry: [choice.label for choice in listed if not choice.is_preset]
        for entry, listed in choices.items()
    }
