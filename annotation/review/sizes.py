"""How many lines a group has beyond the screen, in a time that does not grow with the corpus."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, IntegerField, OuterRef, QuerySet, Subquery

from annotation.learning.grouping import Cluster
from annotation.models import Occurrence
from annotation.models.occurrences import OccurrenceQuerySet
from annotation.review.scope import Scope
from workbench.core.compiled import Slot, compiled

# The most lines that are read for the sake of one pattern or group.
READ = 200


class Size(NamedTuple):
    lines: int
    or_more: bool = False


class _Rows(Subquery):
    template = "(SELECT count(*) FROM (%(subquery)s) limited)"
    output_field = IntegerField()


def group_sizes(
    scope: Scope, entries: Collection[int], lines: OccurrenceQuerySet | None = None
) -> Counter[tuple[int, str]]:
    """The number of lines in each group of these entries. By default, whatever their state."""
    among = (scope.everything() if lines is None else lines).filter(entry__in=entries)
    counted = among.values_list("entry", scope.column).annotate(size=Count("pk")).order_by()
    return Counter({(entry, group): size for entry, group, size in counted})


def cluster_sizes(scope: Scope, by_entry: Mapping[int, Sequence[Cluster]]) -> list[Size]:
    """Of each cluster in turn."""
    clusters = [(entry, cluster) for entry, found in by_entry.items() for cluster in found]
    examples = {
        (entry, member.facets["pattern"]): member.pk
        for entry, cluster in clusters
        for member in cluster.members
    }
    rows = _pattern_sizes(scope, READ + 1, examples=examples.values())
    counted = Counter({(entry, pattern): size for entry, pattern, size in rows})

    def of_patterns(entry: int, cluster: Cluster) -> Size:
        sizes = [counted[entry, pattern] for pattern in cluster.values("pattern")]
        return Size(READ, True) if max(sizes) > READ else Size(sum(sizes))

    return [
        _in_context(scope.wanted(), entry, cluster)
        if cluster.context
        else of_patterns(entry, cluster)
        for entry, cluster in clusters
    ]


@compiled
def _pattern_sizes(scope: Scope, limit: int, *, examples: Slot) -> QuerySet[Any, Any]:
    alike = scope.wanted().filter(entry=OuterRef("entry"), pattern=OuterRef("pattern"))
    lines = Occurrence.objects.filter(pk__in=examples)
    return lines.values_list("entry", "pattern", _Rows(alike.values("pk")[:limit]))


def _in_context(wanted: OccurrenceQuerySet, entry: int, cluster: Cluster) -> Size:
    alike = wanted.filter(entry=entry, pattern__in=cluster.values("pattern"))
    fits = list(alike.annotate(fits=cluster.condition).values_list("fits", flat=True)[: READ + 1])
    return Size(sum(fits[:READ]), len(fits) > READ)
