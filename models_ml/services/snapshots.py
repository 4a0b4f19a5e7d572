"""Exactly what a model version was trained on, kept so that it can be trained again.

The file is gzipped JSON lines: a header with the lexicon or the tag dictionary, then one line for each sentence.
"""

import gzip
import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from django.db.models import Max, Q

from annotation.models import Action, Corpus, Judgment, Split
from annotation.treebank.entities import Entity
from annotation.treebank.matching import Matcher
from annotation.treebank.mwes import Mwe
from lexicon.models import Lexicon
from lexicon.sources.analyses import Analysis, by_key, read_features
from models_ml.models import ModelVersion
from models_ml.services import borrowing, entities, examples, morphology
from models_ml.services.examples import Tagged
from models_ml.taggers.mwe_neural.finding import Finder, learnt_keys
from models_ml.taggers.ner.config import NerConfig
from models_ml.taggers.protocol import Example, TrainingData
from workbench.core import bulk
from workbench.core.errors import UserError
from workbench.core.inputs import Progress
from workbench.core.models import Project

FORMAT = 1
# Left out when empty. Digests of lines are stored, so the same data must give the same line.
OPTIONAL = ("entities", "language", "lemmas", "covers")


@dataclass
class Gold:
    """A split's sentences, with the key that finds each in the project."""

    split: str
    keys: list[int]
    examples: list[Example]
    last_action: int

    @property
    def sentences(self) -> list[Any]:
        return [example.forms for example in self.examples]

    def lines(self, *, with_lemmas: bool = False) -> Iterator[bytes]:
        """Digests leave the lemmas out, since no model depends on them."""
        for key, example in zip(self.keys, self.examples, strict=True):
            given = {name: v for name, v in vars(example).items() if v or name not in OPTIONAL}
            if not with_lemmas:
                given.pop("lemmas", None)
            yield _line({"split": self.split, "key": key, **given})

    @cached_property
    def digest(self) -> str:
        return _digest(self.lines())


@dataclass
class Snapshot:
    train: Gold
    dev: Gold
    lexicon: dict[str, list[str]]
    tag_column: str
    sources: dict[str, Any]
    dictionary: list[Analysis] = field(default_factory=list)
    flexibilities: dict[str, str] = field(default_factory=dict)

    @property
    def data(self) -> TrainingData:
        splits = self.train.examples, self.dev.examples
        dictionary = by_key(self.dictionary)
        return TrainingData(*splits, self.lexicon, dictionary, flexibilities=self.flexibilities)

    @cached_property
    def counts(self) -> dict[str, int]:
        train = self.train.examples
        counts = {
            "sentences": len(train),
            "words": sum(len(example.forms) for example in train),
            "tags": sum(len(example.tags) - example.tags.count(None) for example in train),
            "mwes": sum(len(example.mwes) for example in train),
            "literals": sum(len(example.literals) for example in train),
        }
        if self.tag_column == entities.TAG_COLUMN:
            counts["entities"] = sum(len(example.entities) for example in train)
            counts["borrowed"] = sum(bool(example.language) for example in train)
        return counts

    def _lines(self, *, with_lemmas: bool) -> Iterator[bytes]:
        header = {"format": FORMAT, "tag_column": self.tag_column, "lexicon": self.lexicon}
        header["dictionary"] = [(a.form, a.lemma, a.text, a.times) for a in self.dictionary]
        if self.flexibilities:
            header["flexibilities"] = self.flexibilities
        yield _line(header)
        for gold in (self.train, self.dev):
            yield from gold.lines(with_lemmas=with_lemmas)

    @cached_property
    def digest(self) -> str:
        return _digest(self._lines(with_lemmas=False))

    def packed(self) -> bytes:
        return gzip.compress(b"".join(self._lines(with_lemmas=True)), compresslevel=3, mtime=0)


def last_action(project: Project) -> int:
    return Action.objects.filter(project=project).aggregate(last=Max("pk", default=0))["last"]


def take(project: Project, language: str, progress: Progress) -> Snapshot:
    """The project's train and dev gold at one instant, whatever is labelled during the reading."""
    with bulk.consistent_reading():
        last, sources = last_action(project), _sources(project, language)
        train, dev = (_read(project, s, language, progress) for s in (Split.TRAIN, Split.DEV))
        lexicon = dict(sorted(examples.tagger_lexicon(project).items()))
        flexibilities = examples.chosen_flexibilities(project)
    column = examples.tag_column([sentence for sentence, _ in train])
    snapshot = Snapshot(
        _gold(Split.TRAIN, train, column, last),
        _gold(Split.DEV, dev, column, last),
        lexicon,
        column,
        sources,
        flexibilities=flexibilities,
    )
    _drop_foreign_literals(snapshot, language)
    return snapshot


def take_bundles(project: Project, language: str, dictionary: str, progress: Progress) -> Snapshot:
    """The same for a tagger of bundles, which reads a tag dictionary in place of the lexicon."""
    with bulk.consistent_reading():
        sources, column = _sources(project, language), morphology.tag_column(project, language)
        train, dev = (
            _bundle_gold(project, split, language, column, progress)
            for split in (Split.TRAIN, Split.DEV)
        )
        analyses = morphology.read_dictionary(project, dictionary, language, train.examples)
    return Snapshot(train, dev, {}, column, sources, analyses)


def take_entities(
    project: Project, language: str, config: NerConfig, progress: Progress
) -> Snapshot:
    """The same for a tagger of entities. Only train is borrowed, and only train is reordered."""
    with bulk.consistent_reading():
        mixture = borrowing.mix(project, language, config, progress)
        train = _keyed_gold(project, Split.TRAIN, mixture.examples)
        dev = _entity_gold(project, Split.DEV, language, progress)
        sources = _sources(project, language, mixture.shares) | {"languages": mixture.shares}
    return Snapshot(train, dev, {}, entities.TAG_COLUMN, sources)


def _entity_gold(project: Project, split: str, language: str, progress: Progress) -> Gold:
    return _keyed_gold(project, split, entities.read_examples(project, split, language, progress))


def _bundle_gold(
    project: Project, split: str, language: str, column: str, progress: Progress
) -> Gold:
    keyed = morphology.read_examples(project, split, language, column, progress)
    return _keyed_gold(project, split, keyed)


def _keyed_gold(project: Project, split: str, keyed: entities.Keyed) -> Gold:
    return Gold(split, [key for _, key in keyed], [e for e, _ in keyed], last_action(project))


def current_gold(version: ModelVersion, split: str, progress: Progress) -> Gold:
    with bulk.consistent_reading():
        if version.tags_entities:
            return _entity_gold(version.project, split, version.language, progress)
        if version.tags_bundles:
            return _bundle_gold(
                version.project, split, version.language, version.tag_column, progress
            )
        last = last_action(version.project)
        sentences = _read(version.project, split, version.language, progress)
    return _gold(split, sentences, version.tag_column, last)


def load(version: ModelVersion) -> Snapshot:
    try:
        with version.data.open("rb") as stream:
            text = gzip.decompress(stream.read())
    except (OSError, EOFError, ValueError) as error:
        raise UserError(f"The training data of {version} cannot be read: {error}") from None
    header, *rows = map(json.loads, text.splitlines())
    train, dev = (Gold(split, [], [], version.last_action) for split in (Split.TRAIN, Split.DEV))
    for row in rows:
        gold = train if row.pop("split") == Split.TRAIN else dev
        gold.keys.append(row.pop("key"))
        row["mwes"] = [Mwe(tuple(positions), category) for positions, category in row["mwes"]]
        row["literals"] = list(map(tuple, row["literals"]))
        if "entities" in row:
            row["entities"] = [Entity(*entity) for entity in row["entities"]]
        gold.examples.append(Example(**row))
    analyses = [
        Analysis(form, lemma, read_features(features), times)
        for form, lemma, features, times in header["dictionary"]
    ]
    known = header["lexicon"], header["tag_column"], version.sources
    return Snapshot(train, dev, *known, analyses, header.get("flexibilities", {}))


def _read(
    project: Project, split: str, language: str, progress: Progress
) -> list[tuple[Tagged, int]]:
    items = examples.read_split(project, split, language, progress)
    # Sorted, so that a model does not depend on the order in which corpora were imported.
    keyed = ((Tagged.of(item), item.sentence.key) for item in items)
    return sorted(keyed, key=lambda pair: pair[0].order())


def _gold(split: str, sentences: list[tuple[Tagged, int]], column: str, last: int) -> Gold:
    keys = [key for _, key in sentences]
    return Gold(split, keys, [sentence.example(column) for sentence, _ in sentences], last)


def _drop_foreign_literals(snapshot: Snapshot, language: str) -> None:
    """An entry made from dev or test gold is matched in train too, which would give it away."""
    train = snapshot.train.examples
    learnt = {" ".join(e.forms[p] for p in mwe.positions) for e in train for mwe in e.mwes}
    known = Matcher((spelling, True) for spelling in (*snapshot.lexicon, *learnt))

    @cache
    def inflected() -> Finder:
        keys = learnt_keys(train, language)
        return Finder(snapshot.lexicon, snapshot.flexibilities, keys, language)

    for example in train:
        forms = example.forms
        example.literals = [
            span
            for span in example.literals
            if known.lookup([forms[p] for p in span]) or inflected().knows(forms, span)
        ]


def _sources(project: Project, language: str, lenders: Iterable[str] = ()) -> dict[str, Any]:
    used = Q(language=language) | Q(language__in=lenders, split=Split.TRAIN)
    corpora = Corpus.objects.of(project).filter(used).exclude(split=Split.TEST)
    return {
        "judgments": Judgment.objects.standing().filter(project=project).count(),
        "lexicon": Lexicon.objects.values("name", "revision").get(pk=project.lexicon_id),
        "corpora": [
            {"name": c.name, "split": c.split, "edition": c.edition_id, "files": c.current.files}
            for c in corpora.select_related("edition")
        ],
    }


def _line(row: dict[str, Any]) -> bytes:
    return json.dumps(row, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def _digest(pieces: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(pieces)).hexdigest()
