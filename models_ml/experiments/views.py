from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from django import forms
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from annotation.models import Corpus, Split
from models_ml.experiments.catalogue import EXPERIMENTS, SIZES, SWITCHES
from models_ml.experiments.plots import Plot
from models_ml.experiments.service import MOST_SEEDS, SPLITS, runs_of, start_experiment
from models_ml.experiments.tables import FORMATS, Findings, Table
from models_ml.services.training import settings_in
from workbench.core.access import Request, project_view
from workbench.core.downloads import attachment
from workbench.core.forms import errors_on
from workbench.core.models import Job, Role

RUNS_LISTED = 20


class ExperimentForm(forms.Form):
    experiment = forms.ChoiceField(choices=[(name, e.title) for name, e in EXPERIMENTS.items()])
    split = forms.ChoiceField(label="Score on", choices=[(split, split) for split in SPLITS])
    seeds = forms.IntegerField(
        initial=1, min_value=1, max_value=MOST_SEEDS, help_text="Each trains every condition again."
    )
    language = forms.CharField(
        required=False,
        help_text="Needed only where there are several. Word order takes all, or a list.",
    )
    settings = forms.CharField(
        required=False, help_text="Those of morph or of ner, such as dictionary=NAME epochs=5."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, text in SIZES.items():
            self.fields[name] = forms.IntegerField(required=False, min_value=0, help_text=text)
        for name, text in SWITCHES.items():
            self.fields[name] = forms.BooleanField(required=False, help_text=text)


@project_view(write=Role.CURATOR)
def experiment(request: Request, pk: int | None = None) -> HttpResponse:
    project = request.project
    splits = set(Corpus.objects.of(project).values_list("split", flat=True))
    initial = {"split": Split.TEST if Split.TEST in splits else Split.DEV}
    form = ExperimentForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            given["settings"] = settings_in(given["settings"])
            return redirect(start_experiment(project, user=request.user, **given))
    done = runs_of(project).filter(state=Job.State.DONE)
    shown = done.first() if pk is None else get_object_or_404(done, pk=pk)
    findings = shown and Findings.of(shown.result)
    context = {
        "form": form,
        "can_train": Split.TRAIN in splits,
        "experiments": EXPERIMENTS.values(),
        "running": runs_of(project).filter(finished=None),
        "runs": done.defer("result", "log")[:RUNS_LISTED],
        "shown": shown,
        "findings": findings,
        "tables": list(_displayed(findings.tables)) if findings else [],
        "formats": FORMATS,
    }
    return render(request, "experiments/experiment.html", context)


def _displayed(tables: Sequence[Table]) -> Iterator[dict[str, Any]]:
    all_groups = list(dict.fromkeys(row[0] for table in tables for row in table.rows))
    for table in tables:
        groups = groupby(table.texts, key=lambda row: row[0])
        yield {
            "table": table,
            "plot": Plot.of(table, all_groups),
            "groups": [(title, [row[1:] for row in rows]) for title, rows in groups],
        }


@project_view()
def experiment_file(request: Request, pk: int, name: str) -> HttpResponseBase:
    return file_of(get_object_or_404(runs_of(request.project), pk=pk), name)


def file_of(job: Job, name: str) -> HttpResponseBase:
    files = Findings.of(job.result).files() if job.state == Job.State.DONE else {}
    if name not in files:
        raise Http404(f"This run has no such file. Its files: {', '.join(files) or 'none'}.")
    return attachment(name, [files[name]])
