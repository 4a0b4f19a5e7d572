"""What is gold. Export, training, statistics and the review screen all rest on `verdict`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from annotation.models import How, Judgment, Layer, Occurrence, State
from workbench.core.bulk import batches
from workbench.core.compiled import Slot, compiled
from workbench.core.models import Project
from workbench.core.schemes import UNSURE


class Target(NamedTuple):
    sentence_key: int
    positions: str
    entry: int | None = None
    field: str = ""


@dataclass
class Answers:
    """The standing judgments on one target."""

    votes: dict[int, str] = field(default_factory=dict)  # by user id
    adjudicated: str = ""


class Verdict(NamedTuple):
    state: State
    value: str = ""


def verdict(answers: Answers, *, needed: int, imported: str = "") -> Verdict:
    """Adjudicated, else unanimous among enough annotators, else what the source file says."""
    if answers.adjudicated:
        return Verdict(State.SETTLED, answers.adjudicated)
    votes = [value for value in answers.votes.values() if value != UNSURE]
    if len(votes) >= needed:
        return Verdict(State.SETTLED, votes[0]) if len(set(votes)) == 1 else Verdict(State.DISPUTED)
    if imported:
        return Verdict(State.SETTLED, imported)
    return Verdict(State.WAITING if answers.votes else State.OPEN)


def target_of(occurrence: Occurrence) -> Target:
    return Target(occurrence.sentence_key, occurrence.positions, occurrence.entry_id)


def collect(judgments: QuerySet[Judgment]) -> dict[Target, Answers]:
    """The answers in these standing judgments. A merged entry's go to the entry that took it in."""
    return _answers_in(_rows(judgments))


def _rows(judgments: QuerySet[Judgment]) -> QuerySet[Any, Any]:
    entry = Coalesce("entry__merged_into", "entry")
    return judgments.values_list(
        "sentence_key", "positions", entry, "field", "user", "value", "how"
    )


def _answers_in(rows: Iterable[tuple[Any, ...]]) -> dict[Target, Answers]:
    found: dict[Target, Answers] = defaultdict(Answers)
    for *target, user, value, how in rows:
        answers = found[Target(*target)]
        if how == How.ADJUDICATION:
            answers.adjudicated = value
        elif value:
            answers.votes[user] = value
        else:
            answers.votes.pop(user, None)
    return {
        target: answers for target, answers in found.items() if answers.votes or answers.adjudicated
    }


def collect_blind(judgments: QuerySet[Judgment]) -> dict[Target, Answers]:
    """The votes that agreement counts. A curator sees the others', so completes no sentence blind."""
    found = collect(judgments.exclude(how=How.ADJUDICATION))
    sighted = judgments.filter(Q(how=How.ADJUDICATION) | Q(how=How.CONFIRMED, positions=""))
    saw = set(sighted.values_list("sentence_key", "user"))
    for (key, words, *_), answers in found.items():
        if not words:
            answers.votes = {u: v for u, v in answers.votes.items() if (key, u) not in saw}
    return found


def answers_on(sentence_keys: Iterable[int], layer: Layer = Layer.MWE) -> dict[Target, Answers]:
    found: dict[Target, Answers] = {}
    for batch in batches(set(sentence_keys)):
        found |= _answers_in(_rows_on(layer, keys=batch))
    return found


@compiled
def _rows_on(layer: Layer, *, keys: Slot) -> QuerySet[Any, Any]:
    # A sentence key belongs to one project, so no other filter is needed.
    return _rows(Judgment.objects.standing().filter(sentence_key__in=keys, layer=layer))


def resolve(
    project: Project, occurrences: Sequence[Occurrence], answers: dict[Target, Answers]
) -> None:
    """Set the state and label of all the occurrences of one sentence."""
    nothing = Answers()
    for occurrence in occurrences:
        given = answers.get(target_of(occurrence), nothing) if answers else nothing
        occurrence.state, occurrence.label = verdict(
            given, needed=project.annotators_per_item, imported=occurrence.imported
        )
        occurrence.voters = "".join(f" {user} " for user in sorted(given.votes))
        occurrence.unsure = (
            ""
            if given.adjudicated
            else "".join(
                f" {user} " for user, value in sorted(given.votes.items()) if value == UNSURE
            )
        )
        occurrence.nested = False
    if len(occurrences) > 1:
        _cover(occurrences)


def _cover(occurrences: Sequence[Occurrence]) -> None:
    by_word = defaultdict(list)
    for occurrence in occurrences:
        for position in occurrence.span:
            by_word[position].append(occurrence)
    for inner in (o for o in occurrences if o.state != State.SETTLED):
        around = [o for o in by_word[inner.span[0]] if o is not inner and inner.lies_inside(o)]
        if any(outer.is_mwe for outer in around):
            inner.state = State.COVERED
        else:
            # Of two entries with one spelling, the older is asked about first.
            rank = (len(inner.span), -inner.entry_id)
            inner.nested = any(
                o.state != State.SETTLED and (len(o.span), -o.entry_id) > rank for o in around
            )
