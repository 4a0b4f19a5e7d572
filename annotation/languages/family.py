"""A family tree, and its cuts into clusters of languages that train together. No Django.

A tree can have very many cuts, but each is made of the tree's few branches. A cut's score is a sum
over its clusters, so the best of all cuts follows from one score for each branch.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple


class Branch(NamedTuple):
    name: str
    languages: tuple[str, ...]
    parts: tuple["Branch", ...] = ()

    def clusters(self) -> Iterator["Branch"]:
        """Every branch below this one."""
        for part in self.parts:
            yield part
            yield from part.clusters()

    def count_cuts(self) -> int:
        """Into two clusters or more."""
        return prod(1 + part.count_cuts() for part in self.parts) if self.parts else 0

    def best_cut(self, score: Callable[["Branch"], float]) -> list["Branch"]:
        """Of those into two clusters or more. A tie goes to the larger cluster."""
        chosen = []
        for part in self.parts:
            finer = part.best_cut(score)
            chosen += finer if finer and sum(map(score, finer)) > score(part) else [part]
        return chosen


def tree(lineages: Mapping[str, Sequence[str]], name: str = "") -> Branch:
    """Languages of one lineage are never parted. One with no lineage is a family of its own."""
    groups: dict[str, dict[str, Sequence[str]]] = defaultdict(dict)
    for code, lineage in lineages.items():
        first, *rest = lineage or ["" if name else code]
        groups[first][code] = rest
    parts = [
        tree(members, first) if first else Branch(name, tuple(sorted(members)))
        for first, members in sorted(groups.items())
    ]
    return parts[0] if len(parts) == 1 else Branch(name, tuple(sorted(lineages)), tuple(parts))
