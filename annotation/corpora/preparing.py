"""Turning source files into the rows of an edition. No Django, so another process can do it."""

import re
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from annotation.treebank.entities import decode
from annotation.treebank.faults import refuse
from annotation.treebank.flexible import FlexibleMatcher
from annotation.treebank.read import read
from annotation.treebank.sentence import CONLLU, EMPTY, Sentence
from workbench.core.inputs import InputFile

COLUMNS = (
    "edition_id",
    "key",
    "held_out",
    "has_mwes",
    "words",
    "folded",
    "columns",
    "rows",
    "tree",
    "iob",
    "record",
    "layout",
)
PAGE_SENTENCES = 1_000
LISTED_IDS = 10
SENT_ID = re.compile(r"^#\s*sent_id\s*=\s*(.+)", re.MULTILINE)
# With fewer documents than this, a tenth of them is too uneven a sample.
MANY_DOCUMENTS = 50

Source = tuple[InputFile, InputFile | None]  # a file, and its trees


@dataclass
class Facts:
    """What the sentences so far amount to. These are fields of an edition."""

    sentence_count: int = 0
    word_count: int = 0
    has_trees: bool = False
    has_upos: bool = False
    layouts: list[list[str]] = field(default_factory=list)
    iob_layouts: list[str] = field(default_factory=list)
    entity_counts: Counter[str] = field(default_factory=Counter)


@dataclass
class Page:
    facts: Facts
    rows: list[tuple[Any, ...]] = field(default_factory=list)
    bytes_read: int = 0
    annotated: bool = False  # whether any of its sentences says which words are MWEs
    matching: set[int] = field(default_factory=set)  # the keys of those in which an entry occurs
    skipped: list[Exception] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    held_out: list[int] = field(default_factory=list)  # keys, on the last page


def digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> 1


def may_match(
    matcher: FlexibleMatcher[int], sentence: Sentence, folded: str, keys: list[str] | None = None
) -> bool:
    """Errs only towards yes, for a sentence with contractions."""
    return "\n" in folded or matcher.may_match(sentence, keys or matcher.keys.of(sentence.forms))


class Preparer:
    def __init__(
        self, *, edition_id: int, corpus_id: int, matcher: FlexibleMatcher[int], skip_invalid: bool
    ) -> None:
        self._edition_id, self._corpus_id, self._skip_invalid = edition_id, corpus_id, skip_invalid
        self._page = Page(Facts())
        self._matcher = matcher
        self._ranks: Counter[int] = Counter()
        self._documents: list[list[tuple[int, int]]] = []  # each sentence's key and content hash

    def pages(self, sources: Sequence[Source]) -> Generator[Page, None, None]:
        before = 0
        for file, trees in sources:
            yield from self._read(file, trees, before)
            before += file.path.stat().st_size
        self._page.held_out = self._held_out()
        yield self._page

    def _read(self, file: InputFile, trees: InputFile | None, before: int) -> Iterator[Page]:
        size, ids, repeats = file.path.stat().st_size, set(), 0

        def progress(done: int, whole: int) -> None:
            self._page.bytes_read = before + size * done // max(whole, 1)

        self._documents.append([])
        on_invalid = self._skip if self._skip_invalid else refuse
        for sentence in read(
            file, trees=trees, on_invalid=on_invalid, progress=progress, note=self._note
        ):
            self._add(sentence)
            if named := SENT_ID.search(sentence.rows or sentence.iob):
                if named[1] in ids and (repeats := repeats + 1) <= LISTED_IDS:
                    cause = f"duplicate sent_id “{named[1]}”. Both are kept."
                    self._page.notes.append(str(file.error(cause, sentence.line)))
                ids.add(named[1])
            if len(self._page.rows) >= PAGE_SENTENCES:
                yield self._page
                self._page = Page(self._page.facts, bytes_read=self._page.bytes_read)
        if repeats > LISTED_IDS:
            self._page.notes.append(f"{file.name} has {repeats - LISTED_IDS:,} more duplicate ids.")

    def _note(self, text: str) -> None:
        self._page.notes.append(text)

    def _skip(self, error: Exception) -> None:
        self._page.skipped.append(error)

    def _add(self, sentence: Sentence) -> None:
        words = "\t".join(sentence.forms)
        content = digest(words)
        rank = self._ranks[content] = self._ranks.get(content, 0) + 1
        key = digest(f"{self._corpus_id} {content} {rank}")
        if sentence.opens_document and self._documents[-1]:
            self._documents.append([])
        self._documents[-1].append((key, content))
        self._count(sentence)
        has_mwes = sentence.may_mark_mwes and bool(sentence.mwes)
        self._page.annotated |= has_mwes or sentence.has_mwe_column
        columns = "" if sentence.columns == CONLLU else " ".join(sentence.columns)
        keys = self._matcher.keys.of(sentence.forms)
        folded = self._fold(sentence, keys.copy())
        if may_match(self._matcher, sentence, folded, keys):
            self._page.matching.add(key)
        text = (sentence.rows, sentence.tree, sentence.iob, sentence.record, sentence.layout)
        row = (self._edition_id, key, False, has_mwes, words, folded, columns, *text)
        self._page.rows.append(row)

    def _count(self, sentence: Sentence) -> None:
        facts = self._page.facts
        facts.sentence_count += bool(sentence.tree or sentence.forms)
        facts.word_count += len(sentence.forms)
        facts.has_trees |= bool(sentence.tree)
        if sentence.may_mark_entities:
            for entity in decode(sentence.entity_tags):
                facts.entity_counts[entity.category] += 1
        if sentence.iob and sentence.layout not in facts.iob_layouts:
            facts.iob_layouts.append(sentence.layout)
        if sentence.rows:
            facts.has_upos = facts.has_upos or bool(set(sentence.column("UPOS")) - {EMPTY})
            if list(sentence.columns) not in facts.layouts:
                facts.layouts.append(list(sentence.columns))

    def _fold(self, sentence: Sentence, keys: list[str]) -> str:
        plain = f" {' '.join(keys)} "
        if not (contractions := sentence.contractions):
            return plain
        for start, (end, form) in sorted(contractions.items(), reverse=True):
            keys[start:end] = [self._matcher.keys[form]]
        written = f" {' '.join(keys)} "
        return plain if written == plain else f"{plain}\n{written}"

    def _held_out(self) -> list[int]:
        """A tenth of the documents, or of the sentences, chosen by their words alone."""
        if len(self._documents) < MANY_DOCUMENTS:
            return [key for d in self._documents for key, content in d if content % 10 == 0]
        chosen = (d for d in self._documents if digest(str([c for _, c in d])) % 10 == 0)
        return [key for document in chosen for key, _ in document]
