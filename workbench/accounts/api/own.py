"""One's own account. The pages' forms check the passwords, so the rules and limits are theirs."""

from typing import Any

from django import forms
from django.contrib.auth import update_session_auth_hash
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from workbench.accounts import oidc
from workbench.accounts.api.users import UserSerializer
from workbench.accounts.authentication import refuse_token
from workbench.accounts.forms import EmailForm, PasswordChangeForm
from workbench.core.api.base import SignedInViewSet
from workbench.core.api.schema import OneObjectSchema
from workbench.core.json_views import validated


class ConfirmedSerializer(serializers.Serializer):
    old_password = serializers.CharField(trim_whitespace=False)


class EmailSerializer(ConfirmedSerializer):
    email = serializers.EmailField(allow_blank=True, max_length=254)


class PasswordSerializer(ConfirmedSerializer):
    new_password = serializers.CharField(trim_whitespace=False)


def _check(form: forms.Form) -> None:
    if not form.is_valid():
        errors = {name.rstrip("12"): list(map(str, said)) for name, said in form.errors.items()}
        raise serializers.ValidationError(errors)


class AccountViewSet(SignedInViewSet):
    """Your account, with your roles."""

    schema = OneObjectSchema()
    serializer_class = UserSerializer

    def list(self, request: Request) -> Response:
        return Response(UserSerializer(self.user).data)

    @extend_schema(request=EmailSerializer)
    @action(detail=False, methods=["post"])
    def email(self, request: Any) -> Response:
        """Change where reset links are sent."""
        _check(form := EmailForm(request, validated(EmailSerializer, request.data)))
        form.save()
        return self.list(request)

    @extend_schema(request=PasswordSerializer, responses={204: None})
    @action(detail=False, methods=["post"])
    def password(self, request: Any) -> Response:
        """Change your password. Other browsers are signed out, and tokens go on working."""
        given = validated(PasswordSerializer, request.data)
        given |= dict.fromkeys(["new_password1", "new_password2"], given["new_password"])
        _check(form := PasswordChangeForm(request, self.user, given))
        form.save()
        if request.session.session_key:
            update_session_auth_hash(request, self.user)
        return Response(status=204)

    @action(detail=False, methods=["delete"])
    def identity(self, request: Request) -> Response:
        """Stop signing in through the OpenID Connect provider."""
        refuse_token(request)
        oidc.disconnect(self.user)
        return Response(status=204)
