"""Accounts, as an administrator sees them."""

from typing import Any

from django.db.models import ProtectedError
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import ModelViewSet

from workbench.accounts import resets
from workbench.accounts.api.tokens import ApiTokenSerializer
from workbench.accounts.authentication import refuse_token
from workbench.core.api.base import IsAdministrator, SignedInViewSet
from workbench.core.errors import UserError
from workbench.core.json_views import validated
from workbench.core.models import Project, User
from workbench.team import members
from workbench.team.api import RoleField


class MembershipSerializer(serializers.Serializer):
    project = serializers.SlugRelatedField(slug_field="slug", queryset=Project.objects.all())
    role = RoleField()


class UserSerializer(serializers.ModelSerializer):
    memberships = MembershipSerializer(many=True, read_only=True)
    tokens = ApiTokenSerializer(many=True, read_only=True, source="api_tokens")
    identities: Any = serializers.StringRelatedField(many=True, read_only=True)

    class Meta:
        model = User
        fields = [
            *("id", "username", "email", "is_active", "is_superuser", "last_login"),
            *("memberships", "tokens", "identities"),
        ]
        read_only_fields = ["last_login"]

    def validate_username(self, given: str) -> str:
        """As the sign-in page reads it, and unique as the other forms have it."""
        name, own = User.normalize_username(given), self.instance
        if isinstance(own, User) and name == own.username:
            return name
        if User.objects.filter(username__iexact=name).exclude(pk=getattr(own, "pk", 0)).exists():
            raise serializers.ValidationError("A user with that username already exists.")
        return name


class UserViewSet(ModelViewSet, SignedInViewSet):
    """All accounts. A new one has no password until a reset link gives it one. A token only reads."""

    queryset = User.objects.order_by("username").prefetch_related(
        "memberships__project", "api_tokens", "identities"
    )
    serializer_class = UserSerializer
    permission_classes = [IsAdministrator]
    filterset_fields = ["username", "email", "is_active", "is_superuser"]
    http_method_names = ["get", "post", "patch", "delete", "head", "options"]

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if request.method not in SAFE_METHODS:
            refuse_token(request)

    def perform_create(self, serializer: serializers.BaseSerializer[Any]) -> None:
        serializer.instance = User.objects.create_user(**serializer.validated_data)

    def perform_update(self, serializer: serializers.BaseSerializer[Any]) -> None:
        if not all(serializer.validated_data.get(n, True) for n in ("is_active", "is_superuser")):
            self._spare_self(serializer.instance)
        serializer.save()

    def perform_destroy(self, instance: User) -> None:
        self._spare_self(instance)
        try:
            instance.delete()
        except ProtectedError:
            raise UserError(f"{instance} has work here. Make the account inactive.") from None

    def _spare_self(self, user: Any) -> None:
        if user == self.user:
            raise UserError("Only another administrator can take your rights away.")

    @extend_schema(
        request=None, responses=inline_serializer("ResetLink", {"link": serializers.URLField()})
    )
    @action(detail=True, methods=["post"], url_path="reset-link")
    def reset_link(self, request: Request, **kwargs: Any) -> Response:
        """A link that sets their password. It works once, within a day."""
        return Response({"link": resets.link(request, self.get_object())})

    @extend_schema(request=MembershipSerializer)
    @action(detail=True, methods=["post"])
    def memberships(self, request: Request, **kwargs: Any) -> Response:
        """Give them a role in a project, with no invitation."""
        members.appoint(self.get_object(), **validated(MembershipSerializer, request.data))
        return self.retrieve(request)

    @extend_schema(parameters=[OpenApiParameter("token", int, "path", description="Its id.")])
    @action(detail=True, methods=["delete"], url_path="tokens/(?P<token>[0-9]{1,18})")
    def revoke_token(self, request: Request, token: str, **kwargs: Any) -> Response:
        """Revoke one of their tokens."""
        get_object_or_404(self.get_object().api_tokens, pk=token).delete()
        return Response(status=204)

    @action(detail=True, methods=["delete"])
    def identities(self, request: Request, **kwargs: Any) -> Response:
        """Disconnect them from every OpenID Connect provider."""
        self.get_object().identities.all().delete()
        return Response(status=204)
