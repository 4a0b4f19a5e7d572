"""Links that set a password. One works once, since it is signed with the password it replaces."""

import logging
import threading

from django.conf import settings
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.http import urlsafe_base64_encode

from workbench.accounts.attempts import Attempts
from workbench.core.errors import UserError
from workbench.core.links import absolute
from workbench.core.models import User

logger = logging.getLogger(__name__)


def link_parts(user: User) -> tuple[str, str]:
    if not user.is_active:
        raise UserError(f"The account {user} is not active. Activate it in the admin first.")
    return urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)


def link(request: HttpRequest, user: User) -> str:
    return absolute(request, "reset_password", *link_parts(user))


def mail_links(request: HttpRequest, email: str) -> None:
    """Write to each account that has this address and a password. The asker learns nothing."""
    attempts = Attempts(request, f"mail to {email}")
    attempts.check()
    attempts.count()
    links = [(user, link(request, user)) for user in PasswordResetForm().get_users(email)]
    # Waiting for the mail server would show that the address is known.
    threading.Thread(target=_send, args=[links], name="reset-mail", daemon=True).start()


def _send(links: list[tuple[User, str]]) -> None:
    for user, address in links:
        text = render_to_string("accounts/reset_mail.txt", {"user": user, "link": address})
        try:
            send_mail(
                "Your MWE Workbench password", text, settings.DEFAULT_FROM_EMAIL, [user.email]
            )
        except OSError as error:
            logger.error("The reset link for %s could not be mailed: %s", user, error)
