"""Sharing out the work, so that an occurrence goes to as many annotators as it needs and no more."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Claim, Occurrence
from workbench.core.compiled import Slot, compiled
from workbench.core.models import Project, User

HELD_FOR = timedelta(minutes=5)


def _fresh(project: Project) -> dict[int, list[int]]:
    """The lines on each person's screen."""
    return dict(_claims(project, since=timezone.now() - HELD_FOR))


@compiled
def _claims(project: Project, *, since: Slot) -> QuerySet[Any, Any]:
    return Claim.objects.filter(project=project, made__gte=since).values_list("user", "occurrences")


def at_work(project: Project) -> int:
    """How many people have a screen open."""
    return max(1, len(_fresh(project)))


def taken_by_others(project: Project, user: User) -> list[int]:
    """The occurrences that will have enough answers once others finish their screens."""
    screens = _fresh(project)
    screens.pop(user.pk, None)
    if project.annotators_per_item == 1:
        return list(set().union(*screens.values()))
    claimants = defaultdict(set)
    for claimant, ids in screens.items():
        for pk in ids:
            claimants[pk].add(str(claimant))
    return [
        pk
        for pk, voters in _voters(ids=claimants)
        if len(claimants[pk].union(voters.split())) >= project.annotators_per_item
    ]


@compiled
def _voters(*, ids: Slot) -> QuerySet[Any, Any]:
    return Occurrence.objects.filter(pk__in=ids).values_list("pk", "voters")


def claim(project: Project, user: User, occurrence_ids: Sequence[int]) -> None:
    held = Claim(project=project, user=user, occurrences=list(occurrence_ids), made=timezone.now())
    Claim.objects.bulk_create(
        [held],
        update_conflicts=True,
        unique_fields=["project", "user"],
        update_fields=["occurrences", "made"],
    )
