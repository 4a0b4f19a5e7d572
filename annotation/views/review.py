"""The review screen and its fragments."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.models import Corpus, Selection
from annotation.review import progress, queue
from annotation.review.detail import detail_of
from annotation.review.scope import GROUPS, SORTS, Scope
from annotation.review.screen import Screen, build_screen, parse_ids
from lexicon.models import Entry
from lexicon.sources.records import CATEGORIES
from workbench.core.access import Request, project_view
from workbench.core.ids import parse_id

LISTED_ENTRIES = 300


def scope_of(request: Request) -> Scope:
    return Scope.from_query(request.project, request.user, request.role, request.GET)


def counts(scope: Scope, entry_ids: list[int]) -> dict[str, Any]:
    rows = progress.rows_among(scope, entries=entry_ids)
    return {"progress": progress.overall(scope), "entries": progress.add_own(scope, rows)}


def screen_data(request: Request, screen: Screen) -> dict[str, Any]:
    html = render_to_string("annotation/screen.html", _screen_context(screen), request)
    return {"html": html, "url": screen.url}


def _screen_context(screen: Screen) -> dict[str, Any]:
    scope = screen.scope
    context: dict[str, Any] = {"screen": screen, "scope": scope}
    if not screen.groups:
        context["total"] = progress.overall(scope)
        context["entry"] = Entry.objects.of(scope.project).filter(pk=scope.entry or 0).first()
    return context


def _screen_at(request: Request) -> Screen:
    scope = scope_of(request)
    screen = build_screen(scope, parse_ids(request.GET.get("lines", "")))
    return screen if screen.groups else build_screen(*queue.next_screen(scope))


@never_cache
@ensure_csrf_cookie
@project_view()
def review(request: Request) -> HttpResponse:
    screen = _screen_at(request)
    scope = screen.scope
    if request.headers.get("Accept") == "application/json":
        return JsonResponse(
            screen_data(request, screen) | counts(scope, [e.pk for e, _ in screen.entries])
        )
    context = {
        "progress": progress.overall(scope),
        "corpora": Corpus.objects.of(request.project),
        "selection": Selection.objects.filter(
            project=request.project, pk=scope.selection or 0
        ).first(),
        "groups": GROUPS,
        "sorts": SORTS,
        "categories": sorted({*CATEGORIES, *request.project.mapping, *request.project.categories}),
    }
    return render(
        request,
        "annotation/review.html",
        context | _screen_context(screen) | _entries(request, scope),
    )


@project_view()
def entry_list(request: Request) -> HttpResponse:
    return render(request, "annotation/review.html#entries", _entries(request, scope_of(request)))


def _entries(request: Request, scope: Scope) -> dict[str, Any]:
    rows = progress.listed(scope, request.GET.get("q", ""))
    page = Paginator(rows, LISTED_ENTRIES).get_page(request.GET.get("page"))
    link = scope.url(entry=None)
    return {
        "scope": scope,
        "page": page,
        "entry_rows": progress.add_own(scope, list(page)),
        "all_entries_url": link,
        "entry_url": link + ("&" if "?" in link else "?") + "entry=",
    }


@project_view()
def line_detail(request: Request, pk: int) -> HttpResponse:
    detail = detail_of(scope_of(request), parse_id(str(pk)) or 0, whole="whole" in request.GET)
    if detail is None:
        raise Http404("There is no such line in the project.")
    return render(request, "annotation/detail.html" + "#tree" * detail.whole, {"detail": detail})
