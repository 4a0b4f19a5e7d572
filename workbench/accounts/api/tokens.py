from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from workbench.accounts import tokens
from workbench.accounts.authentication import refuse_token
from workbench.accounts.models import ApiToken
from workbench.core.api.base import SignedInViewSet
from workbench.core.json_views import validated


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
        refuse_token(request)
        token, secret = tokens.create(self.user, **validated(ApiTokenSerializer, request.data))
        return Response(ApiTokenSerializer(token).data | {"token": secret}, status=201)
