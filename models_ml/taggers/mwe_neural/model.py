"""The tagger `mwe-neural`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from random import Random
from typing import ClassVar, Self

import torch
from torch import Tensor, nn

from annotation.treebank.mwes import Mwe, Positions
from models_ml.taggers import metrics, modelfile
from models_ml.taggers.morph.batch import Ragged
from models_ml.taggers.mwe_neural import labels, lessons
from models_ml.taggers.mwe_neural.config import NeuralConfig
from models_ml.taggers.mwe_neural.evidence import Evidence, Hint, spelling_clues
from models_ml.taggers.mwe_neural.lessons import Claim, Lesson
from models_ml.taggers.mwe_neural.network import Inventory, Network, Scores
from models_ml.taggers.neural import weights
from models_ml.taggers.neural.batching import by_length
from models_ml.taggers.neural.devices import best_device
from models_ml.taggers.neural.encoder import Encoder, Sentences
from models_ml.taggers.neural.fitting import Figures, Meter, Schedule, fit, repeatable
from models_ml.taggers.protocol import Example, Prediction, Report, TrainingData
from models_ml.taggers.readings import no_opinion, nothing_to_learn

FORMAT = 1
NO_TAG = "_"
TAGGING_WORDS = 1024
CLAIM_WORDS = 50_000  # bounds the memory of the chain, which takes a row for each candidate
FEWEST_BATCHES = 20  # an epoch, so that a small corpus gets enough steps
DEV_SENTENCES = 1000  # enough to draw the curves by
AVERAGED = 5  # of a frozen encoder's layers. The lower ones know more of the word itself.
# Taken off the score of being outside an MWE when tagging: F1 gains by finds at just under even odds.
LENIENCY = 0.3
BETAS = (0.9, 0.98)
READING_EPOCHS = 1.7  # for the progress bar: what a frozen layer costs

Place = tuple[int, Positions]  # a row of a batch, and some of that sentence's words


class MweNeural:
    name: ClassVar[str] = "mwe-neural"

    def __init__(self, config: NeuralConfig, inventory: Inventory, evidence: Evidence) -> None:
        self.config, self.inventory, self.evidence = config, inventory, evidence
        self.device = best_device()
        depths = {"layers": config.encoder_layers, "tuned": config.tuned_layers}
        self.encoder = Encoder(config.encoder, device=self.device, averaged=AVERAGED, **depths)
        self.network = Network(config, inventory, self.encoder.size).to(self.device)
        self.network.chain.cpu()
        self.weights = nn.ModuleList([self.network, self.encoder]).eval()
        self.numbers = _numbered(inventory.clues)

    @classmethod
    def train(cls, data: TrainingData, config: NeuralConfig, *, seed: int, report: Report) -> Self:
        report(0, 1, {})
        train, dev = ([*filter(_teaches, s)] for s in (lessons.completed(data.train), data.dev))
        if not any(e.mwes or e.literals or any(e.tags) for e in train):
            raise nothing_to_learn()
        evidence, hints = Evidence.learn(replace(data, train=train))
        config = replace(config, encoder=config.encoder_for(data.language))
        with repeatable(seed):
            tagger = cls(config, _inventory(train, hints), evidence)
            taught = [
                lessons.lesson(example, found, tagger.inventory.planes, config.presumption)
                for example, found in zip(train, hints, strict=True)
            ]
            dev = Random(0).sample(dev, min(len(dev), DEV_SENTENCES))
            tagger._fit(taught, dev, Random(seed), report)
        weights.round_as_stored(tagger.weights)
        return tagger

    @classmethod
    def load(cls, path: Path) -> Self:
        model, arrays = modelfile.read(path, cls.name, FORMAT)
        with modelfile.reporting_damage(path):
            evidence = Evidence(**model["evidence"])
            tagger = cls(NeuralConfig(**model["config"]), Inventory(**model["inventory"]), evidence)
            tagger.encoder.check(model["encoder"])
        weights.restore(tagger.weights, arrays)
        return tagger

    def save(self, path: Path) -> None:
        model = {
            "config": asdict(self.config),
            "inventory": self.inventory._asdict(),
            "encoder": self.encoder.fingerprint,
            "evidence": {part.name: getattr(self.evidence, part.name) for part in fields(Evidence)},
        }
        modelfile.write(path, self.name, FORMAT, model, weights.stored(self.weights))

    @torch.no_grad()
    def tag(self, sentences: Sentences) -> list[Prediction]:
        found = [Prediction([], []) for _ in sentences]
        for batch, scores in self._read(sentences, [()] * len(sentences)):
            best = scores.tags.argmax(1).split(scores.lengths.tolist())
            for number, tags, mwes in zip(batch, best, self._mwes(scores), strict=True):
                found[number] = Prediction([self.inventory.tags[t] for t in tags.tolist()], mwes)
        return found

    @torch.no_grad()
    def probabilities(
        self, sentences: Sentences, candidates: Sequence[Sequence[Mwe]]
    ) -> list[list[float]]:
        """The candidates on the same words share the probability that those words are an MWE."""
        found = [no_opinion(asked) for asked in candidates]
        if self.inventory.planes:
            wanted = [
                forms if asked else () for forms, asked in zip(sentences, candidates, strict=True)
            ]
            for batch, scores in self._read(wanted, candidates):
                for row, mwe, chance in self._weigh(scores, [candidates[n] for n in batch]):
                    found[batch[row]][mwe] = chance
        return [[each[mwe] for mwe in asked] for each, asked in zip(found, candidates, strict=True)]

    def _fit(self, train: list[Lesson], dev: list[Example], random: Random, report: Report) -> None:
        config, lengths = self.config, [len(one.example.forms) for one in train]
        words, inventory = sum(lengths), self.inventory
        epochs, size = (
            config.epochs_for(words),
            min(config.batch_words, words // FEWEST_BATCHES + 1),
        )
        meter = Meter(
            report, words=words, epochs=epochs, prelude=READING_EPOCHS * self.encoder.split
        )
        frozen = self.encoder.read([one.example.forms for one in train], meter.preparing)
        with torch.no_grad():
            self.network.standardiser.fit(self.encoder(random.sample(frozen, min(len(train), 200))))
        numbers = _numbered(inventory.tags), _numbered(inventory.categories)

        def loss(batch: list[int]) -> Tensor:
            taught = [train[number] for number in batch]
            scores = self._scores(
                [one.example.forms for one in taught],
                [one.hints for one in taught],
                self.encoder([frozen[number] for number in batch]),
                lambda: random.random() >= config.clue_dropout,
            )
            return lessons.loss(taught, scores, self.network.chain, *numbers)

        # The last epoch is kept: F1 on a few hundred MWEs is too noisy to choose one by.
        schedule = Schedule(epochs, size, config.weight_decay, 0.05, betas=BETAS, keep_best=False)
        fit(
            {self.network: config.learning_rate, self.encoder: config.encoder_rate},
            schedule,
            meter,
            batches=lambda: by_length(lengths, size, random),
            loss=loss,
            dev=lambda: self._figures(dev),
        )

    def _figures(self, dev: Sequence[Example]) -> Figures:
        found = metrics.score(dev, self.tag([example.forms for example in dev]))
        known = {"mwe_f1": found["mwe_gold"], "accuracy": any(any(e.tags) for e in dev)}
        return {name: found[name] for name, is_known in known.items() if is_known}

    def _read(
        self, sentences: Sentences, asked: Sequence[Sequence[Mwe]]
    ) -> Iterator[tuple[list[int], Scores]]:
        for batch in by_length([len(forms) for forms in sentences], TAGGING_WORDS):
            chosen = [sentences[number] for number in batch]
            hints = [self.evidence.hints(sentences[number], asked[number]) for number in batch]
            yield batch, self._scores(chosen, hints, self.encoder(self.encoder.read(chosen)))

    def _scores(
        self,
        sentences: Sentences,
        hints: Sequence[Sequence[Hint]],
        encoded: Tensor,
        keep: Callable[[], bool] = lambda: True,
    ) -> Scores:
        """`keep` draws which clues the network sees. A match's come or go together."""
        rows = []
        for forms, found in zip(sentences, hints, strict=True):
            clues = [[clue for clue in spelling_clues(form) if keep()] for form in forms]
            for position, clue in (pair for hint in found if keep() for pair in hint.clues()):
                clues[position].append(clue)
            rows += [
                [self.numbers[c] for c in dict.fromkeys(w) if c in self.numbers] for w in clues
            ]
        lengths = torch.tensor([len(forms) for forms in sentences])
        return self.network(encoded, Ragged.of(rows, self.device), lengths)

    def _mwes(self, scores: Scores) -> list[list[Mwe]]:
        found: list[list[Mwe]] = [[] for _ in scores.lengths]
        lenient = scores.labels - LENIENCY * labels.OUTSIDE
        spans = {
            (row, span)
            for plane in range(self.inventory.planes if self.inventory.categories else 0)
            for row, path in enumerate(self.network.chain.best(lenient[:, plane], scores.lengths))
            for span in labels.decode(path)
        }
        if ordered := sorted(spans):
            best = scores.category(*zip(*ordered, strict=True)).argmax(1).tolist()
            for (row, span), category in zip(ordered, best, strict=True):
                found[row].append(Mwe(span, self.inventory.categories[category]))
        return found

    def _weigh(
        self, scores: Scores, asked: Sequence[Sequence[Mwe]]
    ) -> Iterator[tuple[int, Mwe, float]]:
        """Each row's candidates, with their probabilities."""
        rivals: dict[Place, list[str]] = defaultdict(list)
        for row, mwes in enumerate(asked):
            for positions, category in dict.fromkeys(mwes):
                rivals[row, positions].append(category)
        chances = dict(self._chances(scores, list(rivals)))
        known = scores.category(*zip(*rivals, strict=True)).softmax(1).tolist()
        for (row, span), each in zip(rivals, known, strict=True):
            shares = dict(zip(self.inventory.categories, each, strict=False))
            odds = {category: shares.get(category, 0) + 0.01 for category in rivals[row, span]}
            for category, share in odds.items():
                yield row, Mwe(span, category), chances[row, span] * share / sum(odds.values())

    def _chances(self, scores: Scores, places: list[Place]) -> Iterator[tuple[Place, float]]:
        """That each is an MWE on some plane."""
        lengths, planes = scores.lengths.tolist(), range(self.inventory.planes)
        for batch in by_length([lengths[row] for row, _ in places], CLAIM_WORDS):
            chosen = [places[number] for number in batch]
            held = (labels.holding(lengths[row], span) for row, span in chosen)
            claims = [Claim(plane, admitted) for admitted in held for plane in planes]
            rows = [row for row, _ in chosen for _ in planes]
            found = lessons.log_probabilities(scores, self.network.chain, rows, claims)
            on_any = 1 - (1 - found.exp()).view(len(chosen), -1).prod(1)
            yield from zip(chosen, on_any.clamp(0, 1).tolist(), strict=True)


def _teaches(example: Example) -> bool:
    return any(example.tags) or lessons.speaks_of_mwes(example)


def _numbered(names: Sequence[str]) -> dict[str, int]:
    return {name: number for number, name in enumerate(names)}


def _inventory(train: Sequence[Example], hints: Sequence[Sequence[Hint]]) -> Inventory:
    clues = Counter(clue for e in train for form in e.forms for clue in spelling_clues(form))
    clues.update(clue for found in hints for hint in found for _, clue in hint.clues())
    planes = max(len(labels.planes_of(e.mwes)) or bool(e.literals) for e in train)
    return Inventory(
        sorted({tag for example in train for tag in example.tags if tag}) or [NO_TAG],
        sorted({mwe.category for example in train for mwe in example.mwes}),
        sorted(clue for clue, count in clues.items() if count > 1),
        min(int(planes), labels.MOST_PLANES),
    )
