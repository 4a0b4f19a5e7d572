"""Browsing a project's lexicon."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lexicon.models import Entry, Reading
from lexicon.models.entries import EntryQuerySet
from lexicon.sources.flexibility import FLEXIBILITIES
from workbench.core.access import Request, project_view
from workbench.core.models import Project

PAGE = 50


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=255)
    pos = forms.CharField(required=False, max_length=100)
    status = forms.ChoiceField(required=False, choices=Entry.Status.choices)


def find_entries(project: Project, q: str = "", pos: str = "", status: str = "") -> EntryQuerySet:
    """Rejected entries are left out, unless they are asked for."""
    entries = Entry.objects.of(project)
    entries = entries.filter(status=status) if status else entries.exclude(status="rejected")
    return (entries.in_category(project, pos) if pos else entries).search(q).with_readings(project)


@project_view()
def entry_list(request: Request) -> HttpResponse:
    project, form = request.project, SearchForm(request.GET)
    entries = (
        find_entries(project, **form.cleaned_data)
        if form.is_valid()
        else Entry.objects.none().order_by("pk")
    )
    page = Paginator(entries, PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "form": form}
    if request.htmx and not request.htmx.history_restore_request:
        return render(request, "lexicon/entries.html#results", context)
    readings = Reading.objects.of(project).filter(entry__lexicon=project.lexicon_id).exclude(pos="")
    context |= {
        "is_empty": not page and not Entry.objects.of(project).exists(),
        "categories": readings.order_by("pos").values_list("pos", flat=True).distinct()[:200],
        "statuses": Entry.Status.choices,
    }
    return render(request, "lexicon/entries.html", context)


@project_view()
def entry_detail(request: Request, pk: int) -> HttpResponse:
    project = request.project
    if survivor := get_object_or_404(Entry, lexicon=project.lexicon_id, pk=pk).merged_into_id:
        return redirect("entry", project.slug, survivor)
    entry = get_object_or_404(Entry.objects.of(project).with_readings(project), pk=pk)
    readings = [(reading, project.category(reading.pos)) for reading in entry.readings.all()]
    flexibility = FLEXIBILITIES[entry.flexibility_with(entry.readings.all())]
    context = {"entry": entry, "readings": readings, "flexibility": flexibility}
    return render(request, "lexicon/entry.html", context)
