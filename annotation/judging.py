"""Recording, undoing and restoring judgments, on any layer."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID, uuid4

from django.db import transaction

from annotation.gold import Target
from annotation.models import Action, How, Judgment, Layer
from annotation.quality import stints
from annotation.settling import settle
from annotation.signals import action_reversed, judged
from workbench.core import bulk
from workbench.core.errors import UserError
from workbench.core.models import Project, Role, User

COLUMNS = (
    *("action_id", "project_id", "user_id", "sentence_key", "positions", "entry_id", "field"),
    *("layer", "value", "how", "suggestion", "comment"),
)


class Answer(NamedTuple):
    target: Target
    layer: Layer
    value: str
    how: How
    suggestion: str = ""
    comment: str = ""


def already_done(project: Project, user: User, token: UUID | None) -> Action | None:
    """Lock the project, and find the action if this request is a repeat."""
    project.lock()
    action = Action.objects.filter(token=token).first() if token else None
    if action and (action.project_id, action.user_id) != (project.pk, user.pk):
        raise UserError("This token belongs to another action. Send a new one.")
    return action


@transaction.atomic(savepoint=False)
def record(
    project: Project,
    user: User,
    answers: Sequence[Answer],
    *,
    summary: str,
    token: UUID | None = None,
    place: str = "",
) -> Action:
    """Store answers as one action. The caller has checked them, after `already_done`."""
    action = Action.objects.create(
        project=project, user=user, token=token or uuid4(), summary=summary, place=place
    )
    rows = ((action.pk, project.pk, user.pk, *a.target, *map(str, a[1:])) for a in answers)
    bulk.insert(Judgment, COLUMNS, rows)
    stints.count(action, ((a.layer, a.target.entry, a.value) for a in answers))
    _take_effect(project, user, {answer.target.sentence_key for answer in answers})
    return action


@transaction.atomic
def undo(
    project: Project, user: User, *, action_id: int | None = None, token: UUID | None = None
) -> Action:
    """Undo an action, by default the user's last. What anyone has done since then stands."""
    if repeat := already_done(project, user, token):
        return repeat
    actions = Action.objects.filter(project=project).undoable()
    if action_id is None or not _curates(project, user):
        actions = actions.filter(user=user)
    action = actions.last() if action_id is None else actions.filter(pk=action_id).first()
    if action is None:
        raise UserError("There is nothing to undo.")
    return _reverse(project, user, action, token)


@transaction.atomic
def restore(project: Project, user: User, *, action_id: int, token: UUID | None = None) -> Action:
    """Take back an undo. The action has its old place in time, so later ones still overrule it."""
    if repeat := already_done(project, user, token):
        return repeat
    actions = Action.objects.filter(project=project, pk=action_id, undone=True)
    curates = _curates(project, user)
    action = (actions if curates else actions.filter(user=user)).first()
    if action is None:
        raise UserError("There is nothing to restore.")
    if not curates and action.undoings.latest("pk").user_id != user.pk:
        raise UserError("A curator undid this action, so only a curator can restore it.")
    return _reverse(project, user, action, token)


def _curates(project: Project, user: User) -> bool:
    return (user.role_in(project) or 0) >= Role.CURATOR


def _reverse(project: Project, user: User, action: Action, token: UUID | None) -> Action:
    action.undone = not action.undone
    action.save(update_fields=["undone"])
    # Someone else's summary has their labels in it.
    subject = f": {action.summary}" if action.user_id == user.pk else f" an action of {action.user}"
    reversal = Action.objects.create(
        project=project,
        user=user,
        token=token or uuid4(),
        undoes=action if action.undone else None,
        restores=None if action.undone else action,
        summary=("Undid" if action.undone else "Restored") + subject,
        place=action.place,
    )
    judgments = action.judgments.values_list("layer", "entry", "value")
    stints.count(action, judgments, -1 if action.undone else 1)
    action_reversed.send(Action, action=action)
    _take_effect(project, action.user, set(action.judgments.values_list("sentence_key", flat=True)))
    return reversal


def _take_effect(project: Project, user: User, sentence_keys: set[int]) -> None:
    settle(project, sentence_keys)
    bulk.ask_for_room()
    transaction.on_commit(lambda: judged.send(Action, project=project, user=user), robust=True)
