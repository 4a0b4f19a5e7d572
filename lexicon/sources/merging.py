"""The three-way merge of an entry: what its sources said, what they say now, and what it holds.

Whatever differs between what the sources said and what the entry holds is a curator's work, and
stands. Where the sources have since changed the same thing, that is a conflict.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from lexicon.sources.flexibility import freest
from lexicon.sources.harvest import Origin
from lexicon.sources.records import EntryRecord

# Besides the parts of a wording, a conflict can be about a whole reading.
READING = "reading"

_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


class Wording(NamedTuple):
    """What a reading says, with one item a line."""

    glosses: str = ""
    labels: str = ""
    examples: str = ""


class Content(NamedTuple):
    variants: str
    literal_use: bool
    readings: dict[str, Wording]
    flexibility: str = ""

    @classmethod
    def of(cls, record: EntryRecord) -> Self:
        readings = {
            each.pos: Wording(text(each.glosses), text(each.labels), text(each.examples))
            for each in record.readings
        }
        return cls(text(record.variants), record.literal_use, readings, record.flexibility or "")

    @classmethod
    def loads(cls, stored: str) -> Self:
        content = cls(*json.loads(stored))
        return content._replace(
            readings={p: Wording(*said) for p, said in content.readings.items()}
        )

    def dumps(self) -> str:
        return _to_json(self if self.flexibility else self[:-1])


class Clash(NamedTuple):
    pos: str
    part: str
    base: str
    theirs: str


@dataclass
class Merge:
    content: Content
    conflicts: list[Clash] = field(default_factory=list)
    # The (category, part) pairs that the sources changed. Older conflicts on them are outdated.
    touched: set[tuple[str, str]] = field(default_factory=set)


def text(items: Sequence[str]) -> str:
    """One item a line, whatever line breaks and stray spaces a file or a browser gave them."""
    if not items:
        return ""
    lines = map(str.strip, "\n".join(items).splitlines())
    return "\n".join(dict.fromkeys(filter(None, lines)))


def combined(contents: Sequence[Content]) -> Content:
    """All that several sources say. A bare headword adds no reading to one that has a category."""
    if len(contents) == 1 and "" not in contents[0].readings:
        return contents[0]
    readings: dict[str, Wording] = {}
    for content in contents:
        for pos, wording in content.readings.items():
            readings[pos] = Wording(
                *map(text, zip(readings.get(pos, wording), wording, strict=True))
            )
    if len(readings) > 1 and readings.get("") == Wording():
        del readings[""]
    variants = text([content.variants for content in contents])
    literal_use = any(content.literal_use for content in contents)
    return Content(variants, literal_use, readings, freest(c.flexibility for c in contents))


def restated(before: Content, now: Content, origin: Origin) -> Content:
    """An import of some categories says nothing of the others, nor of the forms that they gave."""
    unasked = {pos: said for pos, said in before.readings.items() if not origin.covers(pos)}
    if not unasked:
        return now
    variants = text([before.variants, now.variants])
    literal_use, flexibility = before.literal_use or now.literal_use, now.flexibility
    return Content(variants, literal_use, unasked | now.readings, flexibility or before.flexibility)


def merge(base: Content, theirs: Content, ours: Content) -> Merge:
    added, removed = _difference(base.variants, theirs.variants)
    variants = text([*(v for v in ours.variants.splitlines() if v not in removed), *added])
    literal_use = ours.literal_use if theirs.literal_use == base.literal_use else theirs.literal_use
    flexibility = theirs.flexibility if ours.flexibility == base.flexibility else ours.flexibility
    result = Merge(Content(variants, literal_use, dict(ours.readings), flexibility))
    for pos in base.readings | theirs.readings:
        if base.readings.get(pos) != theirs.readings.get(pos):
            _merge_reading(result, pos, base.readings.get(pos), theirs.readings.get(pos))
    return result


def _merge_reading(result: Merge, pos: str, base: Wording | None, theirs: Wording | None) -> None:
    readings = result.content.readings
    ours = readings.get(pos)
    result.touched.add((pos, READING))
    if ours and theirs:
        parts = zip(Wording._fields, base or Wording(), theirs, ours, strict=True)
        readings[pos] = Wording(*(_merge_part(result, pos, *part) for part in parts))
        return
    result.touched.update((pos, part) for part in Wording._fields)
    if ours == base:
        if theirs is None:
            del readings[pos]
        elif pos or any(theirs) or not readings:
            readings[pos] = theirs
    elif ours != theirs:
        result.conflicts.append(Clash(pos, READING, text(base or ()), text(theirs or ())))


def _merge_part(result: Merge, pos: str, part: str, base: str, theirs: str, ours: str) -> str:
    if theirs == base:
        return ours
    result.touched.add((pos, part))
    if ours == base:
        return theirs
    added, removed = _difference(base, theirs)
    held = set(ours.splitlines())
    if not (held.issuperset(added) and held.isdisjoint(removed)):
        result.conflicts.append(Clash(pos, part, base, theirs))
    return ours


def _difference(before: str, after: str) -> tuple[Iterable[str], set[str]]:
    """The lines added, in order, and the lines removed."""
    old, new = set(before.splitlines()), after.splitlines()
    return [line for line in new if line not in old], old.difference(new)
