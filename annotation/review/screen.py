"""A screen of concordance lines, as one person sees it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby

from django.db.models import QuerySet

from annotation import gold
from annotation.learning.cases import facets_of, for_cases
from annotation.learning.classifier import Guess
from annotation.learning.grouping import Cluster, Member, clusters
from annotation.models import Occurrence
from annotation.review import visibility
from annotation.review.choices import Choice, choices_for, labels_of
from annotation.review.concordance import Concordance, concordance
from annotation.review.queue import SCREEN_LINES
from annotation.review.scope import Scope
from annotation.review.sizes import cluster_sizes, group_sizes
from annotation.review.suggesting import Choices, guesses, tagger_guesses
from lexicon.models import Entry
from workbench.core.compiled import Slot, compiled
from workbench.core.ids import parse_id


@dataclass
class Line:
    occurrence: Occurrence
    words: list[str]
    status: visibility.Status
    label: str
    guess: Guess | None
    votes: list[str]  # the answers in dispute

    @property
    def differs(self) -> bool:
        return (
            self.status == "decided" and self.guess is not None and self.guess.label != self.label
        )

    @cached_property
    def text(self) -> Concordance:
        return concordance(self.words, self.occurrence.span)


@dataclass
class Group:
    name: str
    lines: list[Line]
    size: int  # with the lines that are not on this screen
    cluster: Cluster | None = None  # where suggestions have shaped it
    or_more: bool = False  # it was too large to be counted to the end

    @property
    def entry(self) -> Entry:
        return self.lines[0].occurrence.entry

    @property
    def rule(self) -> str:
        return self.cluster.rule if self.cluster else ""

    @property
    def context(self) -> str:
        return self.cluster.context if self.cluster else ""

    @property
    def other_patterns(self) -> list[str]:
        return self.cluster.values("pattern")[1:] if self.cluster else []

    @cached_property
    def title(self) -> str:
        return " ".join([" or ".join([self.name, *self.other_patterns]), self.context]).strip()

    @property
    def parent(self) -> str:
        parents = {line.occurrence.parent for line in self.lines}
        return parents.pop() if len(parents) == 1 else ""


@dataclass
class Screen:
    scope: Scope
    groups: list[Group]
    entries: list[tuple[Entry, list[Choice]]]

    @property
    def lines(self) -> list[Line]:
        return [line for group in self.groups for line in group.lines]

    @property
    def ids(self) -> list[int]:
        return [line.occurrence.pk for line in self.lines]

    @property
    def url(self) -> str:
        """The address of exactly these lines."""
        return self.scope.url(lines=".".join(map(str, self.ids)) or None)


def parse_ids(text: str) -> list[int]:
    return list(dict.fromkeys(filter(None, map(parse_id, text.split(".")[:SCREEN_LINES]))))


def build_screen(scope: Scope, ids: Sequence[int]) -> Screen:
    occurrences = sorted(
        _occurrences(scope, ids=ids), key=lambda occurrence: ids.index(occurrence.pk)
    )
    entries = {occurrence.entry_id: occurrence.entry for occurrence in occurrences}
    choices = choices_for(scope.project, entries)
    answers = gold.answers_on(o.sentence_key for o in occurrences if o.voters or o.label)
    lines = [_line(scope, o, answers.get(gold.target_of(o), gold.Answers())) for o in occurrences]
    if scope.project.show_suggestions:
        _suggest(scope, lines, labels_of(choices))
    groups = _clustered(scope, lines) if scope.guided else _runs(scope, lines)
    return Screen(scope, groups, [(entry, choices[pk]) for pk, entry in entries.items()])


@compiled
def _occurrences(scope: Scope, *, ids: Slot) -> QuerySet[Occurrence]:
    found = for_cases(scope.pick(ids)).select_related("entry", "sentence")
    return found.defer("sentence__rows", "sentence__tree", "sentence__folded")


def _line(scope: Scope, occurrence: Occurrence, answers: gold.Answers) -> Line:
    status, label = visibility.shown(scope, occurrence, answers)
    votes = sorted(answers.votes.values()) if status == "disputed" else []
    return Line(occurrence, occurrence.sentence.forms, status, label, None, votes)


def _suggest(scope: Scope, lines: Sequence[Line], choices: Choices) -> None:
    waiting = [line.occurrence for line in lines if line.status == "open"]
    # A closed line gets none: the models have learnt from its gold, and would give it away.
    answered = [line.occurrence for line in lines if line.status not in ("open", "closed")]
    found = guesses(scope, waiting, choices) | tagger_guesses(answered, choices)
    for line in lines:
        line.guess = found.get(line.occurrence.pk)
        if line.guess and line.status == "open":
            line.status, line.label = "suggested", line.guess.label


def _runs(scope: Scope, lines: Sequence[Line]) -> list[Group]:
    """The lines as they come, in groups by the scope's column."""
    sizes = _waiting_in_groups(scope, lines)
    groups = []
    for (entry, name), run in groupby(lines, lambda line: _group_key(scope, line)):
        together = list(run)
        groups.append(Group(name, together, max(sizes[entry, name], len(together))))
    return groups


def _clustered(scope: Scope, lines: Sequence[Line]) -> list[Group]:
    by_id = {line.occurrence.pk: line for line in lines}
    by_entry = defaultdict(list)
    for pk, line in by_id.items():
        confidence = line.guess.confidence if line.guess and line.status == "suggested" else 1.0
        member = Member(pk, facets_of(line.occurrence), line.label, confidence)
        by_entry[line.occurrence.entry_id].append(member)
    found = {entry: clusters(members) for entry, members in by_entry.items()}
    groups = []
    for cluster, size in zip(chain(*found.values()), cluster_sizes(scope, found), strict=True):
        name, together = cluster.values("pattern")[0], [by_id[m.pk] for m in cluster.members]
        groups.append(Group(name, together, max(size.lines, len(together)), cluster, size.or_more))
    return groups


def _group_key(scope: Scope, line: Line) -> tuple[int, str]:
    return line.occurrence.entry_id, getattr(line.occurrence, scope.column)


def _waiting_in_groups(scope: Scope, lines: Sequence[Line]) -> Counter[tuple[int, str]]:
    keys = {_group_key(scope, line) for line in lines}
    alike = scope.wanted().filter(**{f"{scope.column}__in": {name for _, name in keys}})
    return group_sizes(scope, list({entry for entry, _ in keys}), alike)
