"""Signing in through an OpenID Connect provider. Authlib is slow to load, so it waits until used."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from workbench.accounts.models import Identity
from workbench.core.errors import UserError
from workbench.core.links import absolute
from workbench.core.models import Invitation, User
from workbench.team import invitations

logger = logging.getLogger(__name__)
Claims = dict[str, Any]


def provider_name() -> str:
    """Empty where there is no provider."""
    return settings.OIDC_NAME if settings.OIDC_ISSUER else ""


def begin(request: HttpRequest) -> str:
    """The provider's page to send the browser to."""
    with _client() as client:
        return client.authorize_redirect(request, absolute(request, "oidc_callback")).url


def finish(request: HttpRequest) -> Claims:
    """What the provider vouches for, once state, signature, issuer, audience and nonce are checked."""
    with _client() as client:
        token = client.authorize_access_token(request)
        claims = token["userinfo"]
        # The standard lets a provider keep names and addresses out of the ID token.
        if "email" not in claims and client.server_metadata.get("userinfo_endpoint"):
            return {**client.userinfo(token=token), **claims}
        return claims


@contextmanager
def _client() -> Iterator[Any]:
    if not settings.OIDC_ISSUER:
        raise Http404
    from authlib.common.errors import AuthlibBaseError
    from authlib.integrations.django_client import OAuth

    try:
        yield OAuth().register(
            "provider",
            client_id=settings.OIDC_CLIENT_ID,
            client_secret=settings.OIDC_CLIENT_SECRET,
            server_metadata_url=f"{settings.OIDC_ISSUER}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid profile email",
                "code_challenge_method": "S256",
                "default_timeout": 10,
            },
        )
    except (AuthlibBaseError, OSError, KeyError, ValueError) as error:
        logger.warning("OpenID Connect failed: %r", error)
        raise UserError(
            f"Signing in with {provider_name()} did not work. Try again; the server's log has the cause."
        ) from None


def identities() -> QuerySet[Identity]:
    return Identity.objects.filter(issuer=settings.OIDC_ISSUER)


def connect(user: User, claims: Claims) -> None:
    identity, _ = Identity.objects.get_or_create(
        issuer=settings.OIDC_ISSUER, subject=claims["sub"], defaults={"user": user}
    )
    if identity.user != user:
        raise UserError("That sign-in already belongs to another account here.")


def disconnect(user: User) -> None:
    if not user.has_usable_password():
        raise UserError("You have no password, so this is your only way to sign in.")
    identities().filter(user=user).delete()


@transaction.atomic
def account_for(claims: Claims, invitation: Invitation | None) -> User:
    """The account that is connected to this identity, or a new one. Either joins if invited."""
    if identity := identities().filter(subject=claims["sub"]).first():
        user = identity.user
    elif invitation or settings.OIDC_SIGN_UP:
        email = (claims.get("email") or "") if claims.get("email_verified") is True else ""
        user = User.objects.create_user(_free_name(claims), email[:254])
        connect(user, claims)
    else:
        raise UserError(
            "No account here has that sign-in. If you have an account, sign in with its password "
            "and connect it under Account. If not, ask a project's manager for an invitation link."
        )
    if not user.is_active:
        raise UserError("This account is not active. Ask an administrator.")
    if invitation:
        invitations.accept(invitation, user)
    return user


def _free_name(claims: Claims) -> str:
    given = claims.get("preferred_username") or claims.get("email") or claims.get("name") or ""
    plain = User.normalize_username(str(given).partition("@")[0])
    name = re.sub(r"[^\w.+-]+", "-", plain)[:100] or "user"
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(free for free in names if not User.objects.filter(username__iexact=free).exists())
