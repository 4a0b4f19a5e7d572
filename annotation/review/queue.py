"""Choosing the occurrences of the next screen.

By default they come from the plan that the viewer's learner has made, and skipped lines go to the end.
Otherwise, and where the plan runs out, lines go by entry, then by group, the largest first. There a
screen follows on from the last line of the one before, so skipped lines do not come straight back.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence, Set
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from annotation.learning.models import Learner, Skipped
from annotation.learning.planning import SCREEN_LINES
from annotation.models import Occurrence, Tally
from annotation.models.occurrences import OccurrenceQuerySet
from annotation.review import claims
from annotation.review.scope import Scope
from annotation.review.sizes import READ, group_sizes
from annotation.review.suggesting import request_learning
from workbench.core.bulk import BATCH, in_turn
from workbench.core.compiled import Slot, compiled

SKIPS_KEPT = 500


def next_screen(scope: Scope, previous: Sequence[int] = ()) -> tuple[Scope, list[int]]:
    """The ids of the lines after the `previous` screen, and the scope, which may have moved on."""
    if scope.show != "todo":
        return scope, _following(scope, scope.wanted(), _last(scope, previous))
    if not _colleague(scope):
        return _untaken(scope, previous, [])
    # Two people who read a plan at once would choose the same lines, and one would choose again.
    with in_turn() if _follows_plan(scope) else nullcontext():
        return _claimed(scope, previous)


def _claimed(scope: Scope, previous: Sequence[int]) -> tuple[Scope, list[int]]:
    moved, ids = _untaken(scope, previous, claims.taken_by_others(scope.project, scope.user))
    # Choosing is the slow part, so it holds the lock only if someone has just taken or done these.
    with in_turn(), transaction.atomic():
        scope.project.lock()
        taken = claims.taken_by_others(scope.project, scope.user)
        if set(ids) != set(_open_among(scope, True, ids=ids)).difference(taken):
            moved, ids = _untaken(scope, previous, taken)
        claims.claim(scope.project, scope.user, ids)
    return moved, ids


@compiled
def _colleague(scope: Scope) -> QuerySet[Any, Any]:
    return scope.project.members.exclude(user=scope.user).values_list("pk")[:1]


def _follows_plan(scope: Scope) -> bool:
    return scope.guided and not (scope.entry or scope.selection)


def _untaken(scope: Scope, previous: Sequence[int], taken: list[int]) -> tuple[Scope, list[int]]:
    if _follows_plan(scope):
        return scope, _planned(scope, previous, taken)
    return _next_to_do(scope, scope.wanted().exclude(pk__in=taken), previous)


def _planned(scope: Scope, previous: Sequence[int], taken: Collection[int]) -> list[int]:
    if not (plan := _plans(scope, scope.project.annotators_per_item)):
        request_learning(scope.project, scope.user)
    skipped = _note_skipped(scope, previous)
    barred = {*taken, *skipped, *previous}
    ids = _still_open(scope, [pk for pk in (plan[0] if plan else []) if pk not in barred])
    if len(ids) == SCREEN_LINES:
        return ids
    lines = scope.wanted()
    outer = lines.filter(nested=False)
    ids += _following(scope, outer, _last(scope, previous), {*barred, *ids}, stopgap=True)
    if len(ids) < SCREEN_LINES:
        ids += _following(scope, outer, None, {*barred, *ids}, stopgap=True)
    return (
        ids[:SCREEN_LINES]
        or _still_open(scope, [pk for pk in skipped if pk not in taken])
        or _following(scope, lines, None, barred)
    )


@compiled
def _plans(scope: Scope, annotators: int) -> QuerySet[Any, Any]:
    """`annotators` decides whose learner serves."""
    return Learner.objects.serving(scope.project, scope.user).values_list("upcoming", flat=True)


def _still_open(scope: Scope, ids: Sequence[int]) -> list[int]:
    """The first screenful of them."""
    found: list[int] = []
    start, size = 0, 2 * SCREEN_LINES
    # A team may have labelled hundreds of a plan's lines since it was made, so the steps grow.
    while len(found) < SCREEN_LINES and (batch := ids[start : start + size]):
        start, size = start + size, min(4 * size, BATCH)
        wanted = set(_open_among(scope, False, ids=batch))
        found += [pk for pk in batch if pk in wanted]
    return found[:SCREEN_LINES]


@compiled
def _open_among(scope: Scope, nested_too: bool, *, ids: Slot) -> QuerySet[Any, Any]:
    lines = scope.pick(ids).open_to(scope.user)
    return (lines if nested_too else lines.filter(nested=False)).values_list("pk", flat=True)


def _note_skipped(scope: Scope, previous: Sequence[int]) -> list[int]:
    """All that the viewer has skipped, with what they left open on the previous screen."""
    skipped: list[int] = next(iter(_skip_lists(scope)), [])
    if left := _still_open(scope, previous):
        skipped = [*(pk for pk in skipped if pk not in left), *left][-SKIPS_KEPT:]
        Skipped.objects.update_or_create(
            project=scope.project, user=scope.user, defaults={"occurrences": skipped}
        )
    return skipped


@compiled
def _skip_lists(scope: Scope) -> QuerySet[Any, Any]:
    stored = Skipped.objects.filter(project=scope.project, user=scope.user)
    return stored.values_list("occurrences", flat=True)


def _last(scope: Scope, previous: Sequence[int]) -> Occurrence | None:
    return next(iter(_with_entries(scope, ids=previous[-1:])), None)


@compiled
def _with_entries(scope: Scope, *, ids: Slot) -> OccurrenceQuerySet:
    return scope.pick(ids).select_related("entry")


def _next_to_do(
    scope: Scope, lines: OccurrenceQuerySet, previous: Sequence[int]
) -> tuple[Scope, list[int]]:
    # Grouping may have moved the lines of a screen, so some may lie beyond its last.
    last, unseen = _last(scope, previous), lines.exclude(pk__in=previous)
    if scope.entry and (ids := _following(scope, unseen, last)):
        return scope, ids
    if scope.entry and last is None:
        return scope, []
    anywhere = replace(scope, entry=None)
    # A nested occurrence waits for the one around it, whose label may cover it.
    ids = (
        _following(anywhere, unseen.filter(nested=False), last)
        or _following(anywhere, lines.filter(nested=False), None)
        or _following(anywhere, lines, None)
    )
    if scope.entry and ids:
        moved = replace(
            scope, entry=Occurrence.objects.values_list("entry", flat=True).get(pk=ids[0])
        )
        return moved, _following(moved, lines, None)
    return scope, ids


def _following(
    scope: Scope,
    lines: OccurrenceQuerySet,
    last: Occurrence | None,
    barred: Set[int] = frozenset(),
    *,
    stopgap: bool = False,
) -> list[int]:
    """As a `stopgap` until the next plan, a frequent entry's lines are taken as they come."""
    ids: list[int] = []
    for entries in _entries_from(scope, lines, last):
        theirs = lines.filter(entry__in=entries)
        if stopgap and entries.total() > READ:
            found = list(theirs.values_list("pk", flat=True)[: SCREEN_LINES + len(barred)])
        else:
            found = _in_order(scope, theirs, list(entries), last)
        # Not in the query: a team bars hundreds, and so long a query is slow to build.
        ids += (pk for pk in found if pk not in barred)
        if len(ids) >= SCREEN_LINES:
            break
    return ids[:SCREEN_LINES]


def _in_order(
    scope: Scope, lines: OccurrenceQuerySet, entries: Sequence[int], last: Occurrence | None
) -> list[int]:
    columns = ("entry", scope.column, scope.sort, "pk")
    if not (rows := list(lines.values_list(*columns))):
        return []
    sizes = group_sizes(scope, entries)
    rank = {entry: number for number, entry in enumerate(entries)}

    def place(row: tuple[Any, ...]) -> tuple[Any, ...]:
        entry, group, *rest = row
        return rank[entry], -sizes[entry, group], group, *rest

    places = sorted(map(place, rows))
    if last and last.entry_id in rank:
        start = place(Occurrence.objects.values_list(*columns).get(pk=last.pk))
        places = [found for found in places if found > start]
    return [found[-1] for found in places]


def _entries_from(
    scope: Scope, lines: OccurrenceQuerySet, last: Occurrence | None
) -> Iterator[Counter[int]]:
    """The entries that may have lines, with their totals, from the last line's onward, a few at a time."""
    if scope.entry:
        yield Counter([scope.entry])
        return
    tallies = Tally.objects.filter(edition__in=scope.editions, total__gt=0)
    if scope.show == "todo":
        tallies = tallies.with_open()
    elif scope.show != "all" or scope.selection:
        tallies = tallies.filter(entry__in=lines.values("entry"))
    if last:
        key = last.entry.key
        tallies = tallies.filter(
            Q(entry__key__gt=key) | Q(entry__key=key, entry__gte=last.entry_id)
        )
    rows = tallies.order_by("entry__key", "entry").values_list("entry", "total")
    chunk: Counter[int] = Counter()
    for entry, total in rows:
        if entry not in chunk and chunk.total() >= 4 * SCREEN_LINES:
            yield chunk
            chunk = Counter()
        chunk[entry] += total
    yield chunk
