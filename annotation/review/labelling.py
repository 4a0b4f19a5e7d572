"""Giving occurrences their labels."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from annotation import gold, judging
from annotation.learning.grouping import Cluster
from annotation.models import Action, How, Layer, Occurrence, State
from annotation.models.occurrences import OccurrenceQuerySet
from annotation.review import visibility
from annotation.review.choices import choices_for
from annotation.review.scope import Scope
from lexicon.models import Entry
from lexicon.services.local import add_categories
from workbench.core.bulk import batches
from workbench.core.compiled import Slot, compiled
from workbench.core.errors import UserError
from workbench.core.models import Project
from workbench.core.schemes import UNSURE

KEY = re.compile(r"([0-7]?[0-9a-f]{1,15})-([0-9]{1,18})-([0-9.]+)")


class Label(NamedTuple):
    occurrence: str  # its key
    value: str  # one of its entry's categories, `literal`, `unsure`, or nothing to withdraw
    suggestion: str = ""
    comment: str = ""


@transaction.atomic
def label(
    scope: Scope, labels: Sequence[Label], *, how: How, token: UUID | None = None, place: str = ""
) -> Action:
    """Record the labels as one action: all of them, or none."""
    if repeat := judging.already_done(scope.project, scope.user, token):
        return repeat
    occurrences = _find(scope, [item.occurrence for item in labels])
    _admit(
        scope.project,
        [(o.entry_id, item.value) for item, o in zip(labels, occurrences, strict=True)],
    )
    given = gold.answers_on(o.sentence_key for o in occurrences) if scope.adjudicates else {}
    answers = []
    for item, occurrence in zip(labels, occurrences, strict=True):
        target = gold.target_of(occurrence)
        # Only an open line has a suggestion to confirm. Others have decided it since it was drawn.
        outdated = how == How.CONFIRMED and occurrence.state != State.WAITING
        final = not outdated and _overrules(
            scope, occurrence, given.get(target, gold.Answers()), item.value
        )
        answers.append(
            judging.Answer(
                target,
                Layer.MWE,
                item.value,
                How.ADJUDICATION if final else how,
                item.suggestion,
                item.comment,
            )
        )
    summary = _summarise(labels, occurrences)
    return judging.record(
        scope.project, scope.user, answers, summary=summary, token=token, place=place
    )


@transaction.atomic
def label_group(
    scope: Scope,
    like: Label,
    *,
    count: int,
    rule: str = "",
    token: UUID | None = None,
    place: str = "",
) -> Action:
    """Label a line's whole group, beyond the screen, if it has the `count` that the user was told."""
    if repeat := judging.already_done(scope.project, scope.user, token):
        return repeat
    members = list(group_of(scope, like.occurrence, rule))
    if len(members) != count:
        raise UserError(
            f"The group now has {len(members):,} lines, not {count:,}. Nothing was labelled."
        )
    return label(
        scope, [Label(o.key, like.value) for o in members], how=How.GROUP, token=token, place=place
    )


def group_of(scope: Scope, key: str, rule: str = "") -> OccurrenceQuerySet:
    """The lines in the scope that share a line's entry and group. `rule` is the displayed group's."""
    [line] = _find(scope, [key])
    lines = scope.wanted().filter(entry=line.entry_id)
    if rule:
        return lines.filter(Cluster.from_rule(rule, line.entry_id, scope).condition)
    return lines.filter(**{scope.column: getattr(line, scope.column)})


def _admit(project: Project, wanted: list[tuple[int, str]]) -> None:
    """Check each entry's label. One of the scheme's that it lacks becomes its reading."""
    choices, new = choices_for(project, {entry for entry, _ in wanted}), []
    for entry, value in dict.fromkeys(wanted):
        offered = {choice.label: choice for choice in choices[entry]}
        if value not in (*offered, UNSURE, ""):
            name = Entry.objects.get(pk=entry)
            raise UserError(f"“{value}” is not a label of “{name}”. It takes {', '.join(offered)}.")
        if value in offered and offered[value].is_preset:
            new.append((entry, value))
    if new:
        add_categories(project, new)


def _overrules(scope: Scope, occurrence: Occurrence, answers: gold.Answers, value: str) -> bool:
    """Whether a curator's label is set against someone else's, rather than being a first answer."""
    # Nobody overrules answers that they cannot see.
    if value == UNSURE or not visibility.sees_others(scope, occurrence):
        return False
    if not value:
        return bool(answers.adjudicated)
    return bool(
        answers.adjudicated or occurrence.imported or answers.votes.keys() - {scope.user.pk}
    )


def _find(scope: Scope, keys: Sequence[str]) -> list[Occurrence]:
    matches = [KEY.fullmatch(key) for key in keys]
    parts = [(int(match[1], 16), int(match[2]), match[3]) for match in matches if match]
    aliases = dict(_merged(entries={entry for _, entry, _ in parts}))
    found: dict[tuple[int, int | None, str], Occurrence] = {}
    for batch in batches({sentence for sentence, _, _ in parts}):
        for o in _in_sentences(keys=batch):
            if o.edition_id in scope.editions:
                found[o.sentence_key, o.entry_id, o.positions] = o
    occurrences = [
        found.get((s, aliases.get(e, e), p)) or found.get((s, e, p)) for s, e, p in parts
    ]
    if len(parts) < len(keys) or None in occurrences:
        raise UserError("A line is no longer in the project: its corpus or its entry has changed.")
    return list(filter(None, occurrences))


@compiled
def _merged(*, entries: Slot) -> QuerySet[Any, Any]:
    merged = Entry.objects.filter(pk__in=entries, merged_into__isnull=False)
    return merged.values_list("pk", "merged_into")


@compiled
def _in_sentences(*, keys: Slot) -> QuerySet[Occurrence]:
    return Occurrence.objects.filter(sentence_key__in=keys).defer("context")


def _summarise(labels: Sequence[Label], occurrences: Sequence[Occurrence]) -> str:
    entries = {occurrence.entry_id for occurrence in occurrences}
    subject = f"“{occurrences[0].entry}”" if len(entries) == 1 else f"{len(entries)} entries"
    counts = Counter(item.value or "withdrawn" for item in labels)
    return f"{subject}: " + ", ".join(f"{count:,} {value}" for value, count in counts.most_common())
