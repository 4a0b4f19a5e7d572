"""How far annotators agree on entities. Only a job may import this, as with `coefficients`.

An item is a sentence that two or more have marked complete. Spans have no countable negatives, so the
main figure is the F-score of one annotator's entities against the other's (Hripcsak and Rothschild, 2005).
Kappa and alpha are on each word's type, over the words that somebody put in an entity.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from annotation import gold
from annotation.corpora.labelled import labelled
from annotation.entities.gold import own_entities
from annotation.models import Judgment, Layer, Sentence
from annotation.quality import coefficients
from annotation.treebank.entities import OUTSIDE, Entity
from workbench.core.bulk import batches
from workbench.core.models import Project, User

Item = dict[str, set[Entity]]  # by user name


def measure(project: Project) -> dict[str, Any] | None:
    if not (items := list(_items(project))):
        return None
    types = sorted({e.category for item in items for found in item.values() for e in found})
    pairs = defaultdict(list)
    for item in items:
        for a, b in combinations(sorted(item), 2):
            pairs[a, b].append({a: item[a], b: item[b]})
    return {
        "sentences": len(items),
        "overall": _scores(items),
        "words": coefficients.score([word for item in items for word in _words(item)]),
        "types": [{"name": name, **_scores(items, name)} for name in types],
        "pairs": [{"name": " and ".join(p), **_scores(pairs[p])} for p in sorted(pairs)],
    }


def _scores(items: Sequence[Item], category: str = "") -> dict[str, Any]:
    """Summed over every pair of annotators."""
    alike = differ = 0
    for item in items:
        sets = [{e for e in found if category in ("", e.category)} for found in item.values()]
        for one, other in combinations(sets, 2):
            alike, differ = alike + len(one & other), differ + len(one ^ other)
    f = 2 * alike / (2 * alike + differ) if alike or differ else None
    return {"alike": alike, "disagreements": differ, "f": f}


def _words(item: Item) -> Iterator[dict[str, str]]:
    types = {
        name: {p: e.category for e in found for p in e.positions} for name, found in item.items()
    }
    for position in sorted({p for own in types.values() for p in own}):
        yield {name: own.get(position, OUTSIDE) for name, own in types.items()}


def _items(project: Project) -> Iterator[Item]:
    """Curators see gold, and so does everyone where one annotator is enough: none of those count."""
    if project.annotators_per_item == 1:
        return
    judgments = Judgment.objects.standing().filter(project=project, layer=Layer.ENTITIES)
    blind = gold.collect_blind(judgments).items()
    finishers = {t.sentence_key: list(given.votes) for t, given in blind if not t.positions}
    users = User.objects.in_bulk({user for each in finishers.values() for user in each})
    for batch in batches([key for key, each in finishers.items() if len(each) > 1]):
        for item in labelled(Sentence.objects.of(project).filter(key__in=batch)):
            source = item.sentence.source.entities
            yield {
                str(users[user]): set(own_entities(source, item.revision, user))
                for user in finishers[item.sentence.key]
            }
