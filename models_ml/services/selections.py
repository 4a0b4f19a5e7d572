"""Leading from a model back to work: its errors, or the open dev lines, in the review screen."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db import transaction
from django.urls import reverse

from annotation.models import Occurrence, Selection, Split, positions
from models_ml.models import Evaluation, ModelVersion
from models_ml.services.advice import open_lines
from models_ml.services.analysis import Row
from models_ml.taggers.metrics import ERROR_KINDS
from workbench.core.bulk import batches
from workbench.core.errors import UserError
from workbench.core.models import Project

DEV_LINES = 2_000


def mistakes_of(evaluation: Evaluation, kind: str = "") -> list[Row]:
    mistakes = (mistake for mistake in evaluation.mistakes if kind in ("", mistake["kind"]))
    return sorted(mistakes, key=lambda mistake: mistake["entry"])


def with_lines(project: Project, mistakes: Sequence[Row]) -> list[Row]:
    """Add to each error the `occurrences` that now lie on its gold or its predicted words.

    There are none once its entry is rejected or its sentence has left the project.
    """
    found = defaultdict(list)
    for keys in batches({int(mistake["sentence_key"], 16) for mistake in mistakes}):
        rows = Occurrence.objects.of(project).filter(sentence_key__in=keys)
        for pk, key, span in rows.values_list("pk", "sentence_key", "positions"):
            found[f"{key:x}", positions.from_text(span)].append(pk)

    def lines(mistake: Row) -> list[int]:
        spans = {tuple(mwe["positions"]) for mwe in (mistake["gold"], mistake["predicted"]) if mwe}
        return sorted(pk for span in spans for pk in found[mistake["sentence_key"], span])

    return [mistake | {"occurrences": lines(mistake)} for mistake in mistakes]


def select_mistakes(evaluation: Evaluation, kind: str) -> Selection:
    project = evaluation.version.project
    if evaluation.version.tags_entities:
        raise UserError("Entities are corrected in the editor. Each error links to its sentence.")
    mistakes = with_lines(project, mistakes_of(evaluation, kind))
    lines = {pk for mistake in mistakes for pk in mistake["occurrences"]}
    if not lines:
        raise UserError("No error of this kind has a line in the review screen.")
    return _select(project, f"{evaluation}: {ERROR_KINDS[kind].lower()}", lines)


def select_open_dev_lines(version: ModelVersion) -> Selection:
    lines = open_lines(version.project, version.language, Split.DEV).order_by("pk")
    if not lines.exists():
        raise UserError("The dev set has no open lines. Import a dev corpus that has MWEs.")
    ids = lines.values_list("pk", flat=True)[:DEV_LINES]
    return _select(version.project, f"Open dev lines ({version.language})", ids)


def review_url(selection: Selection) -> str:
    return f"{reverse('review', args=[selection.project.slug])}?selection={selection.pk}"


def forget(version: ModelVersion) -> None:
    Selection.objects.filter(project=version.project, title__startswith=f"{version} on ").delete()


@transaction.atomic
def _select(project: Project, title: str, occurrences: Iterable[int]) -> Selection:
    project.lock()
    selection, _ = Selection.objects.get_or_create(project=project, title=title)
    selection.occurrences.clear()
    for batch in batches(occurrences):
        selection.occurrences.add(*Occurrence.objects.filter(pk__in=batch).only("pk"))
    return selection
