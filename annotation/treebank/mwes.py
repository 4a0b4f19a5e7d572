"""MWEs in a sentence, and PARSEME's codes for them: `1:ADV` on the first word, `1` on the rest."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

NONE, UNKNOWN = "*", "_"
DEFAULT_CATEGORY = "MWE"
CODES = r"\d+(?::[^;|\s()]+)?(?:;\d+(?::[^;|\s()]+)?)*"
VALID_CODES = re.compile(r"[*_]|\d+(?::[^;]+)?(?:;\d+(?::[^;]+)?)*")

Positions = tuple[int, ...]


class Mwe(NamedTuple):
    positions: Positions  # of its words, counted from 0
    category: str


def is_contiguous(positions: Positions) -> bool:
    return positions[-1] - positions[0] + 1 == len(positions)


def lies_inside(inner: Positions, outer: Positions) -> bool:
    """Whether every word of `inner` is a word of `outer`. One in its gap is not."""
    return set(inner).issubset(outer)


def is_covered_by(inner: Positions, outer: Positions, *, embeddable: bool) -> bool:
    """Whether an MWE `outer` leaves nothing to decide about `inner`.

    As in PARSEME, “let out” may be an MWE of its own within “let the cat out of the bag”.
    """
    return inner == outer if embeddable else lies_inside(inner, outer)


def decode(codes: Sequence[str]) -> list[Mwe]:
    members: dict[str, dict[int, None]] = {}
    categories: dict[str, str] = {}
    for position, cell in enumerate(codes):
        if cell in (NONE, UNKNOWN):
            continue
        for code in cell.split(";"):
            number, _, category = code.partition(":")
            members.setdefault(number, {})[position] = None
            if category:
                categories.setdefault(number, category)
    return [Mwe(tuple(words), categories.get(n, DEFAULT_CATEGORY)) for n, words in members.items()]


def encode(length: int, mwes: Iterable[Mwe], unknown: Iterable[int] = ()) -> list[str]:
    """A code for each word. Words in no MWE get `_` if they are `unknown`, else `*`."""
    codes: dict[int, list[str]] = {position: [] for position in unknown}
    for number, (positions, category) in enumerate(sorted(mwes), 1):
        for position in positions:
            code = f"{number}:{category}" if position == positions[0] else str(number)
            codes.setdefault(position, []).append(code)
    cells = [NONE] * length
    for position, listed in codes.items():
        cells[position] = ";".join(listed) or UNKNOWN
    return cells
