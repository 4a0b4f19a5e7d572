"""What frozen layers have made of sentences, kept for later epochs and later tagging."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

from torch import Tensor

from models_ml.taggers.neural.windows import Window

MOST_BYTES = 1 << 30  # 700,000 pieces of a base-sized encoder


class Frozen(NamedTuple):
    """The frozen layers' output for a window: by piece or, if no layer is tuned, by word."""

    states: Tensor
    window: Window


class Memory:
    """When it is full, it forgets the sentence that was used longest ago."""

    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self.free = most_bytes
        self._kept: OrderedDict[Hashable, list[Frozen]] = OrderedDict()
        self._lock = Lock()
        self._fresh: set[Hashable] | None = None

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """Hide what is older. Its last digits depend on the batch that it was read in."""
        self._fresh = set()
        try:
            yield
        finally:
            self._fresh = None

    def get(self, key: Hashable) -> list[Frozen] | None:
        with self._lock:
            if self._fresh is not None and key not in self._fresh:
                return None
            if key in self._kept:
                self._kept.move_to_end(key)
            return self._kept.get(key)

    def put(self, key: Hashable, sentence: list[Frozen]) -> None:
        with self._lock:
            self.free += _bytes(self._kept.pop(key, [])) - _bytes(sentence)
            self._kept[key] = sentence
            if self._fresh is not None:
                self._fresh.add(key)
            while self.free < 0:
                self.free += _bytes(self._kept.popitem(last=False)[1])


def _bytes(sentence: list[Frozen]) -> int:
    return sum(frozen.states.nbytes for frozen in sentence)


MEMORY = Memory()
