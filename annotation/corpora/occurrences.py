"""Finding the lexicon's entries in an edition, and keeping up with the lexicon's changes."""

import json
from collections import defaultdict
from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet

from annotation import gold
from annotation.corpora import source_gold
from annotation.corpora.preparing import may_match
from annotation.corpora.source_gold import SourceGold
from annotation.models import Edition, Judgment, Layer, Occurrence, Sentence, positions
from annotation.settling import NEEDED, Ledger
from annotation.treebank import sentence as treebank
from annotation.treebank.context import context_of, neighbour
from annotation.treebank.flexible import FlexibleMatcher
from annotation.treebank.mwes import Positions
from annotation.treebank.patterns import pattern_of, tag_sequence
from lexicon.models import Entry
from lexicon.services.local import categories_of
from lexicon.sources.flexibility import OPEN
from lexicon.sources.keys import match_key
from workbench.core import bulk
from workbench.core.inputs import Progress
from workbench.core.models import Project
from workbench.core.schemes import LITERAL

# Up to this many spellings, the database picks out the sentences to look at.
FEW = 40

Place = tuple[int, Positions]  # an entry's id, and the words


def new_occurrence(
    sentence: Sentence, entry_id: int, span: Positions, *, is_open: bool = False
) -> Occurrence:
    source = sentence.source
    pattern = pattern_of(source, span, is_open=is_open)
    return Occurrence(
        edition_id=sentence.edition_id,
        sentence_id=sentence.pk,
        sentence_key=sentence.key,
        entry_id=entry_id,
        positions=positions.to_text(span),
        embeddable=is_open,
        pattern=pattern.shape[:500],
        parent=pattern.parent,
        tags=tag_sequence(source, span),
        left=neighbour(source.forms, span[0] - 1).lower(),
        right=neighbour(source.forms, span[-1] + 1).lower(),
        context=json.dumps(context_of(source, span), ensure_ascii=False),
    )


@dataclass
class Matching:
    """One pass over an edition, for all of the lexicon or for the entries in `changed`."""

    project: Project
    edition: Edition
    spellings: list[tuple[str, int, str]]  # each with its entry and flexibility
    source: SourceGold = field(default_factory=lambda: SourceGold({}, []))
    changed: Collection[int] | None = None
    added: int = 0
    _last: int = 0
    _categories: dict[int, list[str]] = field(default_factory=dict)

    def run(self, progress: Progress, matching: Container[int] | None = None) -> None:
        """Match the sentences that no earlier call has. `matching` has the keys of those that may."""
        rest = self._to_read.filter(pk__gt=self._last)
        total, done = rest.count(), 0
        text = ("words", "folded") if matching is None else ()
        lemmas = ("rows", "columns") if text and self.matcher.inflects else ()
        rows = rest.values_list("pk", "key", *text, *lemmas, named=True)
        for page in bulk.pages(rows, 4 * bulk.BATCH):
            for ids in bulk.batches(self._busy(page, matching)):
                sentences = list(Sentence.objects.filter(pk__in=ids).order_by("pk"))
                found = {s.pk: self._find(s) for s in sentences}
                self._load_categories({entry for places in found.values() for entry, _ in places})
                self._save(sentences, found)
            self._last = page[-1].pk
            progress(done := done + len(page), total)

    def _busy(self, page: list[Any], matching: Container[int] | None) -> list[int]:
        """The sentences that have or may get an occurrence. Most have none, and are not loaded."""
        if matching is None:
            matching = {r.key for r in page if may_match(self.matcher, _unparsed(r), r.folded)}
        between = (page[0].pk, page[-1].pk)
        stored = Occurrence.objects.filter(sentence__id__range=between).values_list("sentence_key")
        keys = Sentence.objects.filter(pk__range=between).values("key")
        judged = Judgment.objects.filter(sentence_key__in=keys).values_list("sentence_key")
        known = {key for (key,) in stored.union(judged)}
        marked = self.source.mwes
        return [r.pk for r in page if r.key in matching or r.key in known or r.pk in marked]

    @cached_property
    def matcher(self) -> FlexibleMatcher[int]:
        return FlexibleMatcher(self.spellings, self.edition.corpus.language)

    @cached_property
    def _open(self) -> set[int]:
        return {entry for _, entry, flexibility in self.spellings if flexibility == OPEN}

    @cached_property
    def _withdrawn(self) -> dict[int, int | None]:
        """Rejected entries (None), and merged ones with the entry that each became."""
        entries = Entry.objects.filter(lexicon=self.project.lexicon_id)
        gone = entries.filter(Q(status=Entry.Status.REJECTED) | Q(merged_into__isnull=False))
        return dict(gone.values_list("pk", "merged_into"))

    @cached_property
    def _to_read(self) -> QuerySet[Sentence]:
        sentences = Sentence.objects.filter(edition=self.edition)
        if self.changed is None or max(len(self.changed), len(self.spellings)) > FEW:
            return sentences
        if not self.matcher.is_exact:
            return sentences
        keys = [match_key(spelling) for spelling, *_ in self.spellings]
        ids = set(sentences.containing(keys).values_list("pk", flat=True)) if keys else set()
        ids.update(
            self.edition.occurrences.filter(entry__in=self.changed).values_list(
                "sentence", flat=True
            )
        )
        aliases = Entry.objects.filter(merged_into__in=self.changed).values_list("pk", flat=True)
        judged = Judgment.objects.filter(entry__in=[*self.changed, *aliases]).values("sentence_key")
        ids.update(sentences.filter(key__in=judged).values_list("pk", flat=True))
        return sentences if len(ids) > 20_000 else Sentence.objects.filter(pk__in=ids)

    def _find(self, sentence: Sentence) -> dict[Place, Occurrence]:
        matches = self.matcher.find(sentence.source, contracted="\n" in sentence.folded)
        places = [(entry, span) for span, entry in matches]
        places += self.source.mwes.get(sentence.pk, ())
        return {place: self._new(sentence, place) for place in dict.fromkeys(places)}

    def _new(self, sentence: Sentence, place: Place) -> Occurrence:
        return new_occurrence(sentence, *place, is_open=place[0] in self._open)

    def _load_categories(self, entry_ids: set[int]) -> None:
        if self.edition.covers is None:
            return
        missing = entry_ids - self._categories.keys()
        stored = categories_of(self.project, missing)
        self._categories |= {entry: stored.get(entry, []) for entry in missing}

    def _save(self, page: list[Sentence], found: dict[int, dict[Place, Occurrence]]) -> None:
        with bulk.short_transaction():
            self.project.lock()
            ledger = Ledger(
                self.project, Occurrence.objects.filter(sentence__in=list(found)).only(*NEEDED)
            )
            on_page = Judgment.objects.filter(sentence_key__in=[sentence.key for sentence in page])
            keys = set(on_page.values_list("sentence_key", flat=True))
            answers = gold.answers_on(keys)
            stored, judged = defaultdict(list), defaultdict(list)
            for occurrence in ledger.stored:
                stored[occurrence.sentence_id].append(occurrence)
            pointed_out = gold.answers_on(keys, Layer.CANDIDATES)
            for target in answers | pointed_out:
                if target.entry and target.entry not in self._withdrawn:
                    judged[target.sentence_key].append(
                        (target.entry, positions.from_text(target.positions))
                    )
            wanted = [
                o for s in page for o in self._merge(s, found[s.pk], stored[s.pk], judged[s.key])
            ]
            self.added += sum(not occurrence.pk for occurrence in wanted)
            ledger.save(wanted, answers)

    def _merge(
        self,
        sentence: Sentence,
        found: dict[Place, Occurrence],
        stored: list[Occurrence],
        judged: list[Place],
    ) -> Iterator[Occurrence]:
        """A sentence has what matches, what its file marks, and what someone has judged."""
        known = {(o.entry_id, o.span): o for o in stored}
        marked = dict(self.source.mwes.get(sentence.pk, {}))
        for (entry, span), occurrence in known.items():
            if self.changed is not None and occurrence.imported not in ("", LITERAL):
                marked[self._holder(sentence, entry, span), span] = occurrence.imported
        kept = [p for p in known if self.changed is not None and p[0] not in self.changed]
        for place in dict.fromkeys([*found, *marked, *judged, *kept]):
            occurrence = known.get(place) or found.get(place) or self._new(sentence, place)
            is_current = self.changed is None or place[0] in self.changed
            if is_current and occurrence.embeddable != (place[0] in self._open):
                # Its pattern follows its entry's flexibility.
                imported, occurrence = occurrence.imported, self._new(sentence, place)
                occurrence.imported = imported
            if place in marked:
                occurrence.imported = marked[place]
            elif place in found:
                occurrence.imported = LITERAL if self._is_literal(sentence, place) else ""
            yield occurrence

    def _holder(self, sentence: Sentence, entry: int, span: Positions) -> int:
        """The entry that a file's MWE belongs to now, after a merge or the reverting of one."""
        if entry not in (self.changed or ()):
            return entry
        entry = self._withdrawn.get(entry) or entry
        spelled = self.matcher.lookup(sentence.source, span)
        return entry if entry in spelled else min(spelled, default=entry)

    def _is_literal(self, sentence: Sentence, place: Place) -> bool:
        categories = self._categories.get(place[0], [])
        is_open, covers = place[0] in self._open, self.edition.covers
        is_unmarked = source_gold.leaves_literal(sentence, place[1], embeddable=is_open)
        return is_unmarked and source_gold.is_covered(self.project, categories, covers)


def _unparsed(row: Any) -> treebank.Sentence:
    """A sentence with its words, and its columns if the row has them. A model is slower to make."""
    columns = tuple(getattr(row, "columns", "").split()) or treebank.CONLLU
    sentence = treebank.Sentence(getattr(row, "rows", ""), columns=columns)
    sentence.forms = row.words.split("\t") if row.words else []
    return sentence
