"""MWEs in the editor: which of them a reader sees, marking one, and what is left unmarked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from annotation import gold
from annotation.corpora.citing import headword_for, is_open
from annotation.corpora.labelled import Labelled
from annotation.corpora.occurrences import new_occurrence
from annotation.editor import candidates
from annotation.editor.editing import Edit
from annotation.judging import Answer
from annotation.models import Action, How, Layer, Occurrence, State
from annotation.review import labelling, visibility
from annotation.review.choices import Choice, choices_for
from annotation.review.scope import Scope
from annotation.treebank.matching import Matcher
from annotation.treebank.mwes import Positions, is_contiguous
from lexicon.models import Entry
from workbench.core.errors import UserError
from workbench.core.schemes import LITERAL, UNSURE


@dataclass
class Mark:
    """An occurrence, as one reader sees it."""

    key: str
    positions: Positions
    entry: Entry
    status: visibility.Status
    value: str
    choices: list[Choice]
    votes: list[str]  # the answers in dispute

    @property
    def style(self) -> str:
        if self.status != "decided":
            return self.status
        return LITERAL if self.value == LITERAL else "mwe"

    @property
    def caption(self) -> str:
        return " / ".join(self.votes) or self.value or {"open": "?"}.get(self.status, "")


def marks_in(scope: Scope, items: Sequence[Labelled]) -> Mapping[int, list[Mark]]:
    """By sentence id, in order of their first words."""
    entries = Entry.objects.in_bulk({o.entry_id for item in items for o in item.occurrences})
    choices = choices_for(scope.project, entries)
    answers = gold.answers_on(item.sentence.key for item in items)
    by_hand = candidates.marked_by_hand([item.sentence.key for item in items])
    marks: dict[int, list[Mark]] = {item.sentence.pk: [] for item in items}
    for item in items:
        for o in sorted(item.occurrences, key=lambda o: (o.span[0], -len(o.span), o.entry_id)):
            given, entry = answers.get(gold.target_of(o), gold.Answers()), entries[o.entry_id]
            status, value = visibility.shown(scope, o, given)
            votes = sorted(given.votes.values()) if status == "disputed" else []
            unseen = status in ("open", "closed") and (given.votes or given.adjudicated)
            # That unmatched words are an occurrence at all tells that somebody marked them.
            telling = (
                unseen and gold.target_of(o) in by_hand and not _is_spelled(item, o.span, entry)
            )
            if o.state != State.COVERED and not telling:
                mark = Mark(o.key, o.span, entry, status, value, choices[entry.pk], votes)
                marks[item.sentence.pk].append(mark)
    return marks


def _is_spelled(item: Labelled, span: Positions, entry: Entry) -> bool:
    matcher = Matcher((form, 0) for form in [entry.headword, *entry.variants.splitlines()])
    found = matcher.find(item.sentence.forms, item.sentence.source.contractions)
    return is_contiguous(span) and (span[0], span[-1] + 1, 0) in found


def mark(edit: Edit, *, positions: Sequence[int], headword: str = "", category: str = "") -> Action:
    """Label these words as an MWE. Its entry and its occurrence are made if need be."""
    edit.check_words(positions)
    project, span = edit.scope.project, tuple(sorted(set(positions)))
    here = [o for o in edit.item.occurrences if o.span == span]
    shown = {mark.key for mark in marks_in(edit.scope, [edit.item])[edit.sentence.pk]}
    # Two people who mark the same words unawares answer one item, whatever each would call it.
    if hidden := next((o for o in here if o.key not in shown and o.state != State.COVERED), None):
        headword = hidden.entry.headword
    headword = headword or (
        here[0].entry.headword if here else headword_for(project, edit.sentence, span, category)
    )
    entry, value = candidates.entry_for(project, headword=headword, category=category)
    if same := next((o for o in here if o.entry_id == entry.pk), None):
        return label(edit, occurrence=same.key, value=value)
    new = new_occurrence(edit.sentence, entry.pk, span, is_open=is_open(project, entry))
    [candidate] = candidates.add(project, entry, [new])
    answers = [candidate._replace(layer=Layer.MWE, value=value), candidate]
    return edit.record(answers, f"Marked “{entry}” as {value}", span[0])


def label(edit: Edit, *, occurrence: str, value: str) -> Action:
    found = next((o for o in edit.item.occurrences if o.key == occurrence), None)
    if found is None:
        raise UserError("This occurrence is no longer in the sentence: its entry has changed.")
    # Unlike the review screen, the editor never shows a waiting line's answers, even unsure ones.
    scope = replace(edit.scope, show="todo") if found.state == State.WAITING else edit.scope
    labels = [labelling.Label(occurrence, value)]
    place = edit.place(found.span[0])
    return labelling.label(scope, labels, how=How.ALONE, token=edit.token, place=place)


def unmarked(edit: Edit) -> list[Answer]:
    """To call a sentence complete is to call literal what still waits for one's answer."""
    answers, user = gold.answers_on([edit.sentence.key]), edit.scope.user.pk

    def own(occurrence: Occurrence) -> str:
        return answers.get(gold.target_of(occurrence), gold.Answers()).votes.get(user, "")

    occurrences = edit.item.occurrences
    marked = [o for o in occurrences if own(o) not in ("", LITERAL)]
    if unsure := next((o for o in occurrences if own(o) == UNSURE and o.unsure), None):
        raise UserError(f"You are still unsure of “{unsure.entry}” in this sentence.")
    return [
        Answer(gold.target_of(o), Layer.MWE, LITERAL, How.GROUP)
        for o in occurrences
        if o.state in (State.OPEN, State.WAITING)
        and not own(o)
        and not any(map(o.lies_inside, marked))
    ]
