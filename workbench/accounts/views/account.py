"""One's own account: its email address, its provider and its API tokens."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from workbench.accounts import oidc, tokens
from workbench.accounts.forms import EmailForm, TokenForm
from workbench.core.access import Request


def account(request: Request) -> HttpResponse:
    user = request.user
    form = EmailForm(request, request.POST or None, initial={"email": user.email})
    if form.is_valid():
        form.save()
        messages.success(request, "Saved.")
        return redirect("account")
    context = {
        "form": form,
        "provider": oidc.provider_name(),
        "connected": oidc.identities().filter(user=user).exists(),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def disconnect(request: Request) -> HttpResponse:
    oidc.disconnect(request.user)
    return redirect("account")


@never_cache
def token_list(request: Request) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        _, secret = tokens.create(request.user, **form.cleaned_data)
        form = TokenForm()
    context = {"form": form, "secret": secret, "tokens": request.user.api_tokens.all()}
    return render(request, "accounts/tokens.html", context)


@require_POST
def revoke_token(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(request.user.api_tokens, pk=pk).delete()
    messages.success(request, "That token no longer works.")
    return redirect("tokens")
