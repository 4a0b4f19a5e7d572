"""Keeping occurrences and tallies in step with the judgments. Call with the project locked."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter

from django.db.models import QuerySet

from annotation import gold
from annotation.models import Occurrence, State, Tally
from workbench.core import bulk
from workbench.core.compiled import Slot, compiled
from workbench.core.models import Project

DERIVED = ("imported", "state", "label", "voters", "unsure", "nested")
COLUMNS = tuple(f.column for f in Occurrence._meta.concrete_fields if not f.primary_key)
NEEDED = ("edition", "sentence", "sentence_key", "entry", "positions", "embeddable", *DERIVED)
OUTCOMES = {State.COVERED: "covered", State.DISPUTED: "disputed"}

derived = attrgetter(*DERIVED)


class Ledger:
    """Takes the stored occurrences of some sentences, and saves what then changes among them."""

    def __init__(self, project: Project, stored: Iterable[Occurrence]) -> None:
        self.project = project
        self.stored = list(stored)
        self._before = {occurrence.pk: derived(occurrence) for occurrence in self.stored}
        self._counts: Counter[tuple[int, int, str]] = Counter()
        self._count(self.stored, -1)

    def save(
        self, occurrences: Sequence[Occurrence], answers: dict[gold.Target, gold.Answers]
    ) -> None:
        """`occurrences` are all that those sentences now have, stored or new."""
        by_sentence = defaultdict(list)
        for occurrence in occurrences:
            by_sentence[occurrence.sentence_id].append(occurrence)
        for together in by_sentence.values():
            gold.resolve(self.project, together, answers)
        for batch in bulk.batches(self._before.keys() - {o.pk for o in occurrences}):
            Occurrence.objects.filter(pk__in=batch).delete()
        self._update([o for o in occurrences if o.pk and derived(o) != self._before[o.pk]])
        if new := [o for o in occurrences if not o.pk]:
            bulk.insert(Occurrence, COLUMNS, map(attrgetter(*COLUMNS), new))
        self._count(occurrences, +1)
        self._save_counts()

    def _update(self, changed: list[Occurrence]) -> None:
        alike = defaultdict(list)
        for occurrence in changed:
            alike[derived(occurrence)].append(occurrence.pk)
        for values, ids in alike.items():
            bulk.assign(Occurrence, ids, dict(zip(DERIVED, values, strict=True)))

    def _count(self, occurrences: Iterable[Occurrence], sign: int) -> None:
        for o in occurrences:
            self._counts[o.edition_id, o.entry_id, "total"] += sign
            if o.state == State.SETTLED:
                self._counts[o.edition_id, o.entry_id, "mwe" if o.is_mwe else "literal"] += sign
            elif o.state in OUTCOMES:
                self._counts[o.edition_id, o.entry_id, OUTCOMES[State(o.state)]] += sign

    def _save_counts(self) -> None:
        touched = sorted({key[:2] for key, change in self._counts.items() if change})
        rows = [(*key, *(self._counts[*key, name] for name in Tally.COUNTS)) for key in touched]
        bulk.add_counts(Tally, ["edition_id", "entry_id"], Tally.COUNTS, rows)


def settle(project: Project, sentence_keys: Collection[int]) -> None:
    """Work out gold again for these sentences, in an edition still being imported too."""
    for batch in bulk.batches(sentence_keys):
        ledger = Ledger(project, _stored(keys=batch))
        ledger.save(ledger.stored, gold.answers_on(batch))


@compiled
def _stored(*, keys: Slot) -> QuerySet[Occurrence]:
    return Occurrence.objects.filter(sentence_key__in=keys).only(*NEEDED)
