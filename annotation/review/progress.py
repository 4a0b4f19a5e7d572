"""How far a person has got. A line is done for them once it no longer waits for their answer."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from django.db.models import Count, Expression, F, QuerySet, Sum

from annotation.models import Occurrence, State, Tally
from annotation.review.scope import Scope
from lexicon.sources.keys import match_key

DECIDED = F("mwe") + F("literal") + F("covered")


def overall(scope: Scope) -> dict[str, int]:
    tallies = Tally.objects.filter(edition__in=scope.editions)
    sums = tallies.aggregate(done=Sum(_closed(scope), default=0), all=Sum("total", default=0))
    return {"done": sums["done"] + _waiting(scope).count(), "total": sums["all"]}


def entry_rows(scope: Scope) -> QuerySet[Any, Any]:
    """Each entry that occurs, in the order of the queue. Pass a page of them to `add_own`."""
    tallies = Tally.objects.filter(edition__in=scope.editions, total__gt=0)
    rows = tallies.values("entry", headword=F("entry__headword"))
    return rows.annotate(done=Sum(_closed(scope)), all=Sum("total")).order_by("entry__key", "entry")


def listed(scope: Scope, text: str = "") -> QuerySet[Any, Any]:
    """Those of `entry_rows` with lines that pass the scope's filter, and `text` in their headword."""
    rows = entry_rows(scope)
    if wanted := match_key(text):
        rows = rows.filter(entry__key__contains=wanted)
    if scope.selection or scope.show not in ("todo", "all"):
        rows = rows.filter(entry__in=scope.wanted().values("entry"))
    return rows


def add_own(scope: Scope, rows: Collection[dict[str, Any]]) -> list[dict[str, Any]]:
    waiting = _waiting(scope).filter(entry__in=[row["entry"] for row in rows])
    own = Counter(dict(waiting.values_list("entry").annotate(Count("pk")).order_by()))
    return [row | {"done": row["done"] + own[row["entry"]]} for row in rows]


def _closed(scope: Scope) -> Expression:
    """A dispute is closed to annotators, but is the very work of whoever is settling disputes."""
    return DECIDED if scope.show == "disputed" else DECIDED + F("disputed")


def _waiting(scope: Scope) -> QuerySet[Any]:
    lines = Occurrence.objects.filter(edition__in=scope.editions, state=State.WAITING)
    return lines.answered_by(scope.user)
