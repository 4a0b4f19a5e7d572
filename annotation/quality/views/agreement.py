from typing import Any

from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.entities.disputes import sentences_to_settle
from annotation.models import Tally
from annotation.quality import selections
from annotation.quality.dashboard import agreement_chart
from annotation.quality.views.reports import latest, whole_project
from workbench.core.access import Request, project_view
from workbench.core.downloads import csv_attachment
from workbench.core.models import Role

MEASURES = {"mwe": "MWE or literal", "category": "category"}
FIGURES = ("items", "observed", "kappa", "alpha", "note")
LISTED_ENTRIES = 30


@project_view(Role.CURATOR)
def agreement(request: Request) -> HttpResponseBase:
    found = latest(request, "agreement")
    if table := found.report and _table(found.data, request.GET.get("csv", "")):
        return csv_attachment(request.GET["csv"], table)
    page = Paginator(found.data.get("entries", []), LISTED_ENTRIES).get_page(
        request.GET.get("page")
    )
    tallies = Tally.objects.of(request.project).filter(disputed__gt=0)
    disputes = dict(tallies.values_list("entry").annotate(Sum("disputed")).order_by())
    context = {
        "latest": found,
        "chart": agreement_chart(found.data),
        "page": page,
        "entries": [row | {"disputed": disputes.get(row["entry"], 0)} for row in page],
        "disputed": sum(disputes.values()),
        "entity_disputes": len(sentences_to_settle(request.project)),
    }
    return render(request, "quality/agreement.html", context)


def _table(report: dict[str, Any], name: str) -> list[Any]:
    match name:
        case "agreement":
            parts = [
                ("overall", "", report["overall"]),
                *(("pair", " and ".join(row["annotators"]), row) for row in report["pairs"]),
                *(("entry", row["headword"], row) for row in report["entries"]),
            ]
            rows = [
                (of, which, title, *(scores[measure][figure] for figure in FIGURES))
                for of, which, scores in parts
                for measure, title in MEASURES.items()
            ]
            return [("of", "name", "question", *FIGURES), *rows]
        case "agreement-over-time":
            return agreement_chart(report).table()
        case "tags":
            columns = ("category", *FIGURES)
            return [columns, *([row[name] for name in columns] for row in report["tags"])]
        case "entities" if found := report.get("entities"):
            figures = ("alike", "disagreements", "f")
            groups = {"overall": [found["overall"]], "type": found["types"], "pair": found["pairs"]}
            rows = [
                (of, row.get("name", ""), *(row[figure] for figure in figures))
                for of, group in groups.items()
                for row in group
            ]
            return [("of", "name", *figures), *rows]
        case "confusions":
            rows = [(*row["labels"], row["count"]) for row in report["confusions"]]
            return [("label", "other label", "pairs of answers"), *rows]
    return []


@require_POST
@project_view(Role.CURATOR)
def disputes_of_pair(request: Request) -> HttpResponse:
    names = [name.replace("\0", "") for name in request.POST.getlist("annotator")[:2]]
    return redirect(selections.disputes_of(whole_project(request), names).url())
