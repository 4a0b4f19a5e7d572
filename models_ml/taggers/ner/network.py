"""From the encoder's word vectors to the scores of IOB2 labels, and the chain over them."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from models_ml.taggers.ner.labels import Labels
from models_ml.taggers.neural.chain import Chain


class Head(nn.Module):
    def __init__(self, size: int, labels: Labels, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(size, len(labels.names))
        self.chain = Chain(labels.allowed())

    def forward(self, words: Tensor, lengths: Sequence[int]) -> tuple[Tensor, Tensor]:
        """The padded scores and the lengths, as the chain takes them."""
        scores = self.output(self.dropout(words)).split(list(lengths))
        return pad_sequence(list(scores), True), torch.tensor(lengths, device=words.device)
