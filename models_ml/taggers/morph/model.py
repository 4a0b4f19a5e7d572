"""The tagger `morph`."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import ClassVar, Self, TypeVar

import torch
from torch import Tensor, nn

from models_ml.taggers import modelfile
from models_ml.taggers.morph.batch import Ragged, Types
from models_ml.taggers.morph.bundles import Inventory
from models_ml.taggers.morph.config import MorphConfig
from models_ml.taggers.morph.decoding import Decoder
from models_ml.taggers.morph.network import Network, Scores
from models_ml.taggers.morph.training import Trainer
from models_ml.taggers.morph.vocabulary import Vocabulary
from models_ml.taggers.neural import weights
from models_ml.taggers.neural.batching import by_length
from models_ml.taggers.neural.devices import best_device, infer
from models_ml.taggers.neural.encoder import Encoder, Sentences
from models_ml.taggers.neural.fitting import repeatable
from models_ml.taggers.protocol import Prediction, Report, TrainingData
from workbench.core.errors import UserError

FORMAT = 1
BATCH_WORDS = 1024
BATCH_CHARACTERS = 4096
SENTENCES_AT_ONCE = 2000  # bounds the memory that word types and an encoder's output take
WARM_UP = [["a", "word"] * 8] * 32  # torch compiles its kernels on first use
Word = TypeVar("Word")
Decode = Callable[[Scores], list[Word]]


class MorphTagger:
    name: ClassVar[str] = "morph"

    def __init__(self, config: MorphConfig, vocabulary: Vocabulary, inventory: Inventory) -> None:
        self.config, self.vocabulary, self.inventory = config, vocabulary, inventory
        self.device = best_device()
        self.encoder = None
        if config.encoder:
            depths = {"layers": config.encoder_layers, "tuned": config.tuned_layers}
            self.encoder = Encoder(config.encoder, device=self.device, **depths)
        # What each network predicts: the independent baseline has one for each category.
        self.parts = inventory.by_category() if config.heads == "independent" else [inventory]
        width = self.encoder.size if self.encoder else 0
        self.networks = [Network(config, vocabulary, part, width) for part in self.parts]
        self.weights = nn.ModuleList([*self.networks, *filter(None, [self.encoder])])
        self.weights.to(self.device).eval()
        self.decoder = Decoder(inventory, self.device)

    @classmethod
    def train(cls, data: TrainingData, config: MorphConfig, *, seed: int, report: Report) -> Self:
        inventory = Inventory.of(b for example in data.train for b in example.bundles if b)
        if not (inventory.values and inventory.seen):
            raise UserError("There is nothing to learn: no training word has settled tags.")
        forms = (form for example in data.train for form in example.forms)
        with repeatable(seed):
            tagger = cls(config, Vocabulary.of(forms, data.dictionary), inventory)
            trainer = Trainer(
                data,
                config,
                tagger.vocabulary,
                tagger.encoder,
                networks=len(tagger.parts),
                seed=seed,
                report=report,
            )
            for network, part in zip(tagger.networks, tagger.parts, strict=True):
                trainer.fit(network, part)
        weights.round_as_stored(tagger.weights)
        return tagger

    @classmethod
    def load(cls, path: Path) -> Self:
        model, arrays = modelfile.read(path, cls.name, FORMAT)
        with modelfile.reporting_damage(path):
            inventory = Inventory(model["values"], model["bundles"])
            tagger = cls(MorphConfig(**model["config"]), Vocabulary(model["vocabulary"]), inventory)
        if tagger.encoder:
            tagger.encoder.check(model["encoder"])
        weights.restore(tagger.weights, arrays)
        if not tagger.encoder:
            tagger.tag(WARM_UP)
        return tagger

    def save(self, path: Path) -> None:
        model = {
            "config": asdict(self.config),
            "vocabulary": self.vocabulary.stored,
            "values": self.inventory.values,
            "bundles": self.inventory.seen,
            "encoder": self.encoder.fingerprint if self.encoder else "",
        }
        modelfile.write(path, self.name, FORMAT, model, weights.stored(self.weights))

    def tag(self, sentences: Sentences) -> list[Prediction]:
        found = self._decode(sentences, self.decoder.best)
        return [Prediction([*map(self.inventory.tag, rows)], []) for rows in found]

    def rank(self, sentences: Sentences, count: int) -> list[list[list[tuple[str, float]]]]:
        return [
            [[(self.inventory.tag(row), round(p, 3)) for row, p in word] for word in words]
            for words in self._decode(sentences, partial(self.decoder.ranked, count=count))
        ]

    def _decode(self, sentences: Sentences, decode: Decode[Word]) -> list[list[Word]]:
        starts = range(0, len(sentences), SENTENCES_AT_ONCE)
        chunks = (sentences[start : start + SENTENCES_AT_ONCE] for start in starts)
        return [words for chunk in chunks for words in self._decode_chunk(chunk, decode)]

    def _decode_chunk(self, chunk: Sentences, decode: Decode[Word]) -> list[list[Word]]:
        numbers, tables = self._read_types({form for forms in chunk for form in forms})
        frozen = self.encoder.read(chunk) if self.encoder else []
        found: list[list[Word]] = [[] for _ in chunk]

        def fill(batch: list[int]) -> None:
            words = Ragged.of([[numbers[form] for form in chunk[i]] for i in batch], self.device)
            encoded = self.encoder([frozen[i] for i in batch]) if self.encoder else None
            each = [
                network(table.index_select(0, words.items), words.lengths, encoded)
                for network, table in zip(self.networks, tables, strict=True)
            ]
            values = torch.cat([scores.values for scores in each], 1)
            decoded = iter(decode(Scores(values, each[0].bundles)))
            for number in batch:
                found[number] = list(islice(decoded, len(chunk[number])))

        infer(fill, by_length([len(forms) for forms in chunk], BATCH_WORDS))
        return found

    def _read_types(self, distinct: set[str]) -> tuple[dict[str, int], list[Tensor]]:
        """Each form's row in each network's table of word vectors."""
        forms = sorted(distinct)
        batches = by_length([max(1, len(form)) for form in forms], BATCH_CHARACTERS)

        def read(batch: list[int]) -> list[Tensor]:
            types = Types.of([self.vocabulary.word_type(forms[i]) for i in batch], self.device)
            return [network.reader(types) for network in self.networks]

        tables = [torch.cat(parts) for parts in zip(*infer(read, batches), strict=True)]
        return {forms[i]: row for row, i in enumerate(chain.from_iterable(batches))}, tables
