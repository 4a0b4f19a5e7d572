"""What API routes share."""

from typing import Any, cast

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request
from rest_framework.viewsets import GenericViewSet

from workbench.core.access import membership
from workbench.core.models import Project, Role, User


class IsAdministrator(BasePermission):
    message = "This takes an administrator."

    def has_permission(self, request: Request, view: Any) -> bool:
        return request.user.is_superuser


class SignedInViewSet(GenericViewSet):
    lookup_value_regex = "[0-9]{1,18}"

    @property
    def user(self) -> User:
        return cast(User, self.request.user)


@extend_schema(parameters=[OpenApiParameter("project", str, "path", description="Its slug.")])
class ProjectViewSet(SignedInViewSet):
    """Routes under /api/projects/{project}/. Members may read; `write_role` may write."""

    read_role = Role.ANNOTATOR
    write_role = Role.CURATOR
    project: Project
    role: Role

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        needed = self.read_role if request.method in SAFE_METHODS else self.write_role
        self.project, self.role = membership(self.user, kwargs["project"], needed)
