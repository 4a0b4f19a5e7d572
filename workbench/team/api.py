from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from workbench.core.api.base import ProjectViewSet, SignedInViewSet
from workbench.core.json_views import validated
from workbench.core.models import Invitation, Member, Role
from workbench.team import invitations, members


class RoleField(serializers.ChoiceField):
    """A role by its name."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__([role.name.lower() for role in Role], **kwargs)

    def to_internal_value(self, data: Any) -> Any:
        return Role[super().to_internal_value(data).upper()]

    def to_representation(self, value: Any) -> str:
        return Role(value).name.lower()


class MemberSerializer(serializers.ModelSerializer):
    username = serializers.CharField(source="user.username", read_only=True)
    role = RoleField()

    class Meta:
        model = Member
        fields = ["id", "username", "role"]


class InvitationSerializer(serializers.ModelSerializer):
    role = RoleField()
    places = serializers.IntegerField(default=1, min_value=1, max_value=invitations.MOST_PLACES)
    days = serializers.IntegerField(
        default=invitations.USUAL_DAYS,
        min_value=1,
        max_value=invitations.MOST_DAYS,
        write_only=True,
    )

    class Meta:
        model = Invitation
        fields = ["id", "role", "note", "places", "days", "used", "expires"]
        read_only_fields = ["used", "expires"]


class NewInvitationSerializer(InvitationSerializer):
    link = serializers.URLField(read_only=True, help_text="Given only this once.")

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "link"]


class JoinSerializer(serializers.Serializer):
    token = serializers.CharField(default="", help_text="The last part of the invitation's link.")


class RoleFilter(filters.FilterSet):
    role = filters.TypedChoiceFilter(
        choices=[(role.name.lower(), role.label) for role in Role],
        coerce=lambda name: Role[name.upper()],
    )


class MemberFilter(RoleFilter):
    username = filters.CharFilter("user__username")


class ManagedViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, ProjectViewSet):
    read_role = write_role = Role.MANAGER


class MemberViewSet(ManagedViewSet):
    """The project's members. The labels of one who is removed stay."""

    queryset = Member.objects.none()
    serializer_class = MemberSerializer
    filterset_class = MemberFilter

    def get_queryset(self) -> QuerySet[Member]:
        return members.members_of(self.project)

    def partial_update(self, request: Request, **kwargs: Any) -> Response:
        """Change a member's role."""
        member = self.get_object()
        members.change_role(member, **validated(MemberSerializer, request.data))
        return Response(MemberSerializer(member).data)

    def perform_destroy(self, instance: Member) -> None:
        members.remove(instance)


class InvitationViewSet(ManagedViewSet):
    """Invitation links that still work. Deleting one revokes it."""

    queryset = Invitation.objects.none()
    serializer_class = InvitationSerializer
    filterset_class = RoleFilter

    def get_queryset(self) -> QuerySet[Invitation]:
        return self.project.invitations.valid()

    @extend_schema(responses={201: NewInvitationSerializer})
    def create(self, request: Request, **kwargs: Any) -> Response:
        wanted = validated(InvitationSerializer, request.data)
        invitation, token = invitations.invite(self.project, self.user, **wanted)
        link = invitations.link(request, token)
        return Response(InvitationSerializer(invitation).data | {"link": link}, status=201)


class JoinViewSet(SignedInViewSet):
    """The one route of a project that is open to those outside it."""

    queryset = Member.objects.none()
    serializer_class = JoinSerializer

    @extend_schema(responses={201: MemberSerializer})
    def create(self, request: Request, project: str) -> Response:
        """Accept an invitation."""
        invitation = invitations.find(**validated(JoinSerializer, request.data))
        if invitation is None or invitation.project.slug != project:
            raise NotFound(invitations.VOID)
        member = invitations.accept(invitation, self.user)
        return Response(MemberSerializer(member).data, status=201)
