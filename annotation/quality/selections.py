"""Opening picked-out lines on the review screen."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import timedelta

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotation.models import Action, Selection, State
from annotation.quality import history
from annotation.review.scope import Scope
from workbench.core import bulk
from workbench.core.errors import UserError
from workbench.core.models import User

# The button that made a selection makes it again, so only a bookmark misses an old one.
KEPT_FOR = timedelta(days=30)


def review_url(scope: Scope, title: str, occurrence_ids: Iterable[int], show: str = "all") -> str:
    return select(scope, title, occurrence_ids, show).url()


def select(scope: Scope, title: str, occurrence_ids: Iterable[int], show: str = "all") -> Scope:
    ids = list(occurrence_ids)
    if not ids:
        raise UserError("None of those lines is left: they have been settled, or have gone.")
    with transaction.atomic():
        scope.project.lock()
        stale = timezone.now() - KEPT_FOR
        Selection.objects.filter(project=scope.project, created__lt=stale).delete()
        selection = Selection.objects.create(project=scope.project, title=title)
        rows = ((selection.pk, pk) for pk in ids)
        bulk.insert(Selection.occurrences.through, ("selection_id", "occurrence_id"), rows)
    return replace(scope, selection=selection.pk, show=show)


def ids_of(scope: Scope, keys: Collection[str]) -> list[int]:
    wanted = set(keys)
    return [
        occurrence.pk
        for batch in bulk.batches({int(key.partition("-")[0], 16) for key in keys})
        for occurrence in scope.everything().filter(sentence_key__in=batch).defer("context")
        if occurrence.key in wanted
    ]


def disputes_of(scope: Scope, names: Collection[str]) -> Scope:
    """The disputed lines that all these people have answered."""
    workers = User.objects.filter(pk__in=scope.project.actions.values("user"))
    lines = scope.everything().filter(state=State.DISPUTED)
    for name in names:
        lines = lines.answered_by(get_object_or_404(workers, username=name))
    title = f"Disputes of {' and '.join(names)}"
    return select(scope, title, lines.values_list("pk", flat=True), "disputed")


def lines_of(scope: Scope, action: Action) -> Scope:
    ids = history.occurrences_of(scope, action).values_list("pk", flat=True)
    return select(scope, f"An action of {action.user}", ids)
