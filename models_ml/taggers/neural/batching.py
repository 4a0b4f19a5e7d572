"""Batches of about equal length, so that little time goes on padding."""

from collections.abc import Sequence
from random import Random

JITTER = 0.1


def by_length(lengths: Sequence[int], size: int, random: Random | None = None) -> list[list[int]]:
    """The numbers of the items that are not empty, in batches that pad to at most `size`.

    A longer item is a batch of its own. With `random`, batches vary and come in random order.
    """
    keys = [n * random.uniform(1 - JITTER, 1 + JITTER) for n in lengths] if random else lengths
    batches: list[list[int]] = []
    longest = 0
    for number in sorted((i for i, n in enumerate(lengths) if n), key=keys.__getitem__):
        longest = max(longest, lengths[number])
        if not batches or longest * (len(batches[-1]) + 1) > size:
            batches.append([])
            longest = lengths[number]
        batches[-1].append(number)
    if random:
        random.shuffle(batches)
    return batches


def at_random(lengths: Sequence[int], count: int, most: int, random: Random) -> list[list[int]]:
    """Batches of `count` items, for a network that pads nothing. One ends early at length `most`."""
    batches: list[list[int]] = []
    total = 0
    for number in random.sample(range(len(lengths)), len(lengths)):
        if not batches or len(batches[-1]) == count or total + lengths[number] > most:
            batches.append([])
            total = 0
        batches[-1].append(number)
        total += lengths[number]
    return batches
