"""Reordered sentences for a tagger to learn from. Dev and test sentences never come here."""

from collections.abc import Sequence

from annotation.languages.models import FoundVerb, VerbSearch
from annotation.languages.service import order_of
from models_ml.taggers.protocol import Example
from models_ml.word_order.reordering import Clues, reorder
from models_ml.word_order.searches import clues_of
from workbench.core.errors import UserError
from workbench.core.models import Project


def search_of(project: Project, language: str) -> VerbSearch:
    if search := VerbSearch.objects.of(project).filter(language=language).first():
        return search
    raise UserError(
        f"The verbs of {language} are not known yet. Find them on the Word order page, or with "
        "`workbench find_verbs`."
    )


def stored_clues(project: Project, language: str) -> dict[int, Clues]:
    """By sentence key. One query reads them, since a new search may replace the old at any time."""
    current = VerbSearch.objects.of(project).filter(language=search_of(project, language).language)
    rows = FoundVerb.objects.filter(search__in=current).defer("english")
    return {row.sentence_key: clues_of(row) for row in rows.iterator()}


def reordered(
    project: Project, language: str, examples: Sequence[tuple[Example, int]], target: str
) -> list[Example]:
    """A language's training examples, given with their sentences' keys, in the order `target`."""
    if (order := order_of(project, language)) == target or not examples:
        return [example for example, _ in examples]
    clues = stored_clues(project, language)
    if not (order or any(each.roles for each in clues.values())):
        raise UserError(f"Give {language} a basic word order, on the Languages page.")
    return [reorder(example, clues.get(key, Clues()), order, target) for example, key in examples]
