"""Which entities are gold.

A judgment gives a span of words a type, or `O`: these words are not an entity. A person also answers
on spans that they never saw: `O` where an entity of theirs overlaps, and, once they call the sentence
complete, whatever they left standing. `gold.verdict` decides each span from all those answers.
"""

from collections import Counter
from typing import NamedTuple

from annotation import gold
from annotation.corpora.revisions import Revision
from annotation.models import Layer, State
from annotation.treebank.entities import OUTSIDE, Annotation, Entity, Span, overlap


class Decision(NamedTuple):
    """All that is known of one span."""

    answers: gold.Answers  # the implied ones too
    imported: str  # empty where the source leaves its words undecided
    state: State
    value: str

    @property
    def is_entity(self) -> bool:
        return self.value not in ("", OUTSIDE)


def own_entities(source: Annotation, revision: Revision, user: int) -> list[Entity]:
    """One person's entities: those they marked, and those of the source that they let stand."""
    votes = {span: a.votes[user] for span, a in revision.entities.items() if user in a.votes}
    marked = [Entity(*span, value) for span, value in votes.items() if value != OUTSIDE]
    kept = (e for e in source.entities if e.span not in votes)
    return sorted(marked + [e for e in kept if not any(overlap(e.span, m.span) for m in marked)])


def decisions(source: Annotation, revision: Revision) -> dict[Span, Decision]:
    """For each span that the source or a person has marked, in order."""
    found, own = {}, {entity.span: entity.category for entity in source.entities}
    for span in sorted(own.keys() | revision.entities.keys()):
        imported = own.get(span) or ("" if source.undecided.issuperset(range(*span)) else OUTSIDE)
        answers = _with_implied(revision, span, imported)
        verdict = gold.verdict(answers, needed=revision.needed, imported=imported)
        found[span] = Decision(answers, imported, *verdict)
    # Undoing an early action can bring back an entity that a later one overlaps.
    entities = [span for span, decision in found.items() if decision.is_entity]
    uses = Counter(position for span in entities for position in range(*span))
    for span in entities:
        if any(uses[position] > 1 for position in range(*span)):
            found[span] = found[span]._replace(state=State.DISPUTED, value="")
    return found


def _with_implied(revision: Revision, span: Span, imported: str) -> gold.Answers:
    implied = gold.Answers(dict.fromkeys(revision.finishers(Layer.ENTITIES), imported or OUTSIDE))
    for other, answers in revision.entities.items():
        if other != span and overlap(other, span):
            implied.votes |= {user: OUTSIDE for user, v in answers.votes.items() if v != OUTSIDE}
            if answers.adjudicated not in ("", OUTSIDE):
                implied.adjudicated = OUTSIDE
    given = revision.entities.get(span, gold.Answers())
    return gold.Answers(implied.votes | given.votes, given.adjudicated or implied.adjudicated)


def rejected(source: Annotation, revision: Revision) -> list[Span]:
    """The spans that people have settled as no entity, though their words may be undecided."""
    return [span for span, d in decisions(source, revision).items() if d.value == OUTSIDE]


def annotation(source: Annotation, revision: Revision) -> Annotation:
    """A sentence's gold entities, and the words that are still undecided."""
    undecided = set() if revision.is_complete(Layer.ENTITIES) else set(source.undecided)
    if not revision.entities:
        return Annotation(source.entities, frozenset(undecided))
    decided = decisions(source, revision)
    entities = [Entity(*span, d.value) for span, d in decided.items() if d.is_entity]
    for span, decision in decided.items():
        if not decision.value:
            undecided.update(range(*span))
    return Annotation(entities, frozenset(undecided).difference(*(e.positions for e in entities)))
