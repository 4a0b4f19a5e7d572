"""Exporting a project's corpora with their gold labels."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q

from annotation.corpora import jsonl
from annotation.corpora.editions import check_current
from annotation.corpora.entity_export import EntityExport
from annotation.corpora.labelled import Labelled, labelled
from annotation.corpora.revisions import UNREVISED
from annotation.models import Corpus, Judgment, Layer, Occurrence, State
from annotation.treebank import joining
from annotation.treebank.mwes import NONE, Positions
from annotation.treebank.sentence import CONLLU, MWE_COLUMN, Sentence
from annotation.treebank.write import Coded, write
from annotation.treebank.write_entities import with_entities
from workbench.core import bulk
from workbench.core.errors import UserError
from workbench.core.models import Project
from workbench.core.schemes import LITERAL

FORMATS = {
    "cupt": "cupt: PARSEME's format, with MWEs in an eleventh column",
    "conllu": "CoNLL-U, with MWEs and entities in MISC",
    "ptb": "Penn brackets, with MWEs marked on their words' tags",
    "iob2": "IOB2: entities, a word a line",
    "iob": "IOB in the file's own scheme, such as IOB1 or BIOES",
    "ner-jsonl": "JSON lines of entities: the file's own records, or tokens and ner_tags",
    "jsonl": "JSON lines: everything, with each person's judgments",
}
UNDECIDED = {
    "mark": "Tag them _, which no tool takes for O",
    "skip": "Leave out their sentences",
    "outside": "Tag them O, as if they were in no entity",
}
OF_ENTITIES = ("iob2", "iob", "ner-jsonl")
RAW = ("pk", "words", "columns", "rows", "tree")
TAGS = {"revised": "Revised: with corrections and normalisation", "original": "As in the source"}


class Unjoined(NamedTuple):
    """A function-word MWE that its tree does not allow to be one unit."""

    corpus: str
    sentence: str  # its key, as the editor's addresses have it
    text: str
    expression: str
    positions: Positions
    cause: str

    def __str__(self) -> str:
        return f"{self.corpus}: “{self.expression}” is not joined, as {self.cause}: {self.text}"


@dataclass
class Export:
    project: Project
    format: str
    corpus: str = ""
    split: str = ""
    tags: str = "revised"
    join: bool = False
    undecided: str = "mark"
    unjoined: list[Unjoined] = field(default_factory=list, init=False)  # filled as it is written

    def __post_init__(self) -> None:
        if self.join and self.format == "jsonl":
            raise UserError("JSON lines keep the trees as they came. Join MWEs in another format.")
        if self.join and self.format in OF_ENTITIES:
            raise UserError("Files of entities have no trees. Join MWEs in another format.")
        corpora = Corpus.objects.filter(project=self.project).select_related("edition")
        chosen = {"name": self.corpus, "split": self.split}
        corpora = corpora.filter(**{name: value for name, value in chosen.items() if value})
        # JSONL keeps everything, the judgments on a removed corpus too.
        self.corpora = [
            c
            for c in corpora
            if c.edition or (self.format == "jsonl" and c.editions.exclude(published=None).exists())
        ]
        if not self.corpora:
            known = (
                ", ".join(f"{c} ({c.split})" for c in Corpus.objects.of(self.project)) or "none yet"
            )
            raise UserError(f"“{self.project}” has no such corpus. Its corpora: {known}.")
        revised = self.tags == "revised"
        self.entities = EntityExport(self.corpora, self.format, revised, self.undecided)

    @property
    def file_name(self) -> str:
        stem = (
            self.corpus.removesuffix(f".{self.corpora[0].current.own_format}")
            if self.corpus and self.corpora[0].edition
            else self.project.slug
        )
        split = f".{self.split}" if self.split and self.split not in stem else ""
        ending = self.format.removeprefix("ner-")
        return f"{stem.removesuffix(f'.{ending}')}{split}.{ending}"

    @property
    def counts(self) -> dict[str, int]:
        editions = [corpus.edition for corpus in self.corpora if corpus.edition]
        left_out = self.entities.left_out
        return {
            "sentences": sum(e.sentence_count for e in editions) - left_out["sentences"],
            "words": sum(e.word_count for e in editions) - left_out["words"],
        }

    def pieces(self) -> Iterator[str]:
        if self.format == "jsonl":
            return (line for corpus in self.corpora for line in jsonl.lines(corpus))
        if self.format in OF_ENTITIES:
            return self.entities.pieces()
        layouts = [tuple(layout) for corpus in self.corpora for layout in corpus.current.layouts]
        lacks_misc = layouts and not any("MISC" in layout for layout in layouts)
        if lacks_misc and any(c.current.iob_layouts or self._has_marks(c) for c in self.corpora):
            layouts.append(("MISC",))
        return write(self.format, self._sentences(), layouts)

    def _has_marks(self, corpus: Corpus) -> bool:
        """Whether people's entities are to be written for it."""
        judgments = Judgment.objects.standing().filter(project=self.project, layer=Layer.ENTITIES)
        keys = corpus.current.sentences.values("key")
        return self.tags == "revised" and judgments.filter(sentence_key__in=keys).exists()

    def _revised(self, item: Labelled, *, entities_judged: bool) -> Sentence:
        """A treebank that was paired with an IOB file stays as it came, until people work on it."""
        source, revised = item.sentence.source, self.tags == "revised"
        if not source.iob and item.revision is UNREVISED:
            return source
        sentence, entities = (item.source, item.entities) if revised else (source, source.entities)
        converted = source.iob and (not source.rows or entities_judged)
        if self.format != "ptb" and source.forms and (converted or entities != source.entities):
            return with_entities(sentence, entities)
        return sentence

    def check(self) -> list[Unjoined]:
        """What joining would leave out, without writing the file."""
        for corpus in (corpus for corpus in self.corpora if corpus.edition):
            gold = corpus.current.occurrences.filter(state=State.SETTLED).exclude(label=LITERAL)
            with_mwes = Q(has_mwes=True) | Q(pk__in=gold.values("sentence"))
            for item in labelled(corpus.current.sentences.filter(with_mwes)):
                self._joined(corpus, item, item.sentence.source)
        return self.unjoined

    def _joined(self, corpus: Corpus, item: Labelled, source: Sentence) -> Sentence:
        joined, left = joining.join(source, item.mwes, brackets=self.format == "ptb")
        for (span, _), cause in left:
            key, text = f"{item.sentence.key:x}", str(item.sentence)
            expression = " ".join(item.sentence.forms[position] for position in span)
            self.unjoined.append(Unjoined(corpus.name, key, text, expression, span, cause))
        return joined

    def _page(self, corpus: Corpus, page: list[Any], entities_judged: bool) -> Iterator[Coded]:
        """Most sentences have nothing laid over them, and go from the database straight to the file."""
        between = (page[0].pk, page[-1].pk)
        matched = Occurrence.objects.filter(sentence__pk__range=between)
        wanted = Q(Exists(Judgment.objects.filter(sentence_key=OuterRef("key"))))
        if self.format == "cupt" or self.join:
            wanted |= Q(has_mwes=True) | Q(pk__in=matched.values("sentence"))
        else:  # These formats say nothing of an undecided occurrence.
            wanted |= Q(pk__in=matched.exclude(label=F("imported")).values("sentence"))
        if corpus.current.iob_layouts:
            wanted |= ~Q(iob="")
        touched = corpus.current.sentences.filter(wanted, pk__range=between)
        items = {item.sentence.pk: item for item in labelled(touched)}
        for pk, words, columns, rows, tree in page:
            if item := items.get(pk):
                source = self._revised(item, entities_judged=entities_judged)
                joined = self._joined(corpus, item, source) if self.join else source
                changed = item.codes(self.format)
                # Rows that were made to hold entities lack the MWEs that the tree marks.
                made = changed is None and source.tree and source.rows and not rows
                yield joined, item.sentence.source.codes if made else changed
            else:
                lacks_codes = self.format == "cupt" and MWE_COLUMN not in columns.split()
                codes = [NONE] * (words.count("\t") + 1) if lacks_codes else None
                yield Sentence(rows, tree, tuple(columns.split()) or CONLLU), codes

    def _sentences(self) -> Iterator[Coded]:
        for corpus in self.corpora:
            entities_judged = bool(corpus.current.iob_layouts) and self._has_marks(corpus)
            for page in bulk.pages(corpus.current.sentences.values_list(*RAW, named=True), 2_000):
                yield from self._page(corpus, page, entities_judged)
            check_current(corpus)
