"""API tokens. One acts as its owner, and is known only to them."""

import secrets
from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError
from django.utils import timezone

from workbench.accounts.models import ApiToken
from workbench.core.links import digest
from workbench.core.models import User

MOST_DAYS = 3_650


def create(user: User, *, name: str, days: int | None = None) -> tuple[ApiToken, str]:
    """The token's row and its secret, which cannot be had again."""
    secret = f"mwe_{secrets.token_urlsafe(32)}"
    expires = timezone.now() + timedelta(days=days) if days else None
    return user.api_tokens.create(name=name, digest=digest(secret), expires=expires), secret


def use(secret: str) -> ApiToken | None:
    now = timezone.now()
    found = ApiToken.objects.filter(digest=digest(secret), user__is_active=True)
    token = found.exclude(expires__lte=now).select_related("user").first()
    # A write for each request would make readers wait for SQLite's one writer.
    if token and (token.last_used is None or now - token.last_used > timedelta(minutes=1)):
        # A full disk must not keep a script from exporting.
        with suppress(OperationalError):
            ApiToken.objects.filter(pk=token.pk).update(last_used=now)
    return token
