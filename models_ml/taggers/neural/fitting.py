"""The training loop of every neural tagger: AdamW, a warm-up, linear decay, the best epoch on dev."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor, nn

from models_ml.taggers.neural.devices import seeded, without_denormals
from models_ml.taggers.neural.memory import MEMORY
from models_ml.taggers.protocol import Report

Batch = TypeVar("Batch")
Figures = Mapping[str, float]


class Schedule(NamedTuple):
    epochs: int
    batch_words: float  # in a typical batch. Each loss is divided by it, so all words weigh alike.
    weight_decay: float
    warm_up: float = 0.1  # the share of the steps over which the rates rise
    decay: float = 1.0  # the share of the rates that is gone by the end
    clip: float = 1.0  # the gradient's greatest norm, or 0
    betas: tuple[float, float] = (0.9, 0.999)
    keep_best: bool = True  # else the last epoch is kept, and dev only draws the curve


class Meter:
    """A training's progress. Work is counted in epochs, and the `prelude` comes before the first."""

    def __init__(self, report: Report, *, words: int, epochs: int, prelude: float = 0) -> None:
        self.report, self.words, self.prelude, self.epochs = report, words, prelude, epochs
        self.epochs_done = 0

    def preparing(self, done: int, total: int) -> None:
        self.show(self.prelude * (done / total - 1), {})

    def show(self, share: float, figures: Figures) -> None:
        done, work = self.prelude + self.epochs_done + share, self.prelude + self.epochs
        self.report(round(done * self.words), round(work * self.words), figures)


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """For a whole training, whose result must not depend on what this process did before."""
    with seeded(seed), without_denormals(), MEMORY.afresh():
        yield


def fit(
    rates: Mapping[nn.Module, float],
    schedule: Schedule,
    meter: Meter,
    *,
    batches: Callable[[], Sequence[Batch]],
    loss: Callable[[Batch], Tensor],
    dev: Callable[[], Figures],
) -> None:
    """Train each module at its peak rate, and leave them in evaluation mode.

    `batches` gives one epoch's, and `loss` is summed over a batch's words. The first of `dev`'s
    figures chooses the epoch to keep; if it has none, that is the last.
    """
    weights, optimiser = nn.ModuleList(rates), _optimiser(rates, schedule)
    best, kept = -torch.inf, None
    for epoch in range(schedule.epochs):
        weights.train()
        steps, total = batches(), 0.0
        for step, batch in enumerate(steps):
            meter.show(step / len(steps), {})
            done = (epoch + (step + 0.5) / len(steps)) / schedule.epochs
            total += _step(optimiser, loss(batch), schedule, done)
        weights.eval()
        with torch.no_grad():
            figures = dev()
        if schedule.keep_best and figures and (score := next(iter(figures.values()))) >= best:
            best, kept = score, deepcopy(weights.state_dict())
        meter.epochs_done += 1
        meter.show(
            0, {"epoch": meter.epochs_done, "loss": round(total / meter.words, 4), **figures}
        )
    if kept:
        weights.load_state_dict(kept)


def _optimiser(rates: Mapping[nn.Module, float], schedule: Schedule) -> torch.optim.Optimizer:
    groups = [{"params": [*module.parameters()], "peak": rate} for module, rate in rates.items()]
    return torch.optim.AdamW(
        [group for group in groups if group["params"]],
        betas=schedule.betas,
        weight_decay=schedule.weight_decay,
        fused=True,
    )


def _step(optimiser: torch.optim.Optimizer, loss: Tensor, schedule: Schedule, done: float) -> float:
    for group in optimiser.param_groups:
        group["lr"] = group["peak"] * min(done / schedule.warm_up, 1 - schedule.decay * done)
    (loss / schedule.batch_words).backward()
    if schedule.clip:
        weights = [each for group in optimiser.param_groups for each in group["params"]]
        nn.utils.clip_grad_norm_(weights, schedule.clip)
    optimiser.step()
    optimiser.zero_grad()
    return loss.item()
