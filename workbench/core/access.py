"""Who may open what. Pages and API routes both get their project from here."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django_htmx.middleware import HtmxDetails

from workbench.core.compiled import Slot, compiled
from workbench.core.models import Job, Project, Role, User


class Request(HttpRequest):
    """A signed-in user's request. `project` and `role` are set on a project's pages."""

    user: User
    htmx: HtmxDetails
    project: Project
    role: Role


@compiled
def _projects(*, slug: Slot) -> QuerySet[Project]:
    return Project.objects.filter(slug=slug)


def membership(user: User, slug: str, needed: Role) -> tuple[Project, Role]:
    project = next(iter(_projects(slug=slug)), None)
    role = user.role_in(project) if project else None
    if project is None or role is None:
        raise Http404("There is no such project among yours.")
    require(role, needed)
    return project, role


def require(role: Role, needed: Role) -> None:
    if role < needed:
        raise PermissionDenied(f"This takes the role of {needed.label.lower()} in the project.")


def require_own(job: Job, user: User, role: Role) -> Job:
    """The job, if it is theirs or they curate."""
    if not job.is_run_by(user, role):
        require(role, Role.CURATOR)
    return job


View = Callable[..., HttpResponseBase]


def project_view(read: Role = Role.ANNOTATOR, write: Role | None = None) -> Callable[[View], View]:
    """Give a view `request.project`, if the user has the role that its method takes."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: Request, project: str, **kwargs: Any) -> HttpResponseBase:
            needed = read if request.method in ("GET", "HEAD") else write or read
            request.project, request.role = membership(request.user, project, needed)
            return view(request, **kwargs)

        return checked

    return decorate
