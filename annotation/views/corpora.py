"""Importing, inspecting and exporting corpora."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.corpora import editions
from annotation.corpora.importing import Options, parse_list, start_import
from annotation.models import Corpus, Split, Tally
from workbench.core import uploads
from workbench.core.access import Request, project_view
from workbench.core.forms import MultipleFileField, encoding_field, errors_on
from workbench.core.models import Job, Project, Role, User


class ImportForm(forms.Form):
    files = MultipleFileField(
        help_text="CoNLL-U, cupt, Penn brackets, IOB or JSON lines, plain or compressed."
    )  # type: ignore[assignment]
    split = forms.ChoiceField(
        required=False,
        choices=[("", "As the file's name says, else train"), *Split.choices],
        help_text="Taggers learn from train, are tuned on dev, and are scored on test.",
    )
    name = forms.CharField(
        required=False,
        max_length=255,
        help_text="Joins the files into one corpus. By default each has its own name. "
        "A name already in use replaces that corpus, and keeps its labels.",
    )
    language = forms.CharField(
        required=False,
        max_length=20,
        help_text="A code, such as en. By default, as a name like kk.dev.iob2 says, else the lexicon's.",
    )
    trees = forms.FileField(
        required=False,
        help_text="The same sentences' trees: bracketed and in order, or CoNLL-U for an IOB file.",
    )
    covers = forms.CharField(
        required=False,
        label="Categories annotated",
        help_text="For a cupt file that marks only some, such as ADP, ADV. Other entries stay undecided.",
    )
    tag_names = forms.CharField(
        required=False, help_text="For JSON lines with numbers as tags: O, B-PER, I-PER…"
    )
    encoding = encoding_field()
    skip_invalid = forms.BooleanField(required=False, label="Skip invalid sentences, and list them")


def import_uploads(
    project: Project,
    user: User,
    *,
    files: list[Any],
    trees: Any = None,
    covers: str = "",
    tag_names: str = "",
    **options: Any,
) -> Job:
    stored = uploads.store([*files, *filter(None, [trees])])
    settings = Options(
        covers=parse_list(covers),
        tag_names=parse_list(tag_names),
        with_trees=bool(trees),
        **options,
    )
    return start_import(project, stored, settings, user)


@project_view(write=Role.CURATOR)
def corpus_list(request: Request) -> HttpResponse:
    project = request.project
    form = ImportForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            return redirect(
                import_uploads(
                    project,
                    request.user,
                    default_language=project.lexicon.language,
                    **form.cleaned_data,
                )
            )
    corpora = Corpus.objects.of(project).select_related("edition", "project")
    rows = [(corpus, Tally.objects.filter(edition=corpus.edition).totals()) for corpus in corpora]
    return render(request, "annotation/corpora.html", {"form": form, "rows": rows})


@project_view(write=Role.CURATOR)
def corpus_detail(request: Request, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus.objects.of(request.project), pk=pk)
    if request.POST.get("split") in Split.values:
        editions.change_split(corpus, request.POST["split"])
        messages.success(request, f"“{corpus}” is now in the {corpus.split} split.")
        return (
            redirect("models", request.project.slug)
            if "to_models" in request.POST
            else redirect(corpus)
        )
    context = {
        "corpus": corpus,
        "totals": Tally.objects.filter(edition=corpus.edition).totals(),
        "entity_counts": sorted(corpus.current.entity_counts.items()),
        "splits": Split.values,
        "set_aside": editions.judged_elsewhere(corpus, corpus.edition),
    }
    return render(request, "annotation/corpus.html", context)


@require_POST
@project_view(Role.CURATOR)
def remove_corpus(request: Request, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus.objects.of(request.project), pk=pk)
    editions.remove(corpus)
    messages.success(
        request, f"Removed “{corpus}”. Import it again under that name to get its labels back."
    )
    return redirect("corpora", request.project.slug)
