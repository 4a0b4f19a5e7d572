"""What new statements would make of the entries that they are about."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from lexicon.imports.corrections import corrected
from lexicon.models import Conflict, Entry, Reading, Statement
from lexicon.sources.merging import Clash, Content, Merge, Wording, combined, merge, text


@dataclass
class Outcome:
    entry: Entry
    readings: dict[str, Reading]
    ours: Content
    merge: Merge
    news: list[Statement]
    outdated: list[Statement]  # to be deleted
    gone: bool

    @property
    def changes(self) -> bool:
        return self.merge.content != self.ours

    @property
    def is_new(self) -> bool:
        """Whether a source brings what was only a project's own entry."""
        return bool(self.news) and not self.entry.shared


def outcomes(updates: Mapping[int, list[Statement]]) -> list[Outcome]:
    readings, statements = shared_readings(updates), standing_statements(updates)
    return [
        _outcome(entry, readings[entry.pk], statements[entry.pk], updates[entry.pk])
        for entry in Entry.objects.filter(pk__in=list(updates)).order_by("pk")
    ]


def shared_readings(entry_ids: Collection[int]) -> dict[int, dict[str, Reading]]:
    """Where an entry has two readings of one category, the older is the one its sources mean."""
    found: dict[int, dict[str, Reading]] = defaultdict(dict)
    for reading in Reading.objects.filter(entry__in=list(entry_ids), project=None):
        found[reading.entry_id].setdefault(reading.pos, reading)
    return found


def standing_statements(entry_ids: Collection[int]) -> dict[int, list[Statement]]:
    found = defaultdict(list)
    for statement in Statement.objects.filter(entry__in=list(entry_ids), pending=False):
        found[statement.entry_id].append(statement)
    return found


def said(statements: Iterable[Statement]) -> Content:
    ordered = sorted(statements, key=lambda each: (each.origin, each.headword))
    return combined([Content.loads(each.content) for each in ordered])


def wording_of(reading: Reading) -> Wording:
    return Wording(*(text([getattr(reading, part)]) for part in Wording._fields))


def _outcome(
    entry: Entry, readings: dict[str, Reading], before: list[Statement], news: list[Statement]
) -> Outcome:
    corrections = [each for each in news if each.correction]
    news = [each for each in news if not each.correction]
    replaced = {(each.origin, each.headword) for each in news}
    outdated = [each for each in before if (each.origin, each.headword) in replaced]
    after = [*(each for each in before if each not in outdated), *news]
    wordings = {pos: wording_of(reading) for pos, reading in readings.items()}
    ours = Content(text([entry.variants]), entry.literal_use, wordings, entry.flexibility)
    # A merged entry is only an alias. Its readings are another entry's now.
    merged = Merge(ours) if entry.merged_into_id else merge(said(before), said(after), ours)
    for each in corrections if entry.shared and not entry.merged_into_id else []:
        merged.content = corrected(merged.content, json.loads(each.content))
    gone = bool(news) and all(each.gone for each in after)
    if news:
        merged.touched.add(("", Conflict.Part.ENTRY))
    if gone:
        merged.conflicts.append(Clash("", Conflict.Part.ENTRY, "", ""))
    if entry.merged_into_id or entry.status == Entry.Status.REJECTED:
        merged.conflicts.clear()
    return Outcome(entry, readings, ours, merged, news, [*outdated, *corrections], gone)
