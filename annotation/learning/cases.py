"""Reading occurrences as cases for the classifier."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.db.models import Count, F, Q

from annotation import gold
from annotation.learning.features import Case, Facets
from annotation.models import Corpus, Judgment, Occurrence, State, Tally
from annotation.models.occurrences import OccurrenceQuerySet
from annotation.review.choices import likely_categories
from workbench.core.bulk import batches
from workbench.core.models import Project, User
from workbench.core.schemes import LITERAL

# The facets that have a column of their own. The rest are in `context`.
FACET_COLUMNS = {
    "pattern": "pattern",
    "parent": "parent",
    "pos": "tags",
    "left": "left",
    "right": "right",
}
COLUMNS = (
    *("pk", "entry_id", "sentence_key", "positions", "state", "label", "context"),
    *FACET_COLUMNS.values(),
    *("often_literal", "tagger_label", "tagger_chance"),
)

Row = Any  # an occurrence from `for_cases`, or a named tuple of its COLUMNS


def facets_of(line: Row) -> Facets:
    own = {name: getattr(line, column) for name, column in FACET_COLUMNS.items()}
    return json.loads(line.context or "{}") | own


def for_cases(lines: OccurrenceQuerySet) -> OccurrenceQuerySet:
    return lines.annotate(
        often_literal=F("entry__literal_use"),
        tagger_label=F("suggestion__label"),
        tagger_chance=F("suggestion__mwe_probability"),
    )


def rows_of(lines: OccurrenceQuerySet) -> Any:
    return for_cases(lines).values_list(*COLUMNS, named=True)


def case_of(row: Row, categories: Sequence[str], label: str = "") -> Case:
    tagger = (row.tagger_label, row.tagger_chance) if row.tagger_label else None
    return Case(row.pk, row.entry_id, categories, facets_of(row), row.often_literal, tagger, label)


class Evidence:
    """What a learner may see: a project's gold, and the judgments of its user if it has one."""

    def __init__(self, project: Project, user: User | None) -> None:
        self.project, self.user = project, user
        editions = Corpus.objects.of(project).edition_ids()
        self._lines = Occurrence.objects.filter(edition__in=editions)
        # By entry: how many lines have a label to learn from, and how many wait for one.
        self.labelled: Counter[int] = Counter()
        self.open: Counter[int] = Counter()
        tallies = Tally.objects.filter(edition__in=editions).values_list("entry", *Tally.COUNTS)
        for entry, total, mwe, literal, covered, disputed in tallies:
            self.labelled[entry] += mwe + literal
            self.open[entry] += total - mwe - literal - covered - disputed
        if user:
            own = self._lines.filter(state__in=[State.WAITING, State.DISPUTED]).answered_by(user)
            for entry, state, n in own.values_list("entry", "state").annotate(Count("pk")):
                self.labelled[entry] += n
                self.open[entry] -= n * (state == State.WAITING)
        self.labelled, self.open = +self.labelled, +self.open

    def labelled_cases(self, entries: Sequence[int], each: int) -> list[Case]:
        known = Q(state=State.SETTLED)
        if self.user:
            known |= Q(voters__contains=f" {self.user.pk} ")
        sizes = {entry: self.labelled[entry] for entry in entries}
        rows = list(self._sample(self._lines.filter(known), sizes, each))
        answers = gold.answers_on(row.sentence_key for row in rows if not row.label)
        categories = likely_categories(self.project, entries)
        cases = (
            case_of(row, categories[row.entry_id], row.label or self._vote(row, answers))
            for row in rows
        )
        return [case for case in cases if case.label in (*case.categories, LITERAL)]

    def open_cases(self, entries: Sequence[int], each: int) -> list[Case]:
        lines = (
            self._lines.open_to(self.user) if self.user else self._lines.filter(state=State.OPEN)
        )
        sizes = {entry: self.open[entry] for entry in entries}
        categories = likely_categories(self.project, entries)
        rows = self._sample(lines.filter(nested=False), sizes, each)
        return [case_of(row, categories[row.entry_id]) for row in rows]

    def _vote(self, row: Row, answers: Mapping[gold.Target, gold.Answers]) -> str:
        given = answers.get(gold.target_of(row))
        return given.votes.get(self.user.pk, "") if given and self.user else ""

    def _sample(self, lines: OccurrenceQuerySet, sizes: dict[int, int], each: int) -> Iterator[Row]:
        """Up to `each` lines of each entry. In a larger one, those judged last come first."""
        for batch in batches(entry for entry, size in sizes.items() if size <= each):
            yield from sorted(rows_of(lines.filter(entry__in=batch)))
        for entry in (entry for entry, size in sizes.items() if size > each):
            judgments = Judgment.objects.filter(entry=entry).order_by("-pk")
            recent = Q(sentence_key__in=judgments.values("sentence_key")[:each])
            ids = lines.filter(entry=entry).alias(recent=recent).order_by("-recent", "pk")
            yield from sorted(rows_of(Occurrence.objects.filter(pk__in=ids.values("pk")[:each])))
