"""IOB2 labels by number: which may follow which, and which a partly annotated sentence admits."""

from collections.abc import Sequence

import torch
from torch import Tensor

from annotation.treebank.entities import OUTSIDE, Entity, encode
from annotation.treebank.mwes import Positions


class Labels:
    def __init__(self, categories: Sequence[str]) -> None:
        self.categories = list(categories)
        self.names = [OUTSIDE, *(f"{prefix}-{each}" for each in categories for prefix in "BI")]
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.inside = torch.tensor([name.startswith("I-") for name in self.names])

    def allowed(self) -> Tensor:
        """As `Chain` takes it."""
        names = [*self.names, OUTSIDE]
        return torch.tensor([[b[0] != "I" or a[1:] == b[1:] for b in names] for a in names])

    def admitted(
        self, length: int, entities: Sequence[Entity], open_words: Sequence[int] | None = None
    ) -> Tensor:
        """Each word's possible labels. With no `open_words`, only the entities are known."""
        gold = torch.tensor([self.numbers[tag] for tag in encode(length, entities)])
        free = torch.full([length], open_words is None)
        free[list(open_words or ())] = True
        admitted = gold[:, None] == torch.arange(len(self.names))
        admitted[free & (gold == 0)] = True
        for entity in entities:
            admitted[entity.end : entity.end + 1] &= ~self.inside
        return admitted

    def holding(self, length: int, span: Positions) -> Tensor:
        """The labels under which exactly these words are an entity, of whatever type."""
        admitted = torch.ones(length, len(self.names), dtype=torch.bool)
        admitted[span[0]] = torch.tensor([name.startswith("B-") for name in self.names])
        admitted[span[0] + 1 : span[-1] + 1] = self.inside
        admitted[span[-1] + 1 : span[-1] + 2] = ~self.inside
        return admitted

    def confidence(self, marginals: Tensor, entity: Entity) -> float:
        """The probability of its least likely label, or that it ends where it does, if lower."""
        start, end, category = entity
        first, inner = (self.numbers[f"{prefix}-{category}"] for prefix in "BI")
        ends = 1 - marginals[end : end + 1, inner]
        chances = [marginals[start : start + 1, first], marginals[start + 1 : end, inner], ends]
        return round(float(torch.cat(chances).min()), 3)
