"""Tags in the editor: which of them a reader sees, correcting them, and what is left to settle.

An annotator sees the source's tags and their own corrections. A curator sees the gold ones and who
proposed what, and a curator's tag settles the matter.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from annotation import gold
from annotation.corpora.labelled import Labelled
from annotation.corpora.revisions import Revision
from annotation.editor.editing import Edit, how_given
from annotation.judging import Answer
from annotation.models import Action, Edition, How, Judgment, Layer
from annotation.review.scope import Scope
from annotation.treebank import trees
from annotation.treebank.sentence import EMPTY, Sentence
from annotation.treebank.tags import FEATS, TAG_COLUMNS, columns_of, features, tag_of, with_tags
from workbench.core.errors import UserError
from workbench.core.models import Project, User

UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
FEATURE = r"[^\s=|]{1,100}=[^\s=|]+"
# What a value must look like in order not to break a file, and how to say so.
SHAPES = {
    "LEMMA": (r"(?:\S| )+", "one line of text"),
    FEATS: (rf"_|{FEATURE}(?:\|{FEATURE})*", "written like Case=Gen|Number=Sing"),
}
TAG = (rf"(?!{trees.TRACE}$|.*{trees.MARK})\S+", f"one word, and not {trees.TRACE}")
SAMPLE = 300


class Correction(NamedTuple):
    field: str
    original: str
    gold: str  # empty while the reader may not see it
    votes: list[tuple[str, str]]  # who gave which value
    unsettled: bool


def seen(scope: Scope, source: Sentence, revision: Revision) -> Sentence:
    if scope.curates:
        return revision.applied_to(source)
    own = {place: answers.votes.get(scope.user.pk) for place, answers in revision.tags.items()}
    return with_tags(source, {place: tag for place, tag in own.items() if tag})


def _is_unsettled(answers: gold.Answers, needed: int) -> bool:
    """Disputed, or made by too few. Nobody else may ever look at that word, so it needs a curator."""
    return not gold.verdict(answers, needed=needed).value


def unsettled(scope: Scope, revision: Revision) -> list[tuple[int, str]]:
    waiting = (p for p, answers in revision.tags.items() if _is_unsettled(answers, revision.needed))
    return list(waiting) if scope.curates else []


def sentences_to_settle(project: Project) -> set[int]:
    judgments = Judgment.objects.standing().filter(project=project, layer=Layer.TAGS, entry=None)
    voted = judgments.exclude(how=How.ADJUDICATION).values("sentence_key")
    found = gold.collect(judgments.filter(sentence_key__in=voted))
    needed = project.annotators_per_item
    return {
        t.sentence_key for t, given in found.items() if t.positions and _is_unsettled(given, needed)
    }


def corrections(scope: Scope, item: Labelled, position: int) -> list[Correction]:
    """The judgments on a word's tags that this reader may know of."""
    source, me, found = item.sentence.source, scope.user.pk, []
    for (word, field), answers in sorted(item.revision.tags.items()):
        if word == position and (scope.curates or me in answers.votes):
            voters = User.objects.filter(pk__in=answers.votes if scope.curates else [me])
            found.append(
                Correction(
                    field,
                    tag_of(source, word, field),
                    gold.verdict(answers, needed=item.revision.needed).value,
                    [(str(user), answers.votes[user.pk]) for user in voters.order_by("username")],
                    (word, field) in unsettled(scope, item.revision),
                )
            )
    return found


def inventory(edition: Edition) -> dict[str, list[str]]:
    """The tags to offer as one types: UD's, and those in the corpus's first sentences."""
    sample = [sentence.source for sentence in edition.sentences.order_by("pk")[:SAMPLE]]
    xpos = {tag for sentence in sample for tag in sentence.column("XPOS")}
    return {"UPOS": UPOS.split(), "XPOS": sorted(xpos - {EMPTY})}


def correct(edit: Edit, *, position: int, tags: Mapping[str, str]) -> Action:
    """Give a word these values, by column. FEATS makes a judgment for each feature that changes."""
    edit.check_words([position])
    values = checked_for(edit.sentence.source, tags)
    if FEATS in values:
        values |= _changed_features(edit, position, features(values.pop(FEATS)))
    how = how_given(edit.scope, How.ALONE)
    answers = [
        Answer(gold.Target(edit.sentence.key, str(position), field=field), Layer.TAGS, value, how)
        for field, value in values.items()
    ]
    if not answers:
        raise UserError("The word already has these tags.")
    changes = ", ".join(f"{field} {value}" for field, value in values.items())
    return edit.record(answers, f"“{edit.sentence.forms[position]}”: {changes}", position)


def checked_for(source: Sentence, tags: Mapping[str, str]) -> dict[str, str]:
    columns = columns_of(source)
    if unknown := tags.keys() - set(columns):
        raise UserError(
            f"This sentence has no “{min(unknown)}”. It has {', '.join(columns) or 'no tags'}."
        )
    return {name: checked(name, value) for name, value in tags.items()}


def checked(column: str, value: str) -> str:
    shape, advice = SHAPES.get(column, TAG)
    if not re.fullmatch(shape, value or EMPTY):
        raise UserError(f"“{value}” cannot be a word's {column}, which must be {advice}.")
    return value or EMPTY


def _changed_features(edit: Edit, position: int, given: dict[str, str]) -> dict[str, str]:
    if reserved := given.keys() & TAG_COLUMNS:
        raise UserError(f"{min(reserved)} is a column, and cannot be the name of a feature.")
    revision = edit.item.revision
    before = features(seen(edit.scope, edit.sentence.source, revision).column(FEATS)[position])
    names = {name for name in before | given if before.get(name) != given.get(name)}
    names |= {name for word, name in unsettled(edit.scope, revision) if word == position}
    return {name: given.get(name, EMPTY) for name in sorted(names.difference(TAG_COLUMNS))}
