"""How far annotators agree on tags. Only a job may import this, as with `coefficients`.

An item is a word that two or more have looked at: they gave it a tag, or marked its sentence
complete on the tag layer. Each one's answer is the source's tags with their own laid over them.
"""

from collections.abc import Iterator
from typing import Any

from django.db.models import Count

from annotation import gold
from annotation.models import Judgment, Layer, Sentence
from annotation.quality import coefficients
from annotation.treebank.sentence import EMPTY
from annotation.treebank.tags import FEATS, TAG_COLUMNS, features
from workbench.core.bulk import batches
from workbench.core.models import Project

Item = dict[str, dict[str, str]]  # each annotator's value in each category
ALL = "All tags"


def by_category(project: Project) -> list[dict[str, Any]]:
    """Scores on all of a word's tags together, then on each category, over the words that have it."""
    items = list(_items(project))
    names = {name for item in items for tags in item.values() for name in tags}
    answers: dict[str, list[Any]] = {
        name: [
            {user: tags.get(name, EMPTY) for user, tags in item.items()}
            for item in items
            if any(name in tags for tags in item.values())
        ]
        for name in sorted(names, key=lambda name: (name not in TAG_COLUMNS, name.lower()))
    }
    whole = [{user: frozenset(tags.items()) for user, tags in item.items()} for item in items]
    return [
        {
            "category": name,
            "disagreements": sum(len(set(item.values())) > 1 for item in each),
            **coefficients.score(each),
        }
        for name, each in [(ALL, whole), *answers.items()]
        if each
    ]


def _items(project: Project) -> Iterator[Item]:
    judgments = Judgment.objects.standing().filter(project=project, layer=Layer.TAGS, entry=None)
    voters = judgments.values("sentence_key").annotate(users=Count("user", distinct=True))
    shared = voters.filter(users__gt=1).order_by().values_list("sentence_key", flat=True)
    for batch in batches(list(shared)):
        answers: dict[int, dict[gold.Target, gold.Answers]] = {}
        for target, given in gold.collect_blind(judgments.filter(sentence_key__in=batch)).items():
            answers.setdefault(target.sentence_key, {})[target] = given
        for sentence in Sentence.objects.of(project).filter(key__in=answers):
            yield from _words(sentence, answers[sentence.key])


def _words(sentence: Sentence, answers: dict[gold.Target, gold.Answers]) -> Iterator[Item]:
    source = sentence.source
    columns = {name: source.column(name) for name in (*TAG_COLUMNS, FEATS)}
    finishers = [user for t, given in answers.items() if not t.positions for user in given.votes]
    own: list[dict[int, dict[str, str]]] = [
        {user: {} for user in finishers} for _ in sentence.forms
    ]
    for target, given in answers.items():
        for user, value in given.votes.items() if target.positions else ():
            own[int(target.positions)].setdefault(user, {})[target.field] = value
    for position, users in enumerate(own):
        original = features(columns[FEATS][position]) | {
            n: columns[n][position] for n in TAG_COLUMNS
        }
        if len(users) > 1:
            yield {
                str(user): {
                    name: value for name, value in (original | tags).items() if value != EMPTY
                }
                for user, tags in users.items()
            }
