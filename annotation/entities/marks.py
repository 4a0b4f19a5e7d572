"""Entities as one reader sees them.

An annotator sees the source's and their own, and others' only where one annotator an item is enough.
A curator sees the gold ones, and what is proposed or disputed. Suggestions fill the words that are left.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from annotation import gold
from annotation.corpora.labelled import Labelled
from annotation.editor.editing import Edit, check_words, how_given
from annotation.entities import inventory
from annotation.entities.gold import Decision, decisions
from annotation.entities.suggestions import Suggested, suggested_in
from annotation.judging import Answer
from annotation.models import How, Layer, Sentence, State, positions
from annotation.review.scope import Scope
from annotation.treebank.entities import OUTSIDE, Span, overlap, spelled
from workbench.core.errors import UserError
from workbench.core.models import User

Status = Literal["decided", "rejected", "suggested", "proposed", "disputed"]

STYLES = {"decided": "entity", "rejected": "literal", "disputed": "disputed"}


@dataclass
class Mark:
    start: int
    end: int
    status: Status
    type: str = ""
    own: bool = False  # whether the reader has an answer on it to withdraw
    confidence: float | None = None
    imported: str = ""
    votes: dict[int, str] = field(default_factory=dict)  # only for a curator
    # These are for drawing it.
    text: str = ""
    hue: int = 0
    voters: list[tuple[str, str]] = field(default_factory=list)

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(range(self.start, self.end))

    @property
    def key(self) -> str:
        return f"{self.start}-{self.end}"

    @property
    def kind(self) -> str:
        return STYLES.get(self.status, "open")

    @property
    def style(self) -> str:
        return f"{self.kind} hue-{self.hue}"

    @property
    def caption(self) -> str:
        if self.status == "disputed":
            return " / ".join(sorted(set(self.votes.values())))
        return self.type + "?" * (self.kind == "open")


def marks_in(scope: Scope, items: Sequence[Labelled]) -> Mapping[int, list[Mark]]:
    """By sentence id, in order."""
    suggested = suggested_in(scope.project, [item.sentence for item in items])
    found = {i.sentence.pk: marks_of(scope, i, suggested.get(i.sentence.pk, ())) for i in items}
    if any(found.values()):
        hues = {choice.name: choice.hue for choice in inventory.choices(scope.project)}
        users = User.objects.in_bulk(
            {u for marks in found.values() for m in marks for u in m.votes}
        )
        for item in items:
            for mark in found[item.sentence.pk]:
                mark.text = spelled(" ".join(item.sentence.forms[mark.start : mark.end]))
                mark.hue = hues.get(mark.type, 0)
                mark.voters = sorted((str(users[pk]), vote) for pk, vote in mark.votes.items())
    return found


def marks_of(scope: Scope, item: Labelled, suggested: Suggested = ()) -> list[Mark]:
    marks = list(_judged(scope, item))
    if item.revision.waits_for(scope.user.pk, Layer.ENTITIES):
        marks += [
            Mark(*entity.span, "suggested", entity.category, confidence=confidence)
            for entity, confidence in suggested
            if not any(answers_for(mark, entity.span) for mark in marks)
        ]
    taken = {position for m in marks if m.status != "rejected" for position in m.positions}
    shown = (m for m in marks if m.status != "rejected" or taken.isdisjoint(m.positions))
    return sorted(shown, key=lambda mark: (mark.start, -mark.end))


def answers_for(mark: Mark, span: Span) -> bool:
    """Whether the mark leaves no room for an entity there."""
    return mark.span == span or (mark.status != "rejected" and overlap(mark.span, span))


def own_answer(scope: Scope, item: Labelled, span: Span) -> str:
    given = item.revision.entities.get(span, gold.Answers())
    return given.adjudicated if scope.curates else given.votes.get(scope.user.pk, "")


def _judged(scope: Scope, item: Labelled) -> Iterator[Mark]:
    for span, decision in decisions(item.sentence.source.entities, item.revision).items():
        own = own_answer(scope, item, span)
        imported = "" if decision.imported == OUTSIDE else decision.imported
        needed = item.revision.needed
        if scope.curates:
            status, value = _for_curator(decision)
        else:
            seen = decision.answers.votes.get(scope.user.pk) or decision.value * (needed == 1)
            status, value = "decided", seen or imported
        votes = decision.answers.votes if scope.curates else {}
        if status == "disputed" or value not in ("", OUTSIDE):
            yield Mark(*span, status, value, bool(own), imported=imported, votes=votes)
        elif own or imported or (value and (scope.curates or needed == 1)):
            yield Mark(*span, "rejected", "", bool(own), imported=imported, votes=votes)


def _for_curator(decision: Decision) -> tuple[Status, str]:
    if decision.state == State.DISPUTED:
        return "disputed", ""
    proposed = sorted(set(decision.answers.votes.values()) - {OUTSIDE})
    if proposed and not decision.is_entity and not decision.answers.adjudicated:
        return "proposed", proposed[0]
    return "decided", decision.value


def check_span(sentence: Sentence, start: int, end: int) -> None:
    if end <= start:
        raise UserError("A span's end, which is one past its last word, must be after its start.")
    check_words(sentence, [end - 1])


def target(item: Labelled, span: Span) -> gold.Target:
    return gold.Target(item.sentence.key, positions.to_text(tuple(range(*span))))


def left_standing(edit: Edit) -> list[Answer]:
    """Completing a sentence agrees with the work of others that the reader saw in it.

    Without these answers it would count as a vote for the source.
    """
    scope, item = edit.scope, edit.item
    how = how_given(scope, How.CONFIRMED)
    return [
        Answer(target(item, mark.span), Layer.ENTITIES, mark.type or OUTSIDE, how)
        for mark in _judged(scope, item)
        if mark.status in ("decided", "rejected") and not mark.own and mark.type != mark.imported
    ]
