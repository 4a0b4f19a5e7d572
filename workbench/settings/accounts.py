"""Passwords, mail and OpenID Connect."""

import sys

from workbench.settings.base import env
from workbench.settings.web import PUBLIC_URL

AUTH_USER_MODEL = "core.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

HAS_MAIL = bool(env.str("WORKBENCH_EMAIL_URL", ""))
if HAS_MAIL:
    if not PUBLIC_URL:
        # Or the link would lead to whatever host the person who asked for it had named.
        sys.exit("WORKBENCH_EMAIL_URL needs WORKBENCH_PUBLIC_URL, for the links in the mail.")
    vars().update(env.email_url("WORKBENCH_EMAIL_URL"))
EMAIL_TIMEOUT = 30
DEFAULT_FROM_EMAIL = env.str("WORKBENCH_EMAIL_FROM", "") or "workbench@localhost"

OIDC_ISSUER = env.str("WORKBENCH_OIDC_ISSUER", "").rstrip("/")
OIDC_CLIENT_ID = env.str("WORKBENCH_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = env.str("WORKBENCH_OIDC_CLIENT_SECRET", "")
OIDC_NAME = env.str("WORKBENCH_OIDC_NAME", "") or "single sign-on"
# Off, only an invitation makes an account: some providers know everyone in the world.
OIDC_SIGN_UP = env.bool("WORKBENCH_OIDC_SIGN_UP", False)
