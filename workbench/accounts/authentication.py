"""How a script says who it is."""

from typing import Any

from drf_spectacular.authentication import BasicScheme
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied, Throttled
from rest_framework.request import Request

from workbench.accounts import tokens
from workbench.accounts.attempts import Attempts, TooManyAttempts


class BasicAuthentication(authentication.BasicAuthentication):
    """Under the same limits as the sign-in page."""

    def authenticate_credentials(self, userid: str, password: str, request: Any = None) -> Any:
        if "\0" in userid:
            raise AuthenticationFailed
        attempts = Attempts(request, userid)
        try:
            attempts.check()
            return super().authenticate_credentials(userid, password, request)
        except TooManyAttempts as error:
            raise Throttled(error.seconds, "Too many wrong passwords.") from None
        except AuthenticationFailed:
            attempts.count()
            raise


class LimitedBasicScheme(BasicScheme):
    target_class = f"{__name__}.BasicAuthentication"


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> Any:
        token = tokens.use(key)
        if token is None:
            raise AuthenticationFailed("This token is unknown, expired or revoked.")
        return token.user, token


def refuse_token(request: Request) -> None:
    """For whatever opens a way in. Otherwise a stolen token would outlive its revocation."""
    if request.auth:
        raise PermissionDenied("A token cannot make tokens or change accounts. Use your password.")
