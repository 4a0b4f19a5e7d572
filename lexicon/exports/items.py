"""The entries to export, as plain records with their counts and terms of use."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lexicon.models.entries import EntryQuerySet, ReadingQuerySet
from lexicon.sources.records import EntryRecord, ReadingRecord
from workbench.core.bulk import batches

WIKTIONARY = ".wiktionary.org"
LICENCE_URL = "https://creativecommons.org/licenses/by-sa/4.0/"
LICENCE = f"Wiktionary contributors, CC BY-SA 4.0 ({LICENCE_URL})"
ATTRIBUTION = (
    "Entries whose source is Wiktionary are adapted from the work of its contributors, who are "
    "listed in each page's history. They may have been edited, and are under CC BY-SA 4.0."
)


class Count(NamedTuple):
    """An entry's occurrences in one corpus, and how many are settled each way."""

    project: str
    corpus: str
    split: str
    occurrences: int
    gold_mwe: int
    gold_literal: int


TOTALS = Count._fields[3:]
Counts = Mapping[int, list[Count]]


@dataclass
class Item:
    pk: int
    record: EntryRecord
    counts: list[Count]

    @property
    def totals(self) -> dict[str, int]:
        return {name: sum(getattr(count, name) for count in self.counts) for name in TOTALS}

    @property
    def licence(self) -> str:
        return LICENCE if self.record.source.endswith(WIKTIONARY) else ""


def items(entries: EntryQuerySet, readings: ReadingQuerySet, counts: Counts) -> Iterator[Item]:
    """In the order of their headwords, which is the same on every database."""
    fields = ("pk", "headword", "variants", "literal_use", "source", "url", "source_revision")
    for batch in batches(sorted(entries.values_list("headword", "pk"))):
        ids = [pk for _, pk in batch]
        found = _reading_records(readings.filter(entry__in=ids))
        rows = entries.model.objects.filter(pk__in=ids).values_list("flexibility", *fields)
        for flexibility, pk, headword, variants, *rest in sorted(rows, key=lambda row: row[2]):
            record = EntryRecord(headword, found[pk], variants.splitlines(), *rest)
            record.flexibility = flexibility
            yield Item(pk, record, counts.get(pk, []))


def _reading_records(readings: ReadingQuerySet) -> dict[int, list[ReadingRecord]]:
    found = defaultdict(list)
    for entry, pos, *texts in readings.values_list("entry", "pos", "glosses", "labels", "examples"):
        found[entry].append(ReadingRecord(pos, *(text.splitlines() for text in texts)))
    return found
