"""Suggested entities: storing them and reading them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from annotation.entities.models import EntitySuggestion
from annotation.models import Sentence
from annotation.treebank.entities import Entity, overlap
from workbench.core import bulk
from workbench.core.models import Project

COLUMNS = (
    *("sentence_id", "edition_id", "version", "start", "end", "category", "confidence", "words"),
)

Suggested = Sequence[tuple[Entity, float]]  # each with its confidence, from 0 to 1


def store(version: int, found: Iterable[tuple[Sentence, Suggested]]) -> None:
    """Replace these sentences' suggestions, but for any on the source's own entities.

    Call with the project locked.
    """
    by_id = {sentence.pk: (sentence, suggested) for sentence, suggested in found}
    present = Sentence.objects.filter(pk__in=by_id).values_list("pk", flat=True)
    rows = [
        (s.pk, s.edition_id, version, *e, float(confidence), "\t".join(s.forms[e.start : e.end]))
        for s, suggested in map(by_id.__getitem__, present)
        for e, confidence in suggested
        if not any(overlap(e.span, own.span) for own in s.source.entities.entities)
    ]
    EntitySuggestion.objects.filter(sentence__in=by_id).delete()
    bulk.insert(EntitySuggestion, COLUMNS, rows)


def suggested_in(project: Project, sentences: Iterable[Sentence]) -> dict[int, Suggested]:
    """By the sentence's id. None are given while the project collects an unbiased sample."""
    wanted = [sentence.pk for sentence in sentences] if project.show_suggestions else []
    found = defaultdict(list)
    for row in EntitySuggestion.objects.filter(sentence__in=wanted).order_by("start"):
        found[row.sentence_id].append((Entity(row.start, row.end, row.category), row.confidence))
    return dict(found)
