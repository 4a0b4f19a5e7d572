"""Which languages' sentences a tagger of entities learns from, and in which word order."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice, zip_longest
from random import Random
from typing import NamedTuple

from annotation.languages.service import order_of
from annotation.models import Corpus, Split
from models_ml.services.entities import Keyed, read_examples
from models_ml.services.examples import training_language
from models_ml.taggers.ner.config import NerConfig
from models_ml.word_order.training import reordered
from workbench.core.errors import UserError
from workbench.core.inputs import Progress
from workbench.core.models import Project

TOPPED_UP_TO = 1000  # sentences, by `auto`
ALL_TYPES_SEEN = 100  # entities


class Mixture(NamedTuple):
    examples: Keyed
    # By language: how many `sentences` it gave, and how many of those were `reordered`.
    shares: dict[str, dict[str, int]]


def lenders(project: Project, language: str, config: NerConfig) -> list[str]:
    """The other languages that the setting `languages` allows."""
    if config.languages in ("auto", "all"):
        corpora = Corpus.objects.of(project).filter(split=Split.TRAIN)
        return sorted(set(corpora.values_list("language", flat=True)) - {language})
    listed = set(config.languages.replace(",", " ").split()) - {"own", language}
    return sorted(training_language(project, code) for code in listed)


def target_order(project: Project, language: str, config: NerConfig) -> str:
    """Empty if nothing is to be reordered."""
    if config.reorder != "target":
        return "" if config.reorder == "off" else config.reorder
    if order := order_of(project, language):
        return order
    raise UserError(f"Give {language} a basic word order, on the Languages page.")


def mix(project: Project, language: str, config: NerConfig, progress: Progress) -> Mixture:
    own, lent = read_examples(project, Split.TRAIN, language, progress), {}
    is_auto, order = config.languages == "auto", target_order(project, language, config)
    room = TOPPED_UP_TO - len(own) if is_auto else None
    for code in lenders(project, language, config) if room is None or room > 0 else ():
        found = read_examples(project, Split.TRAIN, code, progress)
        if _types(found) and (not is_auto or _same_scheme(own, found)):
            Random(0).shuffle(found)
            lent[code] = found[: config.borrowed or None][:room]
    mixture = Mixture([], {})
    for code, keyed in {language: own, **_in_turn(lent, room)}.items():
        moved = reordered(project, code, keyed, order) if order else [e for e, _ in keyed]
        changed = 0
        for example, (original, key) in zip(moved, keyed, strict=True):
            changed += example != original
            mixture.examples.append((replace(example, language=code * (code != language)), key))
        if keyed:
            mixture.shares[code] = {"sentences": len(keyed), "reordered": changed}
    return mixture


def _in_turn(lent: Mapping[str, Keyed], most: int | None) -> dict[str, Keyed]:
    """A sentence of each language, then the next of each, until there are enough."""
    turns = zip_longest(*([code] * len(keyed) for code, keyed in lent.items()))
    taken = list(islice((code for turn in turns for code in turn if code), most))
    return {code: keyed[: taken.count(code)] for code, keyed in lent.items()}


def _same_scheme(own: Keyed, other: Keyed) -> bool:
    """A corpus with few entities may not have met every type yet."""
    few = sum(len(example.entities) for example, _ in own) < ALL_TYPES_SEEN
    return _types(own) <= _types(other) if few else _types(own) == _types(other)


def _types(keyed: Keyed) -> set[str]:
    return {entity.category for example, _ in keyed for entity in example.entities}
