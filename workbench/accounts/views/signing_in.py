"""The ways in: a password, a provider, and the link that makes the first administrator."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login, views
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import NON_FIELD_ERRORS
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_GET, require_POST

from workbench.accounts import oidc
from workbench.accounts.forms import AccountForm, SignInForm
from workbench.core.errors import UserError
from workbench.core.first_run import setup_token
from workbench.core.models import Invitation, User
from workbench.team import invitations


class SignInView(views.LoginView):
    template_name = "accounts/login.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        ways = {"first_run": setup_token() is not None, "provider": oidc.provider_name()}
        return super().get_context_data(**kwargs) | ways

    def form_invalid(self, form: Any) -> HttpResponse:
        status = 429 if form.has_error(NON_FIELD_ERRORS, "throttled") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, token: str) -> HttpResponse:
    expected = setup_token()
    if expected is None:
        return redirect("home")
    if not constant_time_compare(token, expected):
        raise Http404
    form = AccountForm(request.POST or None, instance=User(is_superuser=True, is_staff=True))
    if form.is_valid():
        login(request, form.save())
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


@login_not_required
@require_POST
def oidc_start(request: HttpRequest) -> HttpResponse:
    address = oidc.begin(request)
    invitation = invitations.find(request.POST.get("invitation", ""))
    request.session["oidc"] = {
        "next": SignInView(request=request).get_success_url(),
        "invitation": invitation and invitation.pk,
        "connect": "connect" in request.POST and request.user.pk,
    }
    # A redirect would count as the form's action, which the content security policy keeps here.
    context = {"address": address, "provider": oidc.provider_name()}
    response = render(request, "accounts/leaving.html", context)
    response["Refresh"] = f"0; url={address}"
    return response


@login_not_required
@require_GET
def oidc_callback(request: HttpRequest) -> HttpResponse:
    claims, wish = oidc.finish(request), request.session.pop("oidc", {})
    if request.user.is_authenticated and wish.get("connect") == request.user.pk:
        oidc.connect(request.user, claims)
        messages.success(request, f"You can now sign in with {oidc.provider_name()}.")
        return redirect("account")
    invitation = Invitation.objects.valid().filter(pk=wish.get("invitation")).first()
    if wish.get("invitation") and not invitation:
        raise UserError(invitations.VOID)
    login(request, oidc.account_for(claims, invitation))
    return redirect(invitation.project if invitation else wish.get("next", "home"))
