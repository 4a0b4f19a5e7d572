"""A project's curated data, in the form that taggers take."""

from collections import defaultdict
from collections.abc import Iterator
from sys import intern
from typing import NamedTuple

from annotation.corpora.labelled import Labelled, labelled
from annotation.models import Corpus, Layer, Sentence, Split
from annotation.treebank.mwes import UNKNOWN, Mwe, Positions
from annotation.treebank.sentence import EMPTY
from lexicon.models import Entry, Reading
from lexicon.models.entries import EntryQuerySet
from lexicon.sources.flexibility import freest
from models_ml.taggers import registry
from models_ml.taggers.protocol import Example
from workbench.core.errors import UserError
from workbench.core.inputs import Progress
from workbench.core.models import Project


def training_language(project: Project, language: str = "") -> str:
    corpora = Corpus.objects.of(project)
    languages = sorted(set(corpora.filter(split=Split.TRAIN).values_list("language", flat=True)))
    if not languages:
        others = ", ".join(f"“{corpus}” is {corpus.split}" for corpus in corpora)
        advice = (
            f"{others}. Import one with --split train, or change a split on the Corpora page."
            if others
            else "Import one first."
        )
        raise UserError(f"“{project}” has no training corpus: {advice}")
    if language not in languages and (language or len(languages) > 1):
        raise UserError(
            f"Name the language of a training corpus (--language): {', '.join(languages)}."
        )
    return language or languages[0]


def model_language(project: Project, tagger: str, language: str = "") -> str:
    """A tagger of entities can learn from other languages alone, so any corpus will do for it."""
    borrows = registry.layer_of(tagger) == Layer.ENTITIES
    if borrows and Corpus.objects.of(project).filter(language=language).exists():
        return language
    return training_language(project, language)


def read_split(
    project: Project, split: str, language: str, progress: Progress
) -> Iterator[Labelled]:
    sentences = Sentence.objects.for_split(
        Corpus.objects.of(project).filter(language=language), split
    )
    total = sentences.count()
    for done, item in enumerate(labelled(sentences.prefetch_related("edition"))):
        progress(done, total)
        if item.sentence.forms:
            yield item


class Tagged(NamedTuple):
    """A sentence before the column to predict is chosen. It holds nothing that it need not."""

    forms: list[str]
    columns: dict[str, list[str]]
    mwes: list[Mwe]
    literals: list[Positions]
    open_words: list[int] | None
    lemmas: list[str]
    covers: list[str]

    @classmethod
    def of(cls, item: Labelled) -> "Tagged":
        columns = {name: list(map(intern, item.source.column(name))) for name in ("XPOS", "UPOS")}
        lemmas = list(map(intern, item.source.column("LEMMA")))
        labels = item.mwes, item.literals, open_words(item)
        return cls(item.sentence.forms, columns, *labels, lemmas, covers(item))

    def order(self) -> tuple[object, ...]:
        return self.forms, self.mwes, self.literals, *self.columns.values()

    def example(self, column: str) -> Example:
        tags = [None if tag == EMPTY else tag for tag in self.columns[column]]
        coarse = [
            (tag and tag[:2]) if upos == EMPTY else upos
            for tag, upos in zip(tags, self.columns["UPOS"], strict=True)
        ]
        lemmas = self.lemmas if any(lemma != EMPTY for lemma in self.lemmas) else ()
        labels = self.mwes, self.literals, self.open_words
        return Example(self.forms, tags, coarse, *labels, lemmas=lemmas, covers=self.covers)


def open_words(item: Labelled) -> list[int] | None:
    source = item.sentence.source
    if not (item.complete or (source.has_mwe_column and not item.sentence.edition.covers)):
        return None
    codes = item.codes("cupt") or source.codes
    return [position for position, code in enumerate(codes) if code == UNKNOWN]


def covers(item: Labelled) -> list[str]:
    """The categories that its file annotates, if those are only some and no word is left open."""
    source, categories = item.sentence.source, item.sentence.edition.covers
    if item.complete or not (categories and source.has_mwe_column):
        return []
    return [] if UNKNOWN in (item.codes("cupt") or source.codes) else sorted(categories)


def tag_column(sentences: list[Tagged]) -> str:
    """XPOS where the data has it, else UPOS. A few stray values do not count as having it."""
    given = {
        name: sum(len(s.forms) - s.columns[name].count(EMPTY) for s in sentences)
        for name in ("XPOS", "UPOS")
    }
    return "XPOS" if 2 * given["XPOS"] >= given["UPOS"] else "UPOS"


def tagger_lexicon(project: Project) -> dict[str, list[str]]:
    """The shared entries. A project's own reach a tagger only through its training gold."""
    categories = defaultdict(set)
    for entry, pos in Reading.objects.filter(
        project=None, entry__lexicon=project.lexicon_id
    ).values_list("entry", "pos"):
        categories[entry].add(project.category(pos))
    lexicon: dict[str, set[str]] = defaultdict(set)
    for spelling, entry in _shared_entries(project).spellings():
        lexicon[spelling] |= categories.get(entry) or {project.category("")}
    return {spelling: sorted(names) for spelling, names in lexicon.items()}


def chosen_flexibilities(project: Project) -> dict[str, str]:
    """Of the spellings of `tagger_lexicon` whose entries do not leave it to their categories."""
    entries = _shared_entries(project).exclude(flexibility="")
    chosen: dict[str, str] = {}
    for spelling, _, flexibility in sorted(entries.flexible_spellings(project)):
        chosen[spelling] = freest([flexibility, chosen.get(spelling, "")])
    return chosen


def _shared_entries(project: Project) -> EntryQuerySet:
    return Entry.objects.of(project).accepted().filter(shared=True)
