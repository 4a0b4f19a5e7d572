"""How many lines a group has beyond the screen, in a time that does not grow with the corpus."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Count, Sum

from annotation.learning.grouping import Cluster
from annotation.models import Tally
from annotation.models.occurrences import OccurrenceQuerySet
from annotation.review.scope import Scope

# The most lines that are read for the sake of one entry or group.
READ = 500


class Size(NamedTuple):
    lines: int
    or_more: bool = False


def group_sizes(
    scope: Scope, entries: Collection[int], lines: OccurrenceQuerySet | None = None
) -> Counter[tuple[int, str]]:
    """The number of lines in each group of these entries. By default, whatever their state."""
    among = (scope.everything() if lines is None else lines).filter(entry__in=entries)
    counted = among.values_list("entry", scope.column).annotate(size=Count("pk")).order_by()
    return Counter({(entry, group): size for entry, group, size in counted})


def cluster_sizes(scope: Scope, by_entry: Mapping[int, Sequence[Cluster]]) -> list[Size]:
    """Of each cluster in turn. Those of rarer entries are counted together, where they can be."""
    tallies = Tally.objects.filter(edition__in=scope.editions, entry__in=by_entry)
    totals = tallies.values_list("entry").annotate(Sum("total"))
    rare = {entry for entry, total in totals if total <= READ}
    wanted = scope.wanted()
    counted = group_sizes(scope, rare, wanted) if rare else Counter()
    return [
        Size(sum(counted[entry, pattern] for pattern in cluster.values("pattern")))
        if entry in rare and not cluster.context
        else _at_least(wanted, entry, cluster)
        for entry, clusters in by_entry.items()
        for cluster in clusters
    ]


def _at_least(wanted: OccurrenceQuerySet, entry: int, cluster: Cluster) -> Size:
    alike = wanted.filter(entry=entry, pattern__in=cluster.values("pattern"))
    if not cluster.context:
        read = alike.values("pk")[: READ + 1].count()
        return Size(min(read, READ), read > READ)
    fits = list(alike.annotate(fits=cluster.condition).values_list("fits", flat=True)[: READ + 1])
    return Size(sum(fits[:READ]), len(fits) > READ)
