"""What one import has read, kept apart by origin so that each can later be read again alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from lexicon.sources.articles import merged_readings, unique
from lexicon.sources.flexibility import freest
from lexicon.sources.records import EntryRecord, Kind


@dataclass
class Origin:
    """A site's entries in one language, or a word list. `categories` are those asked for."""

    name: str
    categories: list[str] | None
    entries: list[EntryRecord]

    def covers(self, pos: str) -> bool:
        return self.categories is None or not pos or pos in self.categories


@dataclass
class Harvest:
    """The entries of some files, the pages or rows seen, and notes on what was skipped."""

    origins: list[Origin] = field(default_factory=list)
    pages: int = 0
    notes: list[str] = field(default_factory=list)
    kind: Kind = "table"
    # For each word list, which column was taken for what.
    layouts: list[str] = field(default_factory=list)

    @cached_property
    def entries(self) -> list[EntryRecord]:
        return merged(entry for origin in self.origins for entry in origin.entries)


def merged(entries: Iterable[EntryRecord]) -> list[EntryRecord]:
    """One entry a headword, in order, with one reading a category. The first gives the source."""
    groups: dict[str, list[EntryRecord]] = {}
    for entry in entries:
        groups.setdefault(entry.headword, []).append(entry)
    return [_joined(groups[headword]) for headword in sorted(groups)]


def _joined(group: list[EntryRecord]) -> EntryRecord:
    if len(group) == 1:
        return group[0]
    readings = [
        replace(each, glosses=[*each.glosses], labels=[*each.labels], examples=[*each.examples])
        for entry in group
        for each in entry.readings
    ]
    stated = [entry.flexibility for entry in group if entry.flexibility is not None]
    return replace(
        group[0],
        readings=merged_readings(readings),
        variants=unique([form for entry in group for form in entry.variants]),
        literal_use=any(entry.literal_use for entry in group),
        flexibility=freest(stated) if stated else None,
        checksums=max(entry.checksums for entry in group),
    )
