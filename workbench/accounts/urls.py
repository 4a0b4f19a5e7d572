from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path

from workbench.accounts.api import own, tokens, users
from workbench.accounts.views import account, passwords, signing_in

pages = [
    path("", account.account, name="account"),
    path("login/", signing_in.SignInView.as_view(), name="login"),
    path("logout/", login_not_required(LogoutView.as_view()), name="logout"),
    path("setup/<str:token>/", signing_in.setup, name="setup"),
    path("oidc/", signing_in.oidc_start, name="oidc_start"),
    path("oidc/callback/", signing_in.oidc_callback, name="oidc_callback"),
    path("oidc/disconnect/", account.disconnect, name="oidc_disconnect"),
    path("password/", passwords.ChangeView.as_view(), name="password"),
    path("reset/", passwords.forgotten, name="forgotten_password"),
    path("reset/<uidb64>/<token>/", passwords.ResetView.as_view(), name="reset_password"),
    path("tokens/", account.token_list, name="tokens"),
    path("tokens/<int:pk>/revoke/", account.revoke_token, name="revoke_token"),
]

api_routes: dict[str, type] = {
    "account": own.AccountViewSet,
    "tokens": tokens.TokenViewSet,
    "users": users.UserViewSet,
}
