"""The judgments that a source file carries: its MWEs, and what it leaves literal."""

from collections.abc import Collection
from dataclasses import dataclass

from annotation.models import Edition, Sentence
from annotation.treebank.flexible import FlexibleMatcher
from annotation.treebank.headwords import Citation, cite, new_entries
from annotation.treebank.mwes import UNKNOWN, Mwe, Positions, is_covered_by
from lexicon.services import local
from workbench.core import bulk, schemes
from workbench.core.models import Project


@dataclass
class SourceGold:
    # Sentence id -> (entry id, positions) -> category
    mwes: dict[int, dict[tuple[int, Positions], str]]
    # The headword of each entry that the project's lexicon lacked
    new_spellings: list[tuple[str, int]]

    @property
    def readings(self) -> list[tuple[int, str]]:
        pairs = (
            (entry, category)
            for found in self.mwes.values()
            for (entry, _), category in found.items()
        )
        return list(dict.fromkeys(pairs))

    @property
    def categories(self) -> set[str]:
        return {category for _, category in self.readings}


def read_gold(project: Project, edition: Edition, known: FlexibleMatcher[int]) -> SourceGold:
    """The edition's MWEs, each with an entry: one that `known` has for it, else a reserved one."""
    marked: list[tuple[int, Mwe, int | Citation]] = []
    for page in bulk.pages(edition.sentences.filter(has_mwes=True)):
        for sentence in page:
            for positions, category in sentence.source.mwes:
                mwe = Mwe(positions, schemes.as_category(category))
                entry = min(known.lookup(sentence.source, positions), default=None)
                marked.append(
                    (sentence.pk, mwe, entry or cite(sentence.source, mwe, known.language))
                )
    new = [(mwe.category, cited) for _, mwe, cited in marked if isinstance(cited, Citation)]
    entries = new_entries(new)
    reserved = local.reserve_entries(project, dict(entries.values()), source=edition.corpus.name)
    gold = SourceGold({}, list(reserved.items()))
    for sentence_id, (positions, category), found in marked:
        entry = reserved[entries[found.key].headword] if isinstance(found, Citation) else found
        gold.mwes.setdefault(sentence_id, {}).setdefault((entry, positions), category)
    return gold


def leaves_literal(sentence: Sentence, span: Positions, *, embeddable: bool) -> bool:
    """Whether the file annotates these words, and marks no MWE that covers them."""
    source = sentence.source
    if any(source.codes[position] == UNKNOWN for position in span):
        return False
    return not any(is_covered_by(span, m.positions, embeddable=embeddable) for m in source.mwes)


def is_covered(
    project: Project, categories: Collection[str], covers: Collection[str] | None
) -> bool:
    """Whether a file that annotates `covers` would have marked an entry of these categories."""
    if covers is None:
        return True
    return {name for pos in covers for name in (pos, project.category(pos))}.issuperset(categories)
