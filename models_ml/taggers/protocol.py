"""What every tagger takes and gives. Importing this loads no numerical library."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from annotation.treebank.entities import Entity
from annotation.treebank.mwes import Mwe, Positions
from lexicon.sources.analyses import TagDictionary

# A word's value in each category that it has: its POS column and its features. None is undecided.
Bundle = Mapping[str, str | None]


@dataclass
class Example:
    """A sentence and what is known of it. What is not stated here is undecided."""

    forms: Sequence[str]
    tags: Sequence[str | None]  # the POS to predict; None where the corpus has none
    coarse: Sequence[str | None]  # UPOS, or a Penn tag's first two letters
    mwes: Sequence[Mwe] = ()
    literals: Sequence[Positions] = ()
    # In a sentence whose MWEs or entities are all marked, the words that are still undecided.
    open_words: Sequence[int] | None = None
    bundles: Sequence[Bundle | None] = ()  # None for a word that has no tags
    entities: Sequence[Entity] = ()
    language: str = ""  # given only where several languages train one model
    lemmas: Sequence[str] = ()  # never learnt from: PARSEME's measures tell seen MWEs by them
    # In a sentence that is not complete, the categories whose MWEs are all marked all the same.
    covers: Sequence[str] = ()

    @property
    def says_anything(self) -> bool:
        """Of its entities: that some words are one, or are none."""
        decided = self.open_words is not None and len(self.open_words) < len(self.forms)
        return decided or bool(self.entities or self.literals)


@dataclass
class TrainingData:
    train: Sequence[Example]
    dev: Sequence[Example]
    # Spelling -> categories. The MWEs of `train` count as entries too; those of `dev` never do.
    lexicon: Mapping[str, Sequence[str]] = field(default_factory=dict)
    dictionary: TagDictionary = field(default_factory=dict)
    language: str = ""  # the one that the model is for
    # Of the lexicon's spellings whose flexibility is not left to their categories.
    flexibilities: Mapping[str, str] = field(default_factory=dict)


class Prediction(NamedTuple):
    tags: list[str]
    mwes: list[Mwe]


# Called often, with the work done, the work in all and, after each epoch, its figures (else an
# empty mapping). It may raise, to cancel the training.
Report = Callable[[int, int, Mapping[str, float]], None]


class Tagger(Protocol):
    name: ClassVar[str]

    @classmethod
    def train(cls, data: TrainingData, config: Any, *, seed: int, report: Report) -> Self:
        """Learn a model. The same data, config and seed give the same model."""

    @classmethod
    def load(cls, path: Path) -> Self: ...

    def save(self, path: Path) -> None:
        """Write the whole model as one safetensors file."""

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[Prediction]: ...


class MweTagger(Tagger, Protocol):
    def probabilities(
        self, sentences: Sequence[Sequence[str]], candidates: Sequence[Sequence[Mwe]]
    ) -> list[list[float]]:
        """For each sentence, how probable each of its candidates is, in the lexicon or not."""


class BundleTagger(Tagger, Protocol):
    """It learns from the examples' `bundles`. Its tags are whole bundles, as `bundle_text` has them."""

    def rank(
        self, sentences: Sequence[Sequence[str]], count: int
    ) -> list[list[list[tuple[str, float]]]]:
        """For each word of each sentence, its likeliest tags and their probabilities."""


class EntityTagger(Tagger, Protocol):
    """It learns from the examples' `entities` and `open_words`. Its tags are valid IOB2."""

    def entities(self, sentences: Sequence[Sequence[str]]) -> list[list[tuple[Entity, float]]]:
        """The entities that `tag` finds in each sentence, and how sure it is of each."""
