"""The list of projects, and a project's first page."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.corpora.matching import entries_to_catch_up, start_matching
from annotation.models import Corpus, Tally
from annotation.review import progress
from annotation.review.scope import Scope
from lexicon.models import Entry, Lexicon
from lexicon.services.projects import create_project
from models_ml.models import ModelVersion
from workbench.core import schemes
from workbench.core.access import Request, project_view
from workbench.core.forms import errors_on
from workbench.core.models import Job, Project, Role, User


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=100)
    language = forms.CharField(
        max_length=20, initial="en", help_text="A code, such as en, de or ar."
    )
    scheme = forms.ChoiceField(
        label="Category scheme",
        required=False,
        choices=[("", "As in the first corpus"), *schemes.SCHEMES.items()],
        help_text="What labels are called: an adverb is RB in Penn and ADV in UD.",
    )

    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        self.fields["lexicon"] = forms.ModelChoiceField(
            Lexicon.objects.curated_by(user), required=False, empty_label="A new one"
        )


def home(request: Request) -> HttpResponse:
    form = ProjectForm(request.POST or None, user=request.user)
    if form.is_valid():
        with errors_on(form):
            return redirect(create_project(owner=request.user, **form.cleaned_data))
    projects = [
        (project, Tally.objects.of(project).totals())
        for project in Project.objects.open_to(request.user)
    ]
    return render(request, "workbench/home.html", {"form": form, "projects": projects})


@project_view(write=Role.CURATOR)
def overview(request: Request) -> HttpResponse:
    project = request.project
    if request.method == "POST":
        return redirect(start_matching(project))
    corpora = list(Corpus.objects.of(project).select_related("edition"))
    context: dict[str, Any] = {
        "entries": Entry.objects.of(project).accepted().count(),
        "to_catch_up": request.role.curates and entries_to_catch_up(project),
        "corpora": corpora,
        "of_entities": any(c.current.entity_counts or c.current.is_of_entities for c in corpora),
        "words": sum(corpus.current.word_count for corpus in corpora),
        "progress": progress.overall(Scope(project, request.user, request.role)),
        "version": ModelVersion.objects.active_in(project).first(),
        "jobs": Job.objects.visible(project, request.user)
        .listed()
        .unfinished()
        .select_related("project"),
    }
    done = {
        "lexicon": context["entries"],
        "corpus": corpora,
        "review": context["version"] or context["progress"]["done"],
        "train": context["version"],
    }
    if context["of_entities"] and not context["entries"]:
        done = {"entities": False}
    context["step"] = next((step for step, finished in done.items() if not finished), "review")
    return render(request, "workbench/overview.html", context)
