"""Which sentences have an entity that a curator must settle."""

from collections.abc import Iterable, Iterator

from django.core.cache import cache
from django.db.models import Q

from annotation.corpora.labelled import labelled
from annotation.entities.gold import decisions
from annotation.models import Corpus, Judgment, Layer, Sentence, State
from workbench.core.bulk import batches
from workbench.core.models import Project

KEPT_SECONDS = 24 * 3600


def sentences_to_settle(project: Project) -> set[int]:
    """Their keys. Each of a curator's edits asks, so only sentences touched since are read again."""
    editions, latest = Corpus.objects.of(project).edition_ids(), project.actions.last()
    basis, name = (editions, project.annotators_per_item), f"entity-disputes-{project.pk}"
    kept_basis, token, keys = cache.get(name, (None, None, set()))
    # The token, unlike an id, names no action of a database that has since been restored.
    since = project.actions.filter(token=token).first() if kept_basis == basis and token else None
    if latest is None or since == latest:
        return keys if latest else set()
    judgments = Judgment.objects.filter(project=project, layer=Layer.ENTITIES)
    if since:
        later = project.actions.filter(pk__gt=since.pk)
        named = (Q(action__in=later.values(column)) for column in ("pk", "undoes", "restores"))
        judgments = judgments.filter(Q(*named, _connector=Q.OR))
    touched = set(judgments.values_list("sentence_key", flat=True))
    keys = (keys - touched if since else set()) | set(_disputed(touched, editions))
    cache.set(name, (basis, latest.token, keys), KEPT_SECONDS)
    return keys


def _disputed(keys: Iterable[int], editions: list[int]) -> Iterator[int]:
    for batch in batches(keys):
        for item in labelled(Sentence.objects.filter(key__in=batch)):
            found = decisions(item.sentence.source.entities, item.revision).values()
            if item.sentence.edition_id in editions and State.DISPUTED in (d.state for d in found):
                yield item.sentence.key
