"""The page that tags pasted text and uploaded files."""

import re
from itertools import groupby
from typing import Any

from django import forms
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from annotation.treebank.drawing import is_right_to_left
from models_ml.models import ModelVersion
from models_ml.services import tagging
from workbench.core.access import Request, project_view
from workbench.core.forms import encoding_field, errors_on
from workbench.core.jobs import queueing
from workbench.core.models import Job
from workbench.core.views.jobs import own_job


class VersionField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return f"{obj} ({obj.language})"


class VersionForm(forms.Form):
    version = VersionField(ModelVersion.objects.none(), label="Model", empty_label=None)

    def __init__(self, request: Request, **options: Any) -> None:
        sent = request.method == "POST"
        super().__init__(request.POST if sent else None, request.FILES if sent else None, **options)
        self.versions = ModelVersion.objects.active_in(request.project).order_by("-suggests", "-pk")
        self.fields["version"].queryset = self.versions  # type: ignore[attr-defined]


class TextForm(VersionForm):
    text = forms.CharField(
        widget=forms.Textarea(attrs={"rows": 6, "dir": "auto", "autofocus": True})
    )


class FileForm(VersionForm):
    file = forms.FileField(
        help_text="A corpus file or text, plain or compressed. Only its words are read."
    )
    read_as = forms.ChoiceField(choices=tagging.READ_AS, label="Read it as")
    encoding = encoding_field()
    format = forms.ChoiceField(
        choices=tagging.FORMATS, label="Format of the result", required=False
    )


@project_view()
def tag_text(request: Request) -> HttpResponse:
    jobs = Job.objects.filter(project=request.project, user=request.user, kind="tag_text")
    wanted = request.GET.get("job", "")
    job = jobs.filter(pk=wanted[:18]).first() if wanted.isdecimal() else None
    initial = {"text": job.params["text"], "version": job.params["version_id"]} if job else None
    form = TextForm(request, initial=initial)
    if form.is_valid():
        with errors_on(form):
            job = tagging.start_tagging_text(**form.cleaned_data, user=request.user)
            return redirect(f"{request.path}?job={job.pk}")
    if job:
        queueing.wait(job, seconds=1)
    context = {"form": form, "job": job, "sentences": _shown(job)}
    return render(request, "models_ml/tag.html" + "#result" * bool(request.htmx), context)


@project_view()
def tag_file(request: Request) -> HttpResponse:
    form = FileForm(request)
    if form.is_valid():
        with errors_on(form):
            return redirect(tagging.start_tagging_upload(**form.cleaned_data, user=request.user))
    return render(request, "models_ml/tag.html", {"form": form})


@project_view()
def tagged_file(request: Request, pk: int) -> HttpResponseBase:
    if (job := own_job(request, pk)).kind != "tag_upload":
        raise Http404
    return tagging.tagged_file(job)


def _shown(job: Job | None) -> list[dict[str, Any]]:
    result = (job and job.result) or {}
    if "iob2" not in result:
        return [_units(s["words"], s["tags"], s["mwes"]) for s in result.get("sentences", ())]
    return [
        _units(
            sentence["words"],
            [""] * len(sentence["words"]),
            [e | {"positions": range(e["start"], e["end"])} for e in sentence["entities"]],
        )
        for sentence in result["sentences"]
    ]


def _units(words: list[str], tags: list[str], mwes: list[dict[str, Any]]) -> dict[str, Any]:
    """A sentence's words with their tags, in runs that belong to one MWE or entity, or to none."""
    owner = {position: number for number, mwe in enumerate(mwes) for position in mwe["positions"]}
    units = [
        {
            "category": "" if number is None else mwes[number]["category"],
            "words": [(words[i], re.findall("[^ |]+", tags[i])) for i in run],
        }
        for number, run in groupby(range(len(words)), owner.get)
    ]
    return {"units": units, "direction": "rtl" if is_right_to_left(words) else "ltr"}
