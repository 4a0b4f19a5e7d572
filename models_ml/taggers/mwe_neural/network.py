"""From each word's vector and clues, through a BiLSTM, to its tag, its labels and its category."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from annotation.treebank.mwes import Positions
from models_ml.taggers.morph.batch import Ragged
from models_ml.taggers.morph.network import BiLstm, Layout, Standardiser
from models_ml.taggers.mwe_neural import labels
from models_ml.taggers.mwe_neural.config import NeuralConfig
from models_ml.taggers.neural.chain import Chain

CLUE_SIZE = 128
OUTSIDE_BIAS = 4.0  # where training starts from: few words are in an MWE


class Inventory(NamedTuple):
    tags: list[str]
    categories: list[str]
    clues: list[str]
    planes: int  # none, if training said nothing of MWEs


class Scores(NamedTuple):
    tags: Tensor  # word × tag, the sentences end to end
    categories: Tensor  # sentence × word × category
    labels: Tensor  # sentence × plane × word × label
    lengths: Tensor

    def category(self, rows: Sequence[int], spans: Sequence[Positions]) -> Tensor:
        """For an MWE in each of these sentences, the mean of its words' scores."""
        longest = self.categories.shape[1]
        words = [[row * longest + p for p in span] for row, span in zip(rows, spans, strict=True)]
        bags = Ragged.of(words, self.categories.device)
        return nn.functional.embedding_bag(bags.items, self.categories.flatten(0, 1), bags.starts)


class Network(nn.Module):
    def __init__(self, config: NeuralConfig, inventory: Inventory, encoded: int) -> None:
        super().__init__()
        size = 2 * config.hidden_size
        self.dropout = config.dropout
        self.standardiser = Standardiser(encoded)
        self.projection = nn.Linear(encoded, size)
        self.clues = nn.EmbeddingBag(len(inventory.clues) + 1, CLUE_SIZE, mode="sum")
        self.widen = nn.Linear(CLUE_SIZE, size, bias=False)
        self.layers = nn.ModuleList(BiLstm(size, config.hidden_size) for _ in range(config.layers))
        self.sizes = [
            len(inventory.tags),
            max(1, len(inventory.categories)),
            max(1, inventory.planes) * len(labels.LABELS),
        ]
        self.output = nn.Linear(size, sum(self.sizes))
        self.chain = Chain(labels.transitions())
        nn.init.normal_(self.clues.weight, std=0.05)

    def forward(self, encoded: Tensor, clues: Ragged, lengths: Tensor) -> Scores:
        layout = Layout(lengths.to(encoded.device))
        states = self.projection(self._drop(self.standardiser(encoded)))
        states = states + self.widen(self.clues(clues.items, clues.starts))
        for layer in self.layers:
            states = states + torch.cat(layer(self._drop(states), layout), 1)
        # The chain takes a small step for each word, which a GPU is slow at.
        tags, *rest = self.output(self._drop(states)).cpu().split(self.sizes, 1)
        categories, found = (pad_sequence([*part.split(lengths.tolist())], True) for part in rest)
        found = found.unflatten(2, (-1, len(labels.LABELS))).transpose(1, 2)
        return Scores(tags, categories, found + OUTSIDE_BIAS * labels.OUTSIDE, lengths)

    def _drop(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        return states * torch.rand_like(states).ge_(self.dropout).div_(1 - self.dropout)
