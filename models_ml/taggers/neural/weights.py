"""A network's weights as a model file holds them: in half precision."""

import torch
from torch import nn

from models_ml.taggers.modelfile import Arrays


def stored(network: nn.Module) -> Arrays:
    return {name: weights.half().cpu().numpy() for name, weights in network.state_dict().items()}


def restore(network: nn.Module, arrays: Arrays) -> None:
    network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})


def round_as_stored(network: nn.Module) -> None:
    """So that a model just trained tags as its file will."""
    restore(network, stored(network))
