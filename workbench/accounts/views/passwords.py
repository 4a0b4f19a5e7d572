from typing import Any

from django.conf import settings
from django.contrib.auth import views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy

from workbench.accounts import attempts, resets
from workbench.accounts.forms import NewPasswordForm, PasswordChangeForm
from workbench.core.forms import errors_on


class ChangeView(SuccessMessageMixin, views.PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = PasswordChangeForm
    success_url = reverse_lazy("home")
    success_message = "Your password is changed."

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"request": self.request}


class ResetView(SuccessMessageMixin, views.PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    form_class = NewPasswordForm
    success_url = reverse_lazy("home")
    success_message = "Your password is set."
    post_reset_login = True

    def form_valid(self, form: Any) -> HttpResponse:
        attempts.forget(form.user.username)
        return super().form_valid(form)


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = PasswordResetForm(request.POST or None)
    context = {"form": form, "has_mail": settings.HAS_MAIL}
    if settings.HAS_MAIL and form.is_valid():
        with errors_on(form):
            resets.mail_links(request, form.cleaned_data["email"])
            context["sent"] = True
    return render(request, "accounts/forgotten.html", context)
