"""Counting work as it is done. Call with the project locked."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Action, Layer
from annotation.quality.models import Stint
from workbench.core.compiled import Slot, compiled

# A longer pause between two actions is a break, not work.
LONGEST_PAUSE = timedelta(minutes=5)


def count(action: Action, judgments: Iterable[tuple[str, int | None, str]], sign: int = 1) -> None:
    """Add an action's judgments, each a layer, entry and value, to its hour; or take them off."""
    when = timezone.localtime(action.created)
    found = _latest(project=action.project_id, user=action.user_id, day=when.date(), hour=when.hour)
    latest = next(iter(found), None)
    pause = when - latest.last if latest else timedelta(0)
    if latest is None or (latest.day, latest.hour) != (when.date(), when.hour):
        latest = Stint(
            project_id=action.project_id,
            user_id=action.user_id,
            day=when.date(),
            hour=when.hour,
            last=when,
        )
    if timedelta(0) < pause <= LONGEST_PAUSE:
        latest.seconds += pause.total_seconds()
    latest.last = max(latest.last, when)
    latest.actions += sign
    for layer, entry, value in judgments:
        latest.labels += sign * bool(layer == Layer.MWE and entry and value)
        latest.corrections += sign * (layer in (Layer.TAGS, Layer.ENTITIES))
    latest.save()


@compiled
def _latest(*, project: Slot, user: Slot, day: Slot, hour: Slot) -> QuerySet[Stint]:
    own = Stint.objects.filter(project=project, user=user)
    return own.filter(day__lte=day).exclude(day=day, hour__gt=hour).order_by("-day", "-hour")[:1]
