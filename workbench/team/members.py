"""Changing a project's members. Their accounts, and their other projects, are never touched."""

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery, Sum

from annotation.models import Claim
from annotation.quality.models import Stint
from workbench.core.errors import UserError
from workbench.core.models import Invitation, Member, Project, Role, User


def members_of(project: Project) -> QuerySet[Member]:
    """Each with the number of `labels` given, and when they were `last_active`."""
    stints = Stint.objects.filter(project=project, user=OuterRef("user"))
    return (
        project.members.select_related("user")
        .annotate(
            labels=Subquery(stints.values("user").annotate(sum=Sum("labels")).values("sum")),
            last_active=Subquery(stints.order_by("-day", "-hour").values("last")[:1]),
        )
        .order_by("-role", "user__username")
    )


@transaction.atomic
def change_role(member: Member, role: int) -> None:
    if role < Role.MANAGER:
        _step_down(member)
    member.role = role
    Member.objects.filter(pk=member.pk).update(role=role)


@transaction.atomic
def appoint(user: User, *, project: Project, role: int) -> None:
    member, _ = project.members.get_or_create(user=user, defaults={"role": role})
    change_role(member, role)


@transaction.atomic
def remove(member: Member) -> None:
    """Their judgments stay, and go on counting. The lines on their screen go back to the queue."""
    _step_down(member)
    Claim.objects.filter(project=member.project, user=member.user).delete()
    member.delete()


def _step_down(member: Member) -> None:
    project = member.project
    project.lock()
    managers = project.members.filter(role=Role.MANAGER, user__is_active=True)
    if list(managers.values_list("pk", flat=True)) == [member.pk]:
        raise UserError(f"{member.user} is the only manager. Make someone else a manager first.")
    # Otherwise they could come back through a link of their own.
    Invitation.objects.filter(project=project, inviter=member.user).delete()
