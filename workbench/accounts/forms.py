from typing import Any, cast

from django import forms
from django.contrib.auth import forms as auth
from django.http import HttpRequest

from workbench.accounts import tokens
from workbench.accounts.attempts import Attempts, TooManyAttempts
from workbench.core.models import User

EMAIL_HELP = "Optional. Only used to send you a link if you forget your password."
PASSWORD_HELP = "At least 8 characters, and not a common one."


class AccountForm(auth.UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "email"]
        help_texts = {"username": "", "email": EMAIL_HELP}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].help_text = ""


class SignInForm(auth.AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        assert self.request
        attempts = Attempts(self.request, self.cleaned_data.get("username", ""))
        try:
            attempts.check()
            return super().clean()
        except TooManyAttempts as error:
            raise forms.ValidationError(str(error), code="throttled") from None
        except forms.ValidationError:
            attempts.count()
            raise


class NewPasswordForm(auth.SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].help_text = ""


class ConfirmedForm(forms.Form):
    """Asks for the password again, so that an unattended browser cannot give the account away."""

    old_password = forms.CharField(
        label="Current password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        self.request = request
        super().__init__(*args, **kwargs)

    def clean_old_password(self) -> None:
        attempts = Attempts(self.request, self.request.user.get_username())
        try:
            attempts.check()
        except TooManyAttempts as error:
            raise forms.ValidationError(str(error)) from None
        if not self.request.user.check_password(self.cleaned_data["old_password"]):
            attempts.count()
            raise forms.ValidationError("That is not your password.")


class PasswordChangeForm(ConfirmedForm, NewPasswordForm):
    field_order = ["old_password"]


class EmailForm(ConfirmedForm):
    email = forms.EmailField(required=False, max_length=254, help_text=EMAIL_HELP)
    field_order = ["email"]

    def save(self) -> None:
        user = cast(User, self.request.user)
        user.email = self.cleaned_data["email"]
        user.save(update_fields=["email"])


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="What will use it.")
    days = forms.IntegerField(
        label="Days until it expires",
        required=False,
        min_value=1,
        max_value=tokens.MOST_DAYS,
        help_text="Left empty, it works until you revoke it.",
    )
