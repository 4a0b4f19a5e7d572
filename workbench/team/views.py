"""The team page, and the page that an invitation link opens."""

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from workbench.accounts.forms import AccountForm
from workbench.accounts.oidc import provider_name
from workbench.core.access import Request, project_view
from workbench.core.errors import UserError
from workbench.core.models import Role
from workbench.team import invitations, members


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int)


class InvitationForm(RoleForm):
    note = forms.CharField(
        required=False, max_length=100, help_text="Who it is for. Only managers see this."
    )
    places = forms.IntegerField(
        label="People who may use it", initial=1, min_value=1, max_value=invitations.MOST_PLACES
    )
    days = forms.IntegerField(
        label="Days until it expires",
        initial=invitations.USUAL_DAYS,
        min_value=1,
        max_value=invitations.MOST_DAYS,
    )


@never_cache
@project_view(Role.MANAGER)
def team(request: Request) -> HttpResponse:
    project, form, link = request.project, InvitationForm(request.POST or None), ""
    if form.is_valid():
        _, token = invitations.invite(project, request.user, **form.cleaned_data)
        form, link = InvitationForm(), invitations.link(request, token)
    context = {
        "form": form,
        "link": link,
        "members": members.members_of(project),
        "roles": Role.choices,
        "invitations": project.invitations.valid().select_related("inviter"),
    }
    return render(request, "team/team.html", context)


@require_POST
@project_view(Role.MANAGER)
def change_member(request: Request, pk: int) -> HttpResponse:
    member = get_object_or_404(request.project.members, pk=pk)
    form = RoleForm(request.POST)
    try:
        if "remove" in request.POST:
            members.remove(member)
            messages.success(request, f"Removed {member.user}. Their labels stay.")
        elif form.is_valid():
            members.change_role(member, form.cleaned_data["role"])
            messages.success(request, f"{member.user} is now {member.get_role_display().lower()}.")
    except UserError as error:
        messages.error(request, str(error))
    if request.user.role_in(request.project) == Role.MANAGER:
        return redirect("team", request.project.slug)
    return redirect("home")


@require_POST
@project_view(Role.MANAGER)
def revoke(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(request.project.invitations, pk=pk).delete()
    messages.success(request, "That link no longer works.")
    return redirect("team", request.project.slug)


@never_cache
@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.find(token)
    if invitation is None:
        return render(request, "core/refused.html", {"cause": invitations.VOID}, status=404)
    form = AccountForm(request.POST or None)
    if request.method == "POST" and request.user.is_authenticated:
        return redirect(invitations.accept(invitation, request.user).project)
    if form.is_valid():
        login(request, invitations.accept(invitation, form.save(commit=False)).user)
        return redirect(invitation.project)
    context = {"invitation": invitation, "token": token, "form": form, "provider": provider_name()}
    return render(request, "team/join.html", context)
