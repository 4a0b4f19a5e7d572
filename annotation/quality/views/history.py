from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation import judging
from annotation.quality import history, selections
from annotation.quality.models import Stint
from annotation.quality.views.reports import whole_project
from workbench.core.access import Request, project_view
from workbench.core.errors import UserError
from workbench.core.models import Role

LISTED_ACTIONS, LISTED_LINES = 50, 100


@project_view()
def action_list(request: Request) -> HttpResponse:
    scope = whole_project(request)
    chosen = history.HistoryFilter(request.GET, history.actions_for(scope))
    page = Paginator(chosen.qs, LISTED_ACTIONS).get_page(request.GET.get("page"))
    people = Stint.objects.filter(project=request.project).values_list("user__username", flat=True)
    context = {
        "form": chosen.form,
        "page": page,
        "actions": history.conceal(scope, list(page)),
        "people": people.distinct().order_by("user__username"),
    }
    return render(request, "quality/history.html", context)


@project_view()
def action_detail(request: Request, pk: int) -> HttpResponse:
    scope = whole_project(request)
    action = get_object_or_404(history.actions_for(scope), pk=pk)
    page = Paginator(history.judgments_of(action), LISTED_LINES).get_page(request.GET.get("page"))
    context = {
        "action": history.conceal(scope, [action])[0],
        "undoing": action.undoings.select_related("user").last() if action.undone else None,
        "page": page,
        "lines": history.lines_of(scope, list(page)),
    }
    return render(request, "quality/action.html", context)


@require_POST
@project_view()
def reverse_action(request: Request, pk: int) -> HttpResponse:
    """Undo or restore, as the button said: a second click must not take the first one back."""
    action = get_object_or_404(history.actions_for(whole_project(request)), pk=pk)
    change = judging.restore if "restore" in request.POST else judging.undo
    try:
        messages.success(request, change(request.project, request.user, action_id=pk).summary)
    except UserError as error:
        messages.error(request, str(error))
    if "from_list" in request.POST:
        return redirect(reverse("history", args=[request.project.slug], query=request.GET))
    return redirect("action", request.project.slug, action.pk)


@require_POST
@project_view(Role.CURATOR)
def open_action(request: Request, pk: int) -> HttpResponse:
    scope = whole_project(request)
    action = get_object_or_404(history.actions_for(scope), pk=pk)
    return redirect(selections.lines_of(scope, action).url())
