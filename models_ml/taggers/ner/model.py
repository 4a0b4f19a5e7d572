"""The tagger `ner`: a fine-tuned encoder under a CRF that admits only valid IOB2."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import ClassVar, Self, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from annotation.treebank.entities import Entity, decode
from models_ml.taggers import modelfile
from models_ml.taggers.ner.config import NerConfig
from models_ml.taggers.ner.labels import Labels
from models_ml.taggers.ner.network import Head
from models_ml.taggers.ner.scores import score
from models_ml.taggers.neural import weights
from models_ml.taggers.neural.batching import at_random, by_length
from models_ml.taggers.neural.devices import best_device
from models_ml.taggers.neural.encoder import Encoder, Sentences
from models_ml.taggers.neural.fitting import Figures, Meter, Schedule, fit, repeatable
from models_ml.taggers.protocol import Example, Prediction, Report, TrainingData
from workbench.core.errors import UserError

FORMAT = 1
MOST_BATCH_WORDS = 2048  # bounds the memory of a step
TAGGING_WORDS = 512
DEV_SENTENCES = 200  # enough for the learning curve
MOST_REPEATS = 5
SUREST = 1 - 1e-9
Found = TypeVar("Found")


class NerTagger:
    name: ClassVar[str] = "ner"

    def __init__(self, config: NerConfig, categories: Sequence[str]) -> None:
        self.config, self.labels, self.device = config, Labels(categories), best_device()
        depths = {"layers": config.encoder_layers, "tuned": config.tuned_layers}
        self.encoder = Encoder(config.encoder, device=self.device, **depths)
        self.head = Head(self.encoder.size, self.labels, config.dropout).to(self.device)
        self.weights = nn.ModuleList([self.head, self.encoder]).eval()
        self.pieces: list[int] = []  # those whose embeddings are tuned

    @classmethod
    def train(cls, data: TrainingData, config: NerConfig, *, seed: int, report: Report) -> Self:
        train, dev = ([e for e in split if e.says_anything] for split in (data.train, data.dev))
        categories = sorted({entity.category for example in train for entity in example.entities})
        if not categories:
            raise UserError("There is nothing to learn: no training sentence has a settled entity.")
        random = Random(seed)
        with repeatable(seed):
            tagger = cls(config, categories)
            if config.tuned_embeddings:
                tagger._tune(tagger.encoder.pieces_of(f for e in train for f in e.forms))
            tagger._fit(
                _balanced(train),
                Random(0).sample(dev, min(len(dev), DEV_SENTENCES)),
                random,
                report,
            )
        weights.round_as_stored(tagger.weights)
        return tagger

    @classmethod
    def load(cls, path: Path) -> Self:
        model, arrays = modelfile.read(path, cls.name, FORMAT)
        with modelfile.reporting_damage(path):
            tagger = cls(NerConfig(**model["config"]), model["categories"])
            tagger.encoder.check(model["encoder"])
            if model["pieces"]:
                tagger._tune(model["pieces"])
        weights.restore(tagger.weights, arrays)
        return tagger

    def save(self, path: Path) -> None:
        model = {
            "config": asdict(self.config),
            "categories": self.labels.categories,
            "pieces": self.pieces,
            "encoder": self.encoder.fingerprint,
        }
        modelfile.write(path, self.name, FORMAT, model, weights.stored(self.weights))

    def tag(self, sentences: Sentences) -> list[Prediction]:
        return [Prediction(tags, []) for tags in self._decode(sentences, self._best)]

    def entities(self, sentences: Sentences) -> list[list[tuple[Entity, float]]]:
        return self._decode(sentences, self._weighed)

    def _tune(self, pieces: list[int]) -> None:
        self.pieces = pieces
        self.encoder.tune_embeddings(pieces)
        self.weights.eval()

    def _fit(
        self, train: list[Example], dev: list[Example], random: Random, report: Report
    ) -> None:
        config, lengths = self.config, [len(example.forms) for example in train]
        epochs, size = config.epochs_for(len(train)), config.batch_size_for(len(train))
        words = size * sum(lengths) / len(train)

        def figures() -> Figures:
            found = score(dev, self.tag([example.forms for example in dev]))
            return {"entity_f1": found["entity_f1"]} if found["entity_gold"] else {}

        fit(
            {self.head: config.learning_rate, self.encoder: config.encoder_rate},
            Schedule(epochs, words, config.weight_decay, keep_best=False),
            Meter(report, words=sum(lengths), epochs=epochs),
            batches=lambda: at_random(lengths, size, MOST_BATCH_WORDS, random),
            loss=lambda batch: self._loss([train[number] for number in batch]),
            dev=figures,
        )

    def _loss(self, batch: Sequence[Example]) -> Tensor:
        admitted = [self.labels.admitted(len(e.forms), e.entities, e.open_words) for e in batch]
        scores, lengths = self._scores([example.forms for example in batch])
        loss = self.head.chain.loss(scores, lengths, self._padded(admitted))
        rejected = [(row, span) for row, example in enumerate(batch) for span in example.literals]
        if not rejected:
            return loss
        # A rejected span is no entity, though its words may lie in another.
        rows = [row for row, _ in rejected]
        holding = self._padded([self.labels.holding(scores.shape[1], span) for _, span in rejected])
        chances = self.head.chain.log_probability(scores[rows], lengths[rows], holding).exp()
        return loss - (-SUREST * chances).log1p().sum().float()

    def _scores(self, batch: Sentences) -> tuple[Tensor, Tensor]:
        return self.head(self.encoder(self.encoder.read(batch)), [len(forms) for forms in batch])

    def _padded(self, admitted: list[Tensor]) -> Tensor:
        return pad_sequence(admitted, True, True).to(self.device)

    @torch.no_grad()
    def _decode(
        self, sentences: Sentences, read: Callable[[Tensor, Tensor], list[list[Found]]]
    ) -> list[list[Found]]:
        found: dict[int, list[Found]] = {}
        for batch in by_length([len(forms) for forms in sentences], TAGGING_WORDS):
            answers = read(*self._scores([sentences[number] for number in batch]))
            found.update(zip(batch, answers, strict=True))
        return [found.get(number, []) for number in range(len(sentences))]

    def _best(self, scores: Tensor, lengths: Tensor) -> list[list[str]]:
        paths = self.head.chain.best(scores, lengths)
        return [[self.labels.names[number] for number in path] for path in paths]

    def _weighed(self, scores: Tensor, lengths: Tensor) -> list[list[tuple[Entity, float]]]:
        marginals = self.head.chain.marginals(scores, lengths).cpu()
        return [
            [(entity, self.labels.confidence(own[: len(tags)], entity)) for entity in decode(tags)]
            for tags, own in zip(self._best(scores, lengths), marginals, strict=True)
        ]


def _balanced(train: list[Example]) -> list[Example]:
    """Repeat the complete sentences where they are few. Alone, the others make every word a name."""
    complete = [example for example in train if example.open_words is not None]
    times = min(MOST_REPEATS, (len(train) - len(complete)) // max(1, len(complete)))
    return train + complete * (times - 1)
