"""Giving words whole bundles: suggested ones, the ones they have, or one to a group."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from annotation import gold
from annotation.corpora.labelled import Labelled
from annotation.editor import editing, tag_layer
from annotation.editor.editing import Edit
from annotation.judging import Answer
from annotation.models import Action, Corpus, How, Layer
from annotation.morphology.gold import pos_column
from annotation.morphology.suggestions import Suggested, suggested_in
from annotation.review.scope import Scope
from annotation.treebank.sentence import EMPTY, Sentence
from annotation.treebank.tags import (
    FEATS,
    TAG_COLUMNS,
    bundle_text,
    bundles_of,
    read_bundle,
)
from lexicon.sources.analyses import lookup_key
from workbench.core.errors import UserError


def column_of(item: Labelled, suggested: Suggested | None) -> str:
    """Where a bundle's POS goes in this sentence."""
    if suggested:
        return suggested.column
    return pos_column(Corpus.objects.filter(edition=item.sentence.edition_id))


def seen_bundles(scope: Scope, item: Labelled, column: str) -> list[dict[str, str]]:
    return bundles_of(tag_layer.seen(scope, item.sentence.source, item.revision), column)


def choose(edit: Edit, *, positions: Sequence[int], rank: int, version: int | None) -> Action:
    """Give each word its suggestion of this rank, from 1; or, with 0, confirm the tags it has."""
    edit.check_words(positions)
    scope, item, words = edit.scope, edit.item, sorted(set(positions))
    suggested = suggested_in(scope.project, [edit.sentence]).get(edit.sentence.pk)
    column = column_of(item, suggested)
    if rank:
        tags = [_suggestion(suggested, version, position, rank) for position in words]
    else:
        seen = seen_bundles(scope, item, column)
        tags = [bundle_text(seen[position]) for position in words]
    how = How.CONFIRMED if rank == 1 else How.ALONE
    answers = list(
        _answers(scope, item, column, dict(zip(words, tags, strict=True)), how, suggested)
    )
    single = f"“{edit.sentence.forms[words[0]]}”: {tags[0]}"
    return edit.record(
        answers, single if len(words) == 1 else f"Tagged {len(words)} words", words[0]
    )


def spread(edit: Edit, *, position: int, bundle: str, words: Sequence[Mapping[str, Any]]) -> Action:
    """Give this bundle to other words, each a `sentence` and `position`, of this word's form."""
    edit.check_words([position])
    scope, form = edit.scope, edit.sentence.forms[position]
    group = editing.load_group(scope.project, ((w["sentence"], w["position"]) for w in words))
    sentences = [item.sentence for item, _ in group]
    suggestions = suggested_in(scope.project, [edit.sentence, *sentences])
    column = column_of(edit.item, suggestions.get(edit.sentence.pk))
    answers: list[Answer] = []
    for item, positions in group:
        keys = dict(enumerate(map(lookup_key, item.sentence.forms)))
        if any(keys.get(each) != lookup_key(form) for each in positions):
            raise UserError(f"A group can only hold words of one form, here “{form}”.")
        tags, suggested = dict.fromkeys(positions, bundle), suggestions.get(item.sentence.pk)
        answers += _answers(scope, item, column, tags, How.GROUP, suggested)
    count = sum(len(positions) for _, positions in group)
    return edit.record(answers, f"{count} × “{form}”: {bundle}", position)


def _suggestion(suggested: Suggested | None, version: int | None, position: int, rank: int) -> str:
    if suggested and suggested.version != version:
        raise UserError("A newer model has changed the suggestions. Reload the page to see them.")
    if not suggested or rank > len(suggested.ranked[position]):
        raise UserError("The word has no such suggestion.")
    return suggested.ranked[position][rank - 1][0]


def _answers(
    scope: Scope,
    item: Labelled,
    column: str,
    tags: Mapping[int, str],
    how: How,
    suggested: Suggested | None,
) -> Iterator[Answer]:
    """One for each category that a word has or had, so that nothing of its old bundle is left."""
    source = item.sentence.source
    original, seen = bundles_of(source, column), seen_bundles(scope, item, column)
    waiting = tag_layer.unsettled(scope, item.revision)
    for position, tag in tags.items():
        bundle = _checked(source, tag, column)
        shown = read_bundle(suggested.ranked[position][0][0], column) if suggested else None
        contested = [name for word, name in waiting if word == position and name not in TAG_COLUMNS]
        for field in sorted({*bundle, *seen[position], *original[position], *contested}):
            yield Answer(
                gold.Target(item.sentence.key, str(position), field=field),
                Layer.TAGS,
                bundle.get(field, EMPTY),
                editing.how_given(scope, how),
                shown.get(field, EMPTY) if shown else "",
            )


def _checked(source: Sentence, tag: str, column: str) -> dict[str, str]:
    pos, _, cell = tag.partition(" ")
    tag_layer.checked_for(source, {column: pos} | ({} if cell == EMPTY else {FEATS: cell}))
    if not (bundle := read_bundle(tag, column)):
        raise UserError("The word has no tags yet. Take a suggestion, or press e to give it some.")
    return bundle
