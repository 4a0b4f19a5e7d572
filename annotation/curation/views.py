from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from annotation.curation import discovery
from annotation.curation.candidates import CandidateFilter, add_lines
from annotation.curation.coverage import coverage
from annotation.curation.models import Candidate
from annotation.curation.serializers import DecisionSerializer, RelabelSerializer
from annotation.curation.usage import Usage, relabel
from lexicon.models import Entry
from lexicon.sources.records import CATEGORIES
from workbench.core.access import Request, project_view
from workbench.core.downloads import csv_attachment
from workbench.core.errors import UserError
from workbench.core.ids import parse_id
from workbench.core.json_views import json_post, validated
from workbench.core.models import Role

PAGE = 20


@project_view(write=Role.CURATOR)
def entry_usage(request: Request, pk: int) -> HttpResponse:
    entry, outcome = get_object_or_404(Entry.objects.of(request.project), pk=pk), ""
    if request.method == "POST":
        asked = RelabelSerializer(data=request.POST)
        try:
            if not asked.is_valid():
                raise UserError("Choose the label to change, and the one to give.")
            action = relabel(request.project, request.user, entry, **asked.validated_data)
            outcome = f"Relabelled {action}. Undo on the review screen takes it back."
        except UserError as error:
            outcome = str(error)
    usage = Usage(request.project, request.role, entry)
    return render(request, "curation/usage.html", {"usage": usage, "outcome": outcome})


@project_view()
def coverage_page(request: Request) -> HttpResponseBase:
    table = coverage(request.project)
    if request.GET.get("format") == "csv":
        return csv_attachment("coverage", table.table())
    *categories, total = table.rows
    largest = max((row.lexicon for row in categories), default=0)
    context = {"table": table, "categories": categories, "total": total, "largest": largest}
    return render(request, "curation/coverage.html", context)


@project_view(Role.CURATOR)
def discovery_page(request: Request) -> HttpResponse:
    project, form = request.project, CandidateFilter(request.project, request.GET)
    if not form.is_valid():
        return render(request, "curation/discovery.html", {"form": form}, status=400)
    corpus = form.cleaned_data["corpus"]
    if request.method == "POST":
        discovery.start(project, request.user, corpus)
        return redirect(request.get_full_path())
    rest = form.candidates(after=parse_id(request.GET.get("after")))
    add_lines(candidates := list(rest[:PAGE]))
    editions = discovery.searched(project, corpus).edition_ids()
    context = {
        "form": form,
        "job": None if form.by_model else discovery.unfinished(project, corpus),
        "editions": editions,
        "is_stale": form.found and not form.by_model and form.found.editions != editions,
        "candidates": candidates,
        "further": rest.count() - len(candidates),
        "categories": CATEGORIES,
    }
    return render(request, "curation/discovery.html", context)


@project_view(Role.CURATOR)
@json_post
def decide(request: Request, body: dict, pk: int) -> dict[str, int | None]:
    candidate = get_object_or_404(Candidate.objects.of(request.project), pk=pk)
    asked = validated(DecisionSerializer, body)
    entry = discovery.decide(request.project, request.user, candidate, **asked)
    return {"entry": entry.pk if entry else None}
