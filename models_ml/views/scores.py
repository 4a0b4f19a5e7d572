"""A version's scores and errors on a split, and two versions side by side. They show gold."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from annotation.models import Split
from annotation.treebank.drawing import is_right_to_left
from models_ml import bundle_reports, reports
from models_ml.models import Evaluation, ModelVersion
from models_ml.services import evaluation as scoring
from models_ml.services import schedules, selections
from models_ml.taggers import parseme
from models_ml.taggers.metrics import ERROR_KINDS
from models_ml.views.versions import find_version
from workbench.core.access import Request, project_view
from workbench.core.downloads import csv_attachment
from workbench.core.models import Role

ROWS = 25
MATRIX_VALUES = 18
BUNDLE_ERRORS = 8


def _evaluation(version: ModelVersion, split: str) -> Evaluation | None:
    if split not in Split.values:
        raise Http404
    return version.evaluations.filter(split=split).defer("mistakes").first()


@project_view(Role.CURATOR)
def scores(request: Request, number: int, split: str) -> HttpResponseBase:
    version = find_version(request, number)
    evaluation = _evaluation(version, split)
    if request.method == "POST":
        return redirect(scoring.start_evaluation(version, split=split, user=request.user))
    context: dict[str, Any] = {"version": version, "split": split, "evaluation": evaluation}
    if evaluation is None:
        return render(request, "models_ml/scores.html", context)
    if (name := request.GET.get("csv")) and (table := reports.tables(evaluation).get(name)):
        return csv_attachment(f"version-{number}-{split}-{name}", table)
    context["newer_judgments"] = schedules.judgments_since(request.project, evaluation.last_action)
    if version.tags_bundles:
        return render(request, "models_ml/scores.html", context | _by_category(evaluation))
    page = Paginator(evaluation.entries, ROWS).get_page(request.GET.get("page"))
    outcomes = reports.outcomes(version)
    context |= {
        "kinds": _kinds(evaluation),
        "outcomes": outcomes,
        "page": page,
        "entries": reports.bars(page, outcomes),
        "seen": reports.bars(reports.seen_rows(evaluation), outcomes),
        "measures": parseme.grouped(evaluation.measures),
        "labels": reports.Matrix(evaluation.confusions["labels"], MATRIX_VALUES),
        "tags": reports.Matrix(evaluation.confusions.get("tags", ()), MATRIX_VALUES),
    }
    return render(request, "models_ml/scores.html", context)


def _kinds(evaluation: Evaluation) -> list[tuple[str, str, int]]:
    titles, counts = reports.outcomes(evaluation.version), reports.mistake_counts(evaluation)
    return [(kind, titles[kind], count) for kind, count in counts.items()]


def _by_category(evaluation: Evaluation) -> dict[str, Any]:
    pairs = evaluation.confusions["tags"]
    categories = bundle_reports.categories(pairs, evaluation.version.pos_column)
    matrices = reports.category_matrices(evaluation, MATRIX_VALUES).items()
    return {
        "categories": categories,
        "most_errors": max((row["errors"] for row in categories), default=0),
        "seen": reports.seen_rows(evaluation),
        "errors": bundle_reports.commonest_errors(pairs)[:BUNDLE_ERRORS],
        "matrices": [
            (name, f"Confusions of {row['category']}", matrix)
            for row, (name, matrix) in zip(categories, matrices, strict=True)
            if row["errors"]
        ],
    }


@project_view(Role.CURATOR)
def mistakes(request: Request, number: int, split: str, kind: str) -> HttpResponseBase:
    version = find_version(request, number)
    if kind not in ERROR_KINDS or split not in Split.values:
        raise Http404
    evaluation = get_object_or_404(version.evaluations, split=split)
    if request.method == "POST":
        return redirect(selections.review_url(selections.select_mistakes(evaluation, kind)))
    found = selections.mistakes_of(evaluation, kind)
    if "csv" in request.GET:
        return csv_attachment(f"version-{number}-{split}-{kind}", reports.mistake_table(found))
    page = Paginator(found, 4 * ROWS).get_page(request.GET.get("page"))
    rows = [
        row | {"direction": "rtl" if is_right_to_left(row["words"].split()) else "ltr"}
        for row in selections.with_lines(request.project, page)
    ]
    context = {
        "version": version,
        "split": split,
        "kind": kind,
        "kinds": _kinds(evaluation),
        "page": page,
        "rows": rows,
        "some_lack_lines": not (version.tags_entities or all(r["occurrences"] for r in rows)),
    }
    return render(request, "models_ml/mistakes.html", context)


@project_view(Role.CURATOR)
def compare(request: Request, number: int, other: int, split: str) -> HttpResponseBase:
    first, second = find_version(request, number), find_version(request, other)
    scoring.check_comparable(first, second)
    before, after = _evaluation(first, split), _evaluation(second, split)
    if request.method == "POST":
        return redirect(scoring.start_comparison(first, second, split=split, user=request.user))
    curves, differences = reports.curves(first, second), reports.differences(before, after)
    name = request.GET.get("csv", "")
    if name in differences or name in curves:
        columns = ("name", "first", "second", "change")
        table = (
            curves[name].table() if name in curves else reports.table_of(differences[name], columns)
        )
        return csv_attachment(f"versions-{number}-{other}-{name}", table)
    context = {
        "first": first,
        "second": second,
        "both": [first, second],
        "split": split,
        "splits": [Split.DEV, Split.TEST],
        "curves": curves,
        "differences": differences,
    }
    return render(request, "models_ml/compare.html", context)


@project_view(Role.CURATOR)
def choose_comparison(request: Request) -> HttpResponseBase:
    numbers = [request.GET.get(name, "") for name in ("first", "second")]
    if not all(number.isdecimal() and len(number) < 10 for number in numbers):
        raise Http404
    return redirect("compare_versions", request.project.slug, *map(int, numbers), Split.DEV.value)
