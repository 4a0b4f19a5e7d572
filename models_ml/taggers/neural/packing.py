"""Transformer layers over windows laid end to end, so that a random batch pays for no padding.

Only attention, a small share of the work, sees padded rows: those of windows of like length.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from models_ml.taggers.neural.batching import by_length

GROUP_PIECES = 1024


class Group(NamedTuple):
    rows: Tensor  # (windows, longest): where each piece lies among the packed states
    real: Tensor  # false for padding


def run(layers: Iterable[Any], states: Tensor, lengths: Sequence[int]) -> Tensor:
    """`states` has a row for each piece of each window, and so has the result."""
    groups, back = _layout(lengths, states.device)
    for layer in layers:
        attended = _attend(layer.attention.self, states, groups).index_select(0, back)
        states = layer.attention.output(attended, states)
        states = layer.output(layer.intermediate(states), states)
    return states


def _layout(lengths: Sequence[int], device: torch.device) -> tuple[list[Group], Tensor]:
    """The groups, and where each piece lies among their padded rows."""
    sizes = torch.tensor(lengths)
    starts, groups = sizes.cumsum(0) - sizes, []
    for batch in by_length(lengths, GROUP_PIECES):
        places = torch.arange(int(sizes[batch].max()))
        real = places < sizes[batch, None]
        groups.append(Group((starts[batch, None] + places) * real, real))
    rows, real = (
        torch.cat([each.flatten() for each in part]) for part in zip(*groups, strict=True)
    )
    back = real.nonzero()[:, 0][rows[real].argsort()]
    return [Group(g.rows.to(device), g.real.to(device)) for g in groups], back.to(device)


def _attend(attention: Any, states: Tensor, groups: Sequence[Group]) -> Tensor:
    projected = [part(states) for part in (attention.query, attention.key, attention.value)]
    dropout = attention.dropout.p if attention.training else 0.0
    found = []
    for rows, real in groups:
        shape = (*rows.shape, attention.num_attention_heads, -1)
        query, key, value = (
            part.index_select(0, rows.flatten()).view(shape).transpose(1, 2) for part in projected
        )
        mixed = scaled_dot_product_attention(query, key, value, real[:, None, None, :], dropout)
        found.append(mixed.transpose(1, 2).reshape(rows.numel(), -1))
    return torch.cat(found)
