from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from workbench.accounts import resets, tokens
from workbench.accounts.models import ApiToken
from workbench.core.api.base import IsAdministrator, SignedInViewSet
from workbench.core.errors import UserError
from workbench.core.json_views import validated
from workbench.core.models import User


class ApiTokenSerializer(serializers.ModelSerializer):
    days = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=tokens.MOST_DAYS,
        write_only=True,
        help_text="Until it expires. By default it never does.",
    )

    class Meta:
        model = ApiToken
        fields = ["id", "name", "days", "created", "expires", "last_used"]
        read_only_fields = ["expires", "last_used"]


class NewApiTokenSerializer(ApiTokenSerializer):
    token = serializers.CharField(read_only=True, help_text="Given only this once.")

    class Meta(ApiTokenSerializer.Meta):
        fields = [*ApiTokenSerializer.Meta.fields, "token"]


class UserSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["id", "username", "email", "is_active", "is_superuser", "last_login"]
        read_only_fields = ["last_login"]


class TokenViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, SignedInViewSet):
    """Your API tokens. Deleting one revokes it."""

    queryset = ApiToken.objects.none()
    serializer_class = ApiTokenSerializer
    filterset_fields = ["name"]

    def get_queryset(self) -> QuerySet[ApiToken]:
        return self.user.api_tokens.all()

    @extend_schema(responses={201: NewApiTokenSerializer})
    def create(self, request: Request) -> Response:
        """Make a token, to send as `Authorization: Bearer TOKEN`. This takes a password or a session."""
        if request.auth:
            # Otherwise a stolen token would outlive its revocation.
            self.permission_denied(request, "A token cannot make tokens. Use your password.")
        token, secret = tokens.create(self.user, **validated(ApiTokenSerializer, request.data))
        return Response(ApiTokenSerializer(token).data | {"token": secret}, status=201)


class UserViewSet(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.RetrieveModelMixin,
    mixins.UpdateModelMixin,
    SignedInViewSet,
):
    """All accounts, for administrators. A new one has no password until a reset link gives it one."""

    queryset = User.objects.order_by("username")
    serializer_class = UserSerializer
    permission_classes = [IsAdministrator]
    filterset_fields = ["username", "email", "is_active", "is_superuser"]
    http_method_names = ["get", "post", "patch", "head", "options"]

    def perform_create(self, serializer: serializers.BaseSerializer[Any]) -> None:
        serializer.instance = User.objects.create_user(**serializer.validated_data)

    def perform_update(self, serializer: serializers.BaseSerializer[Any]) -> None:
        rights = [
            serializer.validated_data.get(name, True) for name in ("is_active", "is_superuser")
        ]
        if serializer.instance == self.user and not all(rights):
            raise UserError("Only another administrator can take your rights away.")
        serializer.save()

    @extend_schema(
        request=None, responses=inline_serializer("ResetLink", {"link": serializers.URLField()})
    )
    @action(detail=True, methods=["post"], url_path="reset-link")
    def reset_link(self, request: Request, **kwargs: Any) -> Response:
        """A link that sets their password. It works once, within a day."""
        return Response({"link": resets.link(request, self.get_object())})
