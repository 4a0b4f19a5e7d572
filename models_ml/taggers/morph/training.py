"""Fitting the networks to the mean of the categories' losses, plus the bundle head's.

An undecided category adds no loss, and keeps its word out of the bundle head's.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from models_ml.taggers.morph.batch import Ragged, Types
from models_ml.taggers.morph.bundles import UNDECIDED, Inventory, Row
from models_ml.taggers.morph.config import MorphConfig
from models_ml.taggers.morph.decoding import Decoder
from models_ml.taggers.morph.network import Network, Scores
from models_ml.taggers.morph.vocabulary import Vocabulary, WordType
from models_ml.taggers.neural.batching import by_length
from models_ml.taggers.neural.devices import best_device
from models_ml.taggers.neural.encoder import Encoder
from models_ml.taggers.neural.fitting import Figures, Meter, Schedule, fit
from models_ml.taggers.neural.memory import Frozen
from models_ml.taggers.protocol import Bundle, Example, Report, TrainingData

WARM_UP = 0.03
BUNDLE_WEIGHT = 0.2
SMOOTHING = 0.05
FEWEST_BATCHES = 20  # an epoch, so that a small corpus gets enough steps
DEV_BATCH_WORDS = 2048


class Item(NamedTuple):
    """A sentence, ready to learn from."""

    types: list[WordType]
    bundles: Sequence[Bundle | None]
    frozen: list[Frozen]


class Trainer:
    def __init__(
        self,
        data: TrainingData,
        config: MorphConfig,
        vocabulary: Vocabulary,
        encoder: Encoder | None,
        *,
        networks: int,
        seed: int,
        report: Report,
    ) -> None:
        self.config, self.encoder = config, encoder
        self.device, self.random = best_device(), Random(seed)
        train, dev = ([e for e in split if any(e.bundles)] for split in (data.train, data.dev))
        words = sum(len(example.forms) for example in train)
        self.schedule = Schedule(
            epochs=config.epochs_for(words),
            batch_words=max(1, min(config.batch_words, words // FEWEST_BATCHES)),
            weight_decay=config.weight_decay,
            warm_up=WARM_UP,
            decay=config.decay,
            clip=0,
            betas=(0.9, 0.95),
        )
        # For the progress bar, a frozen layer of an encoder costs about as much as an epoch.
        prelude, epochs = config.encoder_layers if encoder else 0, self.schedule.epochs * networks
        self.meter = Meter(report, words=words, epochs=epochs, prelude=prelude)
        frozen = self._freeze([*train, *dev])
        types = vocabulary.training_types(train, data.dictionary)
        types += [list(map(vocabulary.word_type, example.forms)) for example in dev]
        items = list(map(Item, types, (e.bundles for e in [*train, *dev]), frozen))
        self.train, self.dev = items[: len(train)], items[len(train) :]

    def _freeze(self, examples: Sequence[Example]) -> list[list[Frozen]]:
        if not self.encoder:
            return [[] for _ in examples]
        return self.encoder.read([example.forms for example in examples], self.meter.preparing)

    def fit(self, network: Network, inventory: Inventory) -> None:
        decoder, lengths = Decoder(inventory, self.device), [len(i.types) for i in self.train]
        targets = [torch.tensor([*map(inventory.target, item.bundles)]) for item in self.train]
        answers = [[inventory.row(bundle) for bundle in item.bundles] for item in self.dev]
        self._standardise(network)

        def loss(batch: list[int]) -> Tensor:
            scores = self._scores(network, [self.train[i] for i in batch])
            gold = torch.cat([targets[i] for i in batch]).to(self.device)
            return _loss(scores, gold, network.sizes)

        rates = {network: self.config.learning_rate, self.encoder: self.config.encoder_rate}
        fit(
            {module: rate for module, rate in rates.items() if module},
            self.schedule,
            self.meter,
            batches=lambda: by_length(lengths, int(self.schedule.batch_words), self.random),
            loss=loss,
            dev=lambda: self._accuracy(network, decoder, answers) if self.dev else {},
        )

    @torch.no_grad()
    def _standardise(self, network: Network) -> None:
        if self.encoder:
            sample = self.random.sample(self.train, min(100, len(self.train)))
            network.standardiser.fit(torch.cat([self.encoder([item.frozen]) for item in sample]))

    def _scores(self, network: Network, items: Sequence[Item]) -> Scores:
        rows: dict[WordType, int] = {}
        numbers = [[rows.setdefault(each, len(rows)) for each in item.types] for item in items]
        words = Ragged.of(numbers, self.device)
        vectors = network.reader(Types.of(list(rows), self.device)).index_select(0, words.items)
        encoded = self.encoder([item.frozen for item in items]) if self.encoder else None
        return network(vectors, words.lengths, encoded)

    def _accuracy(self, network: Network, decoder: Decoder, answers: list[list[Row]]) -> Figures:
        right = words = 0
        for batch in by_length([len(item.types) for item in self.dev], DEV_BATCH_WORDS):
            found = decoder.best(self._scores(network, [self.dev[i] for i in batch]))
            gold = (row for i in batch for row in answers[i])
            decided = [pair for pair in zip(gold, found, strict=True) if UNDECIDED not in pair[0]]
            right += sum(row == guess for row, guess in decided)
            words += len(decided)
        return {"accuracy": round(100 * right / max(1, words), 2)}


def _loss(scores: Scores, gold: Tensor, sizes: list[int]) -> Tensor:
    """Summed over words. `gold` has a column for each category, then one for the bundle."""
    losses = [
        cross_entropy(logits, gold[:, column], ignore_index=UNDECIDED, reduction="sum")
        for column, logits in enumerate(scores.values.split(sizes, 1))
    ]
    loss = torch.stack(losses).mean()
    if scores.bundles is None:
        return loss
    return loss + BUNDLE_WEIGHT * cross_entropy(
        scores.bundles,
        gold[:, -1],
        ignore_index=UNDECIDED,
        reduction="sum",
        label_smoothing=SMOOTHING,
    )
