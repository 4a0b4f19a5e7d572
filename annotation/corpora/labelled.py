"""Sentences with their occurrences and revised tags, as export and training read them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet
from django.utils.functional import cached_property

from annotation.corpora.revisions import UNREVISED, Revision, revisions_of
from annotation.entities import gold as entity_gold
from annotation.models import Layer, Occurrence, Sentence, State
from annotation.models.occurrences import UNDECIDED
from annotation.settling import NEEDED
from annotation.treebank import sentence as treebank
from annotation.treebank.entities import Annotation
from annotation.treebank.mwes import UNKNOWN, Mwe, Positions, encode
from workbench.core import bulk


@dataclass
class Labelled:
    sentence: Sentence
    occurrences: list[Occurrence]
    revision: Revision = field(default_factory=Revision)

    @cached_property
    def source(self) -> treebank.Sentence:
        """With the revised tags. `sentence.source` has the original ones."""
        return self.revision.applied_to(self.sentence.source)

    @cached_property
    def entities(self) -> Annotation:
        """The gold entities, and the words that are still undecided."""
        return entity_gold.annotation(self.sentence.source.entities, self.revision)

    @property
    def complete(self) -> bool:
        """Whether enough people have said that it has no MWEs but those they marked."""
        return self.revision.is_complete(Layer.MWE)

    @property
    def mwes(self) -> list[Mwe]:
        """The file's MWEs that nobody has changed, and those that people have settled."""
        changed = self._changed
        corrected = {o.span for o in changed if o.imported}
        original = self.sentence.source.mwes if self.sentence.has_mwes else []
        kept = [mwe for mwe in original if mwe.positions not in corrected]
        added = {Mwe(o.span, o.label) for o in changed if o.is_mwe}
        return kept + sorted(added.difference(kept))

    @property
    def literals(self) -> list[Positions]:
        """Spans settled as no MWE. One that another entry of the same spelling leaves open is not."""
        doubtful = {o.span for o in self.occurrences if o.is_mwe} | self._undecided
        return sorted({o.span for o in self.occurrences if o.state != State.COVERED} - doubtful)

    @property
    def _undecided(self) -> set[Positions]:
        """In a complete sentence, what the lexicon has matched since is not among them."""
        undecided = [o for o in self.occurrences if o.state in UNDECIDED]
        if not (undecided and self.complete):
            return {o.span for o in undecided}
        answered = [o for o in undecided if o.state != State.OPEN]
        return {o.span for o in undecided if any(map(o.lies_inside, answered))}

    @property
    def _changed(self) -> list[Occurrence]:
        return [o for o in self.occurrences if o.label != o.imported]

    def codes(self, format: str) -> list[str] | None:
        """Each word's MWE code, or None if the source's own are still right."""
        source, complete = self.sentence.source, self.complete
        is_cupt = source.has_mwe_column
        if not self._changed and (format != "cupt" or (is_cupt and not complete)):
            return None
        unknown = {p for span in self._undecided for p in span}
        if is_cupt and not complete:
            decided = {p for o in self.occurrences if o.state == State.SETTLED for p in o.span}
            unknown |= {p for p, code in enumerate(source.codes) if code == UNKNOWN} - decided
        return encode(len(self.sentence.forms), self.mwes, unknown)


def labelled(sentences: QuerySet[Sentence]) -> Iterator[Labelled]:
    for page in bulk.pages(sentences, size=2_000):
        found, ids = defaultdict(list), [sentence.pk for sentence in page]
        ends = (ids[0], ids[-1])
        # A range is the cheaper to ask for, but a few sentences can have a whole corpus between them.
        dense = ids[-1] - ids[0] < 2 * len(ids)
        within = Q(sentence__pk__range=ends) if dense else Q(sentence__in=ids)
        for occurrence in Occurrence.objects.filter(within).only(*NEEDED):
            found[occurrence.sentence_id].append(occurrence)
        revisions = revisions_of(
            sentences.filter(pk__range=ends).values("key") if dense else [s.key for s in page]
        )
        yield from (Labelled(s, found[s.pk], revisions.get(s.key, UNREVISED)) for s in page)
