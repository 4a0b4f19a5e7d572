"""MWEs as label sequences, and what partial gold admits.

A word is Outside, a Single-word MWE, or the Beginning, Inside or End of one. The words in an MWE's
gap take the same labels in lower case, so a gap may hold whole MWEs that have no gaps themselves:

    gave the fire alarm a try
    B    o   b    e     I E

MWEs that share a word or cross go on different planes, each with its own sequence.
"""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from annotation.treebank.mwes import Mwe, Positions, is_contiguous
from models_ml.taggers.protocol import Example

LABELS = "OSBIEosbie"
BOUNDARY = "|"
FOLLOWERS = {"OSE|": "OSB|", "BIose": "IEosb", "bi": "ie"}
MOST_PLANES = 2


def _among(labels: str, known: str = LABELS) -> Tensor:
    return torch.tensor([label in labels for label in known])


OUTSIDE, IN_GAP = _among("Oo"), _among("osbie")
SINGLE, FIRST, MIDDLE, LAST = map(_among, ("Ss", "Bb", "Ii", "Ee"))


def transitions() -> Tensor:
    after = {label: followers for labels, followers in FOLLOWERS.items() for label in labels}
    return torch.stack([_among(after[label], LABELS + BOUNDARY) for label in LABELS + BOUNDARY])


def anything(length: int) -> Tensor:
    return torch.ones(length, len(LABELS), dtype=torch.bool)


def holding(length: int, positions: Positions) -> Tensor:
    """Admits just the sequences in which these words are an MWE."""
    admitted, first, last = anything(length), positions[0], positions[-1]
    admitted[first:last] = IN_GAP
    level = anything(1)[0] if is_contiguous(positions) else ~IN_GAP
    admitted[list(positions)] = MIDDLE & level
    admitted[first], admitted[last] = FIRST & level, (LAST if last > first else SINGLE) & level
    return admitted


def planes_of(mwes: Iterable[Mwe]) -> list[list[Positions]]:
    """Each MWE on the first plane that has room, the longest first."""
    planes: list[list[Positions]] = []
    for span in sorted({mwe.positions for mwe in mwes}, key=lambda span: (-len(span), span)):
        plane = next((p for p in planes if all(_fit(span, other) for other in p)), None)
        if plane is None:
            planes.append(plane := [])
        plane.append(span)
    return planes


def admitted_by(example: Example, planes: int) -> Tensor:
    """Plane × word × label. The words of an MWE that no plane has room for are undecided."""
    length, placed = len(example.forms), planes_of(example.mwes)
    admitted = anything(length).repeat(planes, 1, 1)
    for number, plane in enumerate(admitted):
        spans = placed[number] if number < len(placed) else []
        if example.open_words is not None:
            held = [*spans, *(span for others in placed[planes:] for span in others)]
            plane[sorted(set(range(length)).difference(example.open_words, *held))] = OUTSIDE
        for span in spans:
            plane &= holding(length, span)
    return admitted


def decode(path: Sequence[int]) -> list[Positions]:
    found: list[Positions] = []
    outer: list[int] = []
    inner: list[int] = []
    for position, label in enumerate(LABELS[number] for number in path):
        words = outer if label.isupper() else inner
        if label not in "Oo":
            words.append(position)
        if label in "SEse":
            found.append(tuple(words))
            words.clear()
    return found


def _fit(first: Positions, second: Positions) -> bool:
    """Whether one has no word within the other's extent, and that other has no gap or lies apart."""
    return any(
        not any(inner[0] <= position <= inner[-1] for position in outer)
        and (is_contiguous(inner) or not outer[0] < inner[0] < outer[-1])
        for inner, outer in ((first, second), (second, first))
    )
