"""Making and accepting invitation links."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone

from workbench.core.errors import UserError
from workbench.core.links import absolute, digest
from workbench.core.models import Invitation, Member, Project, User

USUAL_DAYS, MOST_DAYS, MOST_PLACES = 7, 90, 500
VOID = "This invitation has expired, been used or been revoked. Ask a manager for a new one."


def invite(
    project: Project, inviter: User, *, role: int, days: int, places: int, note: str = ""
) -> tuple[Invitation, str]:
    """The invitation and its token, which cannot be had again."""
    token = secrets.token_urlsafe(24)
    invitation = Invitation.objects.create(
        project=project,
        inviter=inviter,
        digest=digest(token),
        role=role,
        places=places,
        note=note,
        expires=timezone.now() + timedelta(days=days),
    )
    return invitation, token


def link(request: HttpRequest, token: str) -> str:
    return absolute(request, "join", token)


def find(token: str) -> Invitation | None:
    valid = Invitation.objects.valid().select_related("project", "inviter")
    return valid.filter(digest=digest(token)).first()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> Member:
    """Join, saving the user if they are new. A link never lowers a member's role."""
    invitation.project.lock()
    if user.pk is None:
        user.save()
    member, new = invitation.project.members.get_or_create(
        user=user, defaults={"role": invitation.role}
    )
    if new or member.role < invitation.role:
        if not Invitation.objects.valid().filter(pk=invitation.pk).update(used=F("used") + 1):
            raise UserError(VOID)
        member.role = invitation.role
        member.save()
    return member
