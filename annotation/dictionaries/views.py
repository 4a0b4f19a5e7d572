"""Listing, importing, searching and editing tag dictionaries."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from annotation.dictionaries import counting, coverage
from annotation.models import Corpus
from lexicon.dictionaries import editing
from lexicon.dictionaries.importing import start_import
from lexicon.models import Analysis, Dictionary, DictionaryPart
from workbench.core import uploads
from workbench.core.access import Request, project_view
from workbench.core.errors import UserError
from workbench.core.forms import MultipleFileField, encoding_field, errors_on
from workbench.core.ids import parse_id
from workbench.core.models import Job, Project, Role, User

PAGE = 50


def _text(**options: Any) -> forms.CharField:
    return forms.CharField(
        widget=forms.TextInput({"dir": "auto", "autocomplete": "off"}), **options
    )


class ImportForm(forms.Form):
    name = _text(max_length=100, help_text="A name in use adds to that dictionary.")
    language = forms.CharField(max_length=20, help_text="A code, such as ar.")
    files = MultipleFileField(  # type: ignore[assignment]
        required=False,
        help_text="UniMorph, a table with the headings form and features, or kaikki’s JSONL.",
    )
    encoding = encoding_field()


class AnalysisForm(forms.Form):
    form = _text()
    lemma = _text(required=False)
    features = _text(help_text="Such as Case=Gen|Number=Sing, or N;GEN;SG.")


def import_into(
    project: Project, user: User, *, files: list[Any], training: bool, encoding: str, **named: str
) -> Job:
    if training == bool(files):
        raise UserError("Choose either files to import, or the training split.")
    if training:
        return counting.start_counting(project, user, **named)
    return start_import(
        uploads.store(files), encoding=encoding, project=project, user=user, **named
    )


def analyses_in(project: Project, dictionary: Dictionary, **search: str) -> QuerySet[Analysis]:
    found = Analysis.objects.within(dictionary.parts.of(project)).matching(**search)
    return found.select_related("part", "user").order_by("key", "pk")


def withdrawn_from(project: Project, dictionary: Dictionary, **search: str) -> QuerySet[Analysis]:
    found = Analysis.objects.filter(part__in=dictionary.parts.of(project), withdraws=True)
    return found.matching(**search).select_related("user").order_by("-pk")


@project_view(write=Role.CURATOR)
def dictionary_list(request: Request) -> HttpResponse:
    project = request.project
    corpus = Corpus.objects.of(project).first()
    initial = {"language": (corpus or project.lexicon).language}
    form = ImportForm(request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        with errors_on(form):
            given: dict[str, Any] = form.cleaned_data | {"training": "training" in request.POST}
            return redirect(import_into(project, request.user, **given))
    parts = DictionaryPart.objects.of(project).select_related("dictionary")
    context = {"form": form, "parts": parts.order_by("dictionary", "dictionary_id", "pk")}
    return render(request, "dictionaries/list.html", context)


@project_view(write=Role.CURATOR)
def dictionary_detail(request: Request, pk: int) -> HttpResponse:
    project, query = request.project, request.GET
    dictionary = get_object_or_404(Dictionary.objects.of(project), pk=pk)
    search = {name: query.get(name, "").strip() for name in ("form", "lemma", "feature")}
    edited = analyses_in(project, dictionary).filter(pk=parse_id(query.get("edit")) or 0).first()
    initial = forms.model_to_dict(edited) if edited else {"form": search["form"].rstrip("*")}
    form = AnalysisForm(request.POST or None, initial=initial)
    if form.is_valid():
        with errors_on(form):
            if edited:
                saved = editing.change(project, request.user, edited, **form.cleaned_data)
            else:
                saved = editing.add(project, request.user, dictionary, **form.cleaned_data)
            return _back(request, saved, "Saved")
    parts = dictionary.parts.of(project)
    context = {
        "dictionary": dictionary,
        "search": search,
        "page": Paginator(analyses_in(project, dictionary, **search), PAGE).get_page(
            query.get("page")
        ),
        "withdrawn": withdrawn_from(project, dictionary, **search)[:PAGE],
        "form": form,
        "edited": edited,
        "parts": parts.exclude(kind=DictionaryPart.Kind.EDITS),
        "measured": coverage.last_measured(project, dictionary),
    }
    return render(request, f"dictionaries/detail.html{'#results' if request.htmx else ''}", context)


def _back(request: Request, analysis: Analysis, verb: str) -> HttpResponse:
    messages.success(request, f"{verb} an analysis of “{analysis.form}”.")
    page = reverse("dictionary", args=[request.project.slug, analysis.part.dictionary_id])
    return redirect(f"{page}?{urlencode({'form': analysis.form})}")


@require_POST
@project_view(Role.CURATOR)
def withdraw(request: Request, pk: int) -> HttpResponse:
    analysis = get_object_or_404(
        Analysis, part__in=DictionaryPart.objects.of(request.project), pk=pk
    )
    editing.withdraw(request.project, request.user, analysis)
    return _back(request, analysis, "Withdrew")


@require_POST
@project_view(Role.CURATOR)
def remove_part(request: Request, pk: int) -> HttpResponse:
    part = get_object_or_404(DictionaryPart.objects.of(request.project), pk=pk)
    editing.remove_part(request.project, part)
    messages.success(request, f"Removed “{part}” from “{part.dictionary}”.")
    return redirect("dictionaries", request.project.slug)


@require_POST
@project_view(Role.CURATOR)
def measure(request: Request, pk: int) -> HttpResponse:
    dictionary = get_object_or_404(Dictionary.objects.of(request.project), pk=pk)
    return redirect(coverage.start_measuring(request.project, request.user, dictionary))
