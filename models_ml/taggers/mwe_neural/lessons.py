"""What a training sentence teaches, and the loss of a batch of them.

The chain's loss sums over every label sequence that the gold admits, and a literal use adds
-log(1 - P(those words are an MWE)). Were that all, a corpus labelled only on lexicon matches would
never show a word outside an MWE. So in such a sentence the words that nothing matches are presumed
outside, at a small weight. A sentence with no MWE label at all teaches only its tags.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from models_ml.taggers.mwe_neural import labels
from models_ml.taggers.mwe_neural.evidence import Hint
from models_ml.taggers.mwe_neural.network import Scores
from models_ml.taggers.neural.chain import Chain
from models_ml.taggers.protocol import Example

UNDECIDED = -100
SMOOTHING = 0.02
CATEGORY_WEIGHT = 0.5
TAG_WEIGHT = 0.5


class Claim(NamedTuple):
    """That a plane's sequence is among those admitted or, if `denied`, is not."""

    plane: int
    admitted: Tensor
    weight: float = 1.0
    denied: bool = False


class Lesson(NamedTuple):
    example: Example
    hints: list[Hint]
    claims: list[Claim]


def completed(train: Sequence[Example]) -> list[Example]:
    """A sentence that covers every category of the training MWEs is complete, to this tagger."""
    categories = {mwe.category for example in train for mwe in example.mwes}
    return [
        replace(one, open_words=[]) if categories and categories.issubset(one.covers) else one
        for one in train
    ]


def speaks_of_mwes(example: Example) -> bool:
    marked = example.open_words is not None and len(example.open_words) < len(example.forms)
    return bool(marked or example.mwes or example.literals)


def lesson(example: Example, hints: list[Hint], planes: int, presumption: float) -> Lesson:
    claims: list[Claim] = []
    if not speaks_of_mwes(example):
        return Lesson(example, hints, claims)
    gold = {mwe.positions for mwe in example.mwes}
    literals = [labels.holding(len(example.forms), s) for s in example.literals if s not in gold]
    for plane, admitted in enumerate(labels.admitted_by(example, planes)):
        claims.append(Claim(plane, admitted))
        possible = (literal for literal in literals if (literal & admitted).any(1).all())
        claims += [Claim(plane, literal, denied=True) for literal in possible]
    if example.open_words is None and presumption:
        matched = {h.positions for h in hints if h.is_match} - gold.union(example.literals)
        presumed = replace(example, open_words=[p for span in matched for p in span])
        each = enumerate(labels.admitted_by(presumed, planes))
        claims += [Claim(plane, admitted, presumption) for plane, admitted in each]
    return Lesson(example, hints, claims)


def loss(
    batch: Sequence[Lesson],
    scores: Scores,
    chain: Chain,
    tags: Mapping[str, int],
    categories: Mapping[str, int],
) -> Tensor:
    gold = torch.tensor(
        [tags.get(tag or "", UNDECIDED) for one in batch for tag in one.example.tags]
    )
    total = TAG_WEIGHT * cross_entropy(
        scores.tags, gold, ignore_index=UNDECIDED, reduction="sum", label_smoothing=SMOOTHING
    )
    if mwes := [(row, mwe) for row, one in enumerate(batch) for mwe in one.example.mwes]:
        found = scores.category([row for row, _ in mwes], [mwe.positions for _, mwe in mwes])
        gold = torch.tensor([categories[mwe.category] for _, mwe in mwes])
        total = total + CATEGORY_WEIGHT * cross_entropy(found, gold, reduction="sum")
    if claims := [(row, claim) for row, one in enumerate(batch) for claim in one.claims]:
        total = total + _claims_loss(scores, chain, *zip(*claims, strict=True))
    return total


def log_probabilities(
    scores: Scores, chain: Chain, rows: Sequence[int], claims: Sequence[Claim]
) -> Tensor:
    """Of what each claim admits, in the sentence of its row."""
    admitted = pad_sequence([claim.admitted for claim in claims], True, True)
    found = scores.labels[list(rows), [claim.plane for claim in claims], : admitted.shape[1]]
    return chain.log_probability(found, scores.lengths[list(rows)], admitted)


def _claims_loss(
    scores: Scores, chain: Chain, rows: Sequence[int], claims: Sequence[Claim]
) -> Tensor:
    found = log_probabilities(scores, chain, rows, claims)
    opposite = (-found.clamp(max=-1e-9).expm1()).log()
    found = torch.where(torch.tensor([claim.denied for claim in claims]), opposite, found)
    weights = torch.tensor([claim.weight for claim in claims])
    return -(weights * found.masked_fill(found.isinf(), 0)).sum().float()
