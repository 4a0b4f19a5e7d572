"""What an edit on any layer has in common: who makes it, on which sentence, and recording it."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.db import transaction
from django.urls import reverse

from annotation import judging
from annotation.corpora.labelled import Labelled, labelled
from annotation.models import Action, Corpus, How, Layer, Sentence
from annotation.review.scope import Scope
from workbench.core.errors import UserError
from workbench.core.models import Project, Role, User

KEY = "[0-7]?[0-9a-f]{1,15}"


def reader(project: Project, user: User, role: Role) -> Scope:
    """Outside their own queue, curators see all gold and have the last word."""
    return Scope(project, user, role, show="all")


def how_given(scope: Scope, how: How) -> How:
    """On tags and entities, whatever a curator answers is final."""
    return How.ADJUDICATION if scope.curates else how


def find_sentence(project: Project, key: str) -> Sentence:
    return _find_sentences(project, [key])[0]


def _find_sentences(project: Project, keys: Collection[str]) -> list[Sentence]:
    numbers = [int(key, 16) for key in keys if re.fullmatch(KEY, key)]
    editions = Corpus.objects.of(project).edition_ids()
    # The index on the key is the one to use, so the edition is checked apart.
    found = {s.key: s for s in Sentence.objects.filter(key__in=numbers) if s.edition_id in editions}
    if len(found) < len(keys):
        raise UserError("This sentence is not in the project: its corpus may have changed.")
    return [found[number] for number in numbers]


def load_group(
    project: Project, places: Iterable[tuple[str, int]]
) -> list[tuple[Labelled, list[int]]]:
    """From a sentence key and a position for each line of a group, each sentence with its positions."""
    by_key = defaultdict(set)
    for key, position in places:
        by_key[key].add(position)
    ids = [sentence.pk for sentence in _find_sentences(project, by_key)]
    items = {item.sentence.pk: item for item in labelled(Sentence.objects.filter(pk__in=ids))}
    return [(items[pk], sorted(words)) for pk, words in zip(ids, by_key.values(), strict=True)]


def editor_url(project: Project, sentence_key: int, word: int = 0, layer: str = Layer.MWE) -> str:
    query = {"at": f"{sentence_key:x}", "word": word, "layer": layer != Layer.MWE and layer}
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{reverse('editor', args=[project.slug])}?{given}"


def load(sentence: Sentence) -> Labelled:
    return next(labelled(Sentence.objects.filter(pk=sentence.pk)))


def check_words(sentence: Sentence, words: Sequence[int]) -> None:
    if max(words) >= (length := len(sentence.forms)):
        raise UserError(f"The sentence has only {length} words, counted from 0.")


@dataclass
class Edit:
    scope: Scope
    sentence: Sentence
    token: UUID | None = None
    layer: str = Layer.MWE  # the one that the editor has open, which an undo comes back to

    @cached_property
    def item(self) -> Labelled:
        return load(self.sentence)

    @transaction.atomic
    def apply(self, change: Callable[..., Action], **values: Any) -> Action:
        """Call `change(self, **values)` under the project's lock, unless the request is a repeat."""
        repeat = judging.already_done(self.scope.project, self.scope.user, self.token)
        return repeat or change(self, **values)

    def check_words(self, words: Sequence[int]) -> None:
        check_words(self.sentence, words)

    def place(self, word: int) -> str:
        return editor_url(self.scope.project, self.sentence.key, word, self.layer)

    def record(self, answers: Sequence[judging.Answer], summary: str, word: int = 0) -> Action:
        project, user = self.scope.project, self.scope.user
        return judging.record(
            project, user, answers, summary=summary, token=self.token, place=self.place(word)
        )
