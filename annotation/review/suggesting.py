"""The label to suggest on each line.

The weights are those that the last job stored. The labels that the viewer has given since then, the
screen just confirmed among them, are learnt here.
"""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from django.db.models import QuerySet

from annotation import gold
from annotation.learning.cases import case_of, rows_of
from annotation.learning.classifier import Classifier, Guess
from annotation.learning.features import Case
from annotation.learning.models import Learner, Lesson, owner
from annotation.models import Action, Judgment, Layer, Occurrence, Suggestion
from annotation.review.scope import Scope
from workbench.core.compiled import Slot, compiled
from workbench.core.jobs.queueing import enqueue
from workbench.core.models import Project, User

Choices = Mapping[int, Sequence[str]]  # each entry's labels, with `literal` last

FRESH_LABELS = 30

# Classifiers never change their general weights, so requests can share them.
_parsed = lru_cache(maxsize=32)(json.loads)


def request_learning(project: Project, user: User | None) -> None:
    if project.show_suggestions:
        title = "Learn from the latest labels"
        enqueue("learn", title=title, project=project, user=owner(project, user))


def guesses(scope: Scope, lines: Sequence[Occurrence], choices: Choices) -> dict[int, Guess]:
    """By id, for lines from `for_cases` that wait for the viewer's label."""
    if not lines:
        return {}
    classifier, last_action = _stored(scope, lines)
    classifier.catch_up(_fresh_cases(scope, last_action, choices))
    return {o.pk: classifier.guess(case_of(o, choices[o.entry_id][:-1])) for o in lines}


def _stored(scope: Scope, lines: Sequence[Occurrence]) -> tuple[Classifier, int]:
    """The viewer's classifier for these lines' entries, and the last action that it has seen."""
    for pk, general, last_action in _learners(scope, scope.project.annotators_per_item):
        lessons = partial(_lessons, learner=pk, entries={line.entry_id for line in lines})
        # An undo can reopen a line that was learnt as gold, while someone's label on it stands.
        answered = {line.pk for line in lines if line.voters}
        learnt = dict(lessons("occurrences")) if answered else {}
        if all(map(answered.isdisjoint, learnt.values())):
            return Classifier(_parsed(general), dict(lessons("weights"))), last_action
        request_learning(scope.project, scope.user)
    return Classifier(), 0


@compiled
def _learners(scope: Scope, annotators: int) -> QuerySet[Any, Any]:
    """`annotators` decides whose learner serves."""
    serving = Learner.objects.serving(scope.project, scope.user)
    return serving.values_list("pk", "weights", "last_action")


@compiled
def _lessons(column: str, *, learner: Slot, entries: Slot) -> QuerySet[Any, Any]:
    return Lesson.objects.filter(learner=learner, entry__in=entries).values_list("entry", column)


def _fresh_cases(scope: Scope, last_action: int, choices: Choices) -> list[Case]:
    """The viewer's latest labels of these entries, since that action."""
    rows = _latest_labels(scope, after=last_action)
    labels = {gold.Target(*row[:3]): row[3] for row in reversed(rows) if row[2] in choices}
    if not labels:
        return []
    lines = _rows_in(sentences={target.sentence_key for target in labels})
    return [
        case_of(row, choices[row.entry_id][:-1], label)
        for row in sorted(lines)
        if (label := labels.get(gold.target_of(row))) and label in choices[row.entry_id]
    ]


@compiled
def _latest_labels(scope: Scope, *, after: Slot) -> QuerySet[Any, Any]:
    own = Action.objects.filter(project=scope.project, user=scope.user, pk__gt=after)
    latest = own.filter(undone=False).order_by("-pk").values("pk")[:FRESH_LABELS]
    judgments = Judgment.objects.filter(action__in=latest, layer=Layer.MWE).order_by("-pk")
    return judgments.values_list("sentence_key", "positions", "entry", "value")[:FRESH_LABELS]


@compiled
def _rows_in(*, sentences: Slot) -> QuerySet[Any, Any]:
    return rows_of(Occurrence.objects.filter(sentence_key__in=sentences))


def tagger_guesses(lines: Sequence[Occurrence], choices: Choices) -> dict[int, Guess]:
    """For lines that have their label. The classifier has learnt those, and would only repeat them."""
    if not lines:
        return {}
    entries = {line.pk: line.entry_id for line in lines}
    rows = Suggestion.objects.filter(occurrence__in=entries)
    return {
        pk: Guess(label, confidence)
        for pk, label, confidence in rows.values_list("occurrence", "label", "confidence")
        if label in choices[entries[pk]]
    }
