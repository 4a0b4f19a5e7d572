"""Exporting corpora as a file of entities, in their own lines or records where they have any."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from annotation.corpora.editions import IS_JUDGED, check_current
from annotation.corpora.labelled import labelled
from annotation.models import Corpus
from annotation.treebank.entities import Annotation
from annotation.treebank.iob import parse_layout
from annotation.treebank.sentence import Sentence
from annotation.treebank.write_entities import iob_text
from annotation.treebank.write_record import Habits, record_text

SAMPLE = 2_000  # records


@dataclass
class EntityExport:
    corpora: Sequence[Corpus]
    format: str
    revised: bool
    undecided: str
    # These are filled as it is written.
    left_out: Counter[str] = field(default_factory=Counter, init=False)
    undecided_words: int = field(default=0, init=False)

    def pieces(self) -> Iterator[str]:
        # Not a generator: what a record cannot hold is refused before a download has begun.
        return self._pieces([self._writer(corpus) for corpus in self.corpora])

    def _writer(self, corpus: Corpus) -> Callable[[Sentence, Annotation], str]:
        if self.format != "ner-jsonl":
            return partial(iob_text, scheme=self._kept_scheme)
        with_records = corpus.current.sentences.exclude(record="")
        habits = Habits.of(with_records.order_by("pk").values_list("record", flat=True)[:SAMPLE])
        if habits.numbered and self.revised:
            for item in labelled(with_records.filter(IS_JUDGED)):
                record_text(item.sentence.source, item.entities, habits)
        return partial(record_text, habits=habits)

    def _pieces(self, writers: list[Callable[[Sentence, Annotation], str]]) -> Iterator[str]:
        own_lines = self.format != "ner-jsonl" and bool(self._kept_scheme)
        owed = ""  # the blank line that a file lacked at its end, if another follows it
        for corpus, text in zip(self.corpora, writers, strict=True):
            for source, entities in self._sentences(corpus):
                if source.forms or (own_lines and source.iob):
                    piece = owed + text(source, entities)
                    owed = "\n" * (own_lines and source.iob.endswith("\n"))
                    yield piece.removesuffix(owed)

    def _sentences(self, corpus: Corpus) -> Iterator[tuple[Sentence, Annotation]]:
        for item in labelled(corpus.current.sentences.all()):
            source = item.sentence.source
            entities = item.entities if self.revised else source.entities
            self.undecided_words += len(entities.undecided)
            if not entities.undecided or self.undecided == "mark":
                yield source, entities
            elif self.undecided == "outside":
                yield source, Annotation(entities.entities)
            else:
                self.left_out.update(sentences=1, words=len(source.forms))
        check_current(corpus)

    @cached_property
    def _kept_scheme(self) -> str:
        """Empty unless the sentences' own lines make one file: they all have some, arranged alike."""
        layouts = {parse_layout(text) for c in self.corpora for text in c.current.iob_layouts}
        if self.format == "iob2":
            layouts = {layout._replace(scheme="IOB2") for layout in layouts}
        others = (c.current.sentences.filter(iob="").exclude(words="") for c in self.corpora)
        alike = len(layouts) == 1 and not any(sentences.exists() for sentences in others)
        return layouts.pop().scheme if alike else ""
