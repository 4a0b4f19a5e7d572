"""The list of model versions, and one version's page."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotation.models import Corpus, Layer, Split, Tally
from models_ml import reports
from models_ml.models import Evaluation, ModelVersion, Schedule
from models_ml.services import schedules, selections, training, versions
from models_ml.taggers.registry import TAGGERS
from workbench.core.access import Request, project_view
from workbench.core.downloads import csv_attachment
from workbench.core.forms import errors_on
from workbench.core.jobs.kinds import taking_turns
from workbench.core.models import Role


class TaggerForm(forms.Form):
    tagger = forms.ChoiceField(choices=[(name, name) for name in TAGGERS])
    language = forms.CharField(
        required=False, help_text="Needed only where the corpora have several."
    )


class TrainForm(TaggerForm):
    seed = forms.IntegerField(initial=0, min_value=0, max_value=training.LARGEST_SEED)
    settings = forms.CharField(
        required=False,
        help_text="Separated by spaces: epochs=5; for morph dictionary=NAME; for ner languages=all "
        "reorder=target.",
    )


def find_version(request: Request, number: int) -> ModelVersion:
    return get_object_or_404(request.project.model_versions, number=number)


@project_view(write=Role.CURATOR)
def model_list(request: Request) -> HttpResponseBase:
    project = request.project
    listed = list(project.model_versions.defer("curve", "sources"))
    corpora = list(Corpus.objects.of(project).select_related("edition"))
    editions = [corpus.current for corpus in corpora if corpus.split == Split.TRAIN]
    totals = Tally.objects.filter(edition__in=editions).totals()
    entities = sum(sum(edition.entity_counts.values()) for edition in editions)
    for_entities = listed[0].tags_entities if listed else entities and not totals["mwe"]
    initial = (
        {"tagger": "ner", "language": listed[0].language if listed else ""} if for_entities else {}
    )
    form = TrainForm(request.POST or None, initial=initial)
    if form.is_valid():
        with errors_on(form):
            data: dict[str, Any] = form.cleaned_data | {
                "settings": training.settings_in(form.cleaned_data["settings"])
            }
            return redirect(training.start_training(project, user=request.user, **data))
    growth = reports.growth(listed)
    if growth and "csv" in request.GET:
        return csv_attachment("versions", growth.table())
    tested = Evaluation.objects.filter(version__project=project, split=Split.TEST)
    test_scores = dict(tested.values_list("version", "scores"))
    context = {
        "form": form,
        "corpora": corpora,
        "can_train": bool(editions),
        "has_test": any(corpus.split == Split.TEST for corpus in corpora),
        "totals": totals,
        "entities": entities,
        "for_entities": for_entities,
        "rows": [(v, test_scores.get(v.pk), v.active and v.predecessor()) for v in listed],
        "growth": growth,
        "schedules": Schedule.objects.filter(project=project),
        "running": project.jobs.filter(kind__in=taking_turns()).unfinished(),
    }
    return render(request, "models_ml/models.html", context)


@project_view()
def version_detail(request: Request, number: int) -> HttpResponseBase:
    version = find_version(request, number)
    curves = reports.curves(version)
    if chart := curves.get(request.GET.get("csv", "")):
        return csv_attachment(f"version-{number}-{request.GET['csv']}", chart.table())
    context = {
        "version": version,
        "curves": curves,
        "newer_judgments": schedules.judgments_since(request.project, version.last_action),
    }
    return render(request, "models_ml/version.html", context)


@project_view(Role.CURATOR)
def download(request: Request, number: int, field: str) -> HttpResponseBase:
    return versions.download(find_version(request, number), field)


@require_POST
@project_view(Role.CURATOR)
def activate(request: Request, number: int) -> HttpResponse:
    versions.activate(version := find_version(request, number))
    messages.success(request, f"{version} is active. Its suggestions are on their way.")
    return redirect("models", request.project.slug)


@require_POST
@project_view(Role.CURATOR)
def train_again(request: Request, number: int) -> HttpResponse:
    return redirect(training.start_training_again(find_version(request, number), request.user))


@require_POST
@project_view(Role.CURATOR)
def label_dev(request: Request, number: int) -> HttpResponse:
    selection = selections.select_open_dev_lines(find_version(request, number))
    return redirect(f"{selections.review_url(selection)}&show=todo")


@project_view()
def suggestions(request: Request, number: int) -> HttpResponse:
    """Lead to where annotators meet a version's suggestions."""
    version = request.project.model_versions.filter(number=number).first()
    if version and version.layer != Layer.MWE:
        return redirect(f"{reverse('editor', args=[request.project.slug])}?layer={version.layer}")
    return redirect("review", request.project.slug)
