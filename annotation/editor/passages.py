"""Which sentences the editor shows, and moving through a project's corpora."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import parse_qsl, urlsplit

from django.urls import reverse

from annotation.corpora.labelled import labelled
from annotation.editor import completing, tag_layer
from annotation.editor.editing import find_sentence
from annotation.editor.showing import Shown, show
from annotation.entities import disputes
from annotation.models import Action, Corpus, Layer, Occurrence, Sentence, State
from annotation.models.corpora import SentenceQuerySet
from annotation.review.scope import Scope
from workbench.core.errors import UserError

SENTENCES = 20


@dataclass
class Passage:
    """A corpus is cut into passages of equal length. This is the one that holds `sentence`."""

    scope: Scope
    sentence: Sentence

    @cached_property
    def _edition(self) -> SentenceQuerySet:
        return Sentence.objects.filter(edition=self.sentence.edition_id)

    @cached_property
    def _rank(self) -> int:
        return self._edition.filter(pk__lt=self.sentence.pk).count()

    @property
    def first(self) -> int:
        """The number of its first sentence in the corpus, from 1."""
        return self._rank - self._rank % SENTENCES + 1

    @cached_property
    def total(self) -> int:
        return self._edition.count()

    def sentences(self) -> list[Shown]:
        ids, before = self._edition.values_list("pk", flat=True), self._rank % SENTENCES
        wanted = [
            *ids.filter(pk__lt=self.sentence.pk).order_by("-pk")[:before],
            *ids.filter(pk__gte=self.sentence.pk).order_by("pk")[: SENTENCES - before],
        ]
        return show(self.scope, list(labelled(Sentence.objects.filter(pk__in=wanted))))


def numbered(corpus: Corpus, number: int) -> Sentence:
    """The nth sentence of a corpus, or its last."""
    ids = corpus.current.sentences.order_by("pk").values_list("pk", flat=True)
    return Sentence.objects.get(pk=ids[min(number, ids.count()) - 1])


def last_place(scope: Scope) -> dict[str, str]:
    """The query of the editor's address at the reader's last edit."""
    here = reverse("editor", args=[scope.project.slug])
    recent = Action.objects.filter(project=scope.project, user=scope.user).order_by("-pk")[:1_000]
    place = next((p for p in recent.values_list("place", flat=True) if p.startswith(here)), "")
    return dict(parse_qsl(urlsplit(place).query))


def last_edited(scope: Scope) -> Sentence | None:
    try:
        return find_sentence(scope.project, last_place(scope).get("at", ""))
    except UserError:
        return None


def next_open(scope: Scope, after: Sentence, layer: str) -> Sentence | None:
    """The next sentence of its corpus that waits for this reader, going round to the start."""
    finished = completing.finished(scope, layer)
    rows = after.edition.sentences.exclude(words="").order_by("pk").values_list("pk", "key")
    for part in (rows.filter(pk__gt=after.pk), rows.filter(pk__lte=after.pk)):
        for pk, key in part[: len(finished) + 1]:
            if key not in finished:
                return Sentence.objects.get(pk=pk)
    return None


def to_settle(scope: Scope, layer: str = Layer.MWE) -> list[int]:
    """The ids of the sentences with a dispute or a correction that needs a curator, in order.

    MWEs and tags are settled side by side, and entities on their own layer.
    """
    if not scope.curates:
        return []
    if layer == Layer.ENTITIES:
        return sorted(_ids(scope, disputes.sentences_to_settle(scope.project)))
    disputed = Occurrence.objects.filter(edition__in=scope.editions, state=State.DISPUTED)
    tagged = _ids(scope, tag_layer.sentences_to_settle(scope.project))
    return sorted(tagged | set(disputed.values_list("sentence", flat=True)))


def _ids(scope: Scope, keys: set[int]) -> set[int]:
    rows = Sentence.objects.filter(key__in=keys).values_list("pk", "edition")
    return {pk for pk, edition in rows if edition in scope.editions}


def next_to_settle(scope: Scope, after: Sentence, layer: str) -> Sentence | None:
    ids = to_settle(scope, layer)
    return (
        Sentence.objects.get(pk=next((pk for pk in ids if pk > after.pk), ids[0])) if ids else None
    )
