"""Marking a sentence complete on a layer."""

from django.utils.text import Truncator

from annotation import gold
from annotation.corpora.revisions import COMPLETE, Revision
from annotation.editor import mwe_layer
from annotation.editor.editing import Edit
from annotation.entities import marks
from annotation.judging import Answer
from annotation.models import Action, How, Judgment, Layer
from annotation.review.scope import Scope
from annotation.treebank.entities import spelled

LAYERS: dict[str, str] = {Layer.MWE: "MWEs", Layer.TAGS: "Tags", Layer.ENTITIES: "Entities"}
# The answers that calling a sentence complete implies, on the layers where there are any.
IMPLIED = {Layer.MWE: mwe_layer.unmarked, Layer.ENTITIES: marks.left_standing}


def mark_complete(edit: Edit, *, complete: bool) -> Action:
    return edit.record(answers_for(edit, complete=complete), summary(edit, complete=complete))


def answers_for(edit: Edit, *, complete: bool) -> list[Answer]:
    layer, target = Layer(edit.layer), gold.Target(edit.sentence.key, "", field=COMPLETE)
    implied = IMPLIED[layer](edit) if complete and layer in IMPLIED else []
    # A curator has the others' answers in view, which agreement must know.
    how = How.CONFIRMED if edit.scope.curates else How.ALONE
    return [*implied, Answer(target, layer, COMPLETE if complete else "", how)]


def summary(edit: Edit, *, complete: bool) -> str:
    state = "complete" if complete else "reopened"
    return f"{LAYERS[edit.layer]} {state}: {Truncator(spelled(str(edit.sentence))).chars(60)}"


def status(scope: Scope, revision: Revision, layer: str) -> str:
    """`mine` if this reader has marked it complete, `others` if enough others have, else `open`."""
    if scope.user.pk in revision.finishers(Layer(layer)):
        return "mine"
    return "others" if revision.is_complete(Layer(layer)) else "open"


def finished(scope: Scope, layer: str) -> set[int]:
    """The keys of the sentences that no longer wait for this reader."""
    needed = scope.project.annotators_per_item
    judgments = Judgment.objects.standing().filter(
        project=scope.project, layer=layer, entry=None, positions=""
    )
    return {
        target.sentence_key
        for target, answers in gold.collect(judgments).items()
        if scope.user.pk in answers.votes or gold.verdict(answers, needed=needed).value
    }
