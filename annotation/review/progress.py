"""How far a person has got. A line is done for them once it no longer waits for their answer."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from django.db.models import Count, Expression, F, QuerySet, Sum

from annotation.models import Occurrence, State, Tally
from annotation.review.scope import Scope
from lexicon.sources.keys import match_key
from workbench.core.compiled import Slot, compiled

DECIDED = F("mwe") + F("literal") + F("covered")


def overall(scope: Scope) -> dict[str, int]:
    sums = _sums_by_edition(scope)
    done = sum(closed for closed, _ in sums) + sum(_waiting_by_edition(scope))
    return {"done": done, "total": sum(total for _, total in sums)}


@compiled
def _sums_by_edition(scope: Scope) -> QuerySet[Any, Any]:
    tallies = Tally.objects.filter(edition__in=scope.editions).values("edition")
    return tallies.annotate(done=Sum(_closed(scope)), all=Sum("total")).values_list("done", "all")


@compiled
def _waiting_by_edition(scope: Scope) -> QuerySet[Any, Any]:
    return _waiting(scope).values("edition").annotate(n=Count("pk")).values_list("n", flat=True)


def entry_rows(scope: Scope) -> QuerySet[Any, Any]:
    """Each entry that occurs, in the order of the queue. Pass a page of them to `add_own`."""
    tallies = Tally.objects.filter(edition__in=scope.editions, total__gt=0)
    rows = tallies.values("entry", headword=F("entry__headword"))
    return rows.annotate(done=Sum(_closed(scope)), all=Sum("total")).order_by("entry__key", "entry")


@compiled
def rows_among(scope: Scope, *, entries: Slot) -> QuerySet[Any, Any]:
    return entry_rows(scope).filter(entry__in=entries)


def listed(scope: Scope, text: str = "") -> QuerySet[Any, Any]:
    """Those of `entry_rows` with lines that pass the scope's filter, and `text` in their headword."""
    rows = entry_rows(scope)
    if wanted := match_key(text):
        rows = rows.filter(entry__key__contains=wanted)
    if scope.selection or scope.show not in ("todo", "all"):
        rows = rows.filter(entry__in=scope.wanted().values("entry"))
    return rows


def add_own(scope: Scope, rows: Collection[dict[str, Any]]) -> list[dict[str, Any]]:
    own = Counter(dict(_waiting_by_entry(scope, entries=[row["entry"] for row in rows])))
    return [row | {"done": row["done"] + own[row["entry"]]} for row in rows]


@compiled
def _waiting_by_entry(scope: Scope, *, entries: Slot) -> QuerySet[Any, Any]:
    waiting = _waiting(scope).filter(entry__in=entries)
    return waiting.values_list("entry").annotate(Count("pk")).order_by()


def _closed(scope: Scope) -> Expression:
    """A dispute is closed to annotators, but is the very work of whoever is settling disputes."""
    return DECIDED if scope.show == "disputed" else DECIDED + F("disputed")


def _waiting(scope: Scope) -> QuerySet[Any]:
    lines = Occurrence.objects.filter(edition__in=scope.editions, state=State.WAITING)
    return lines.answered_by(scope.user)
