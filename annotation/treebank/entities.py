"""Named entities in a sentence, and their IOB tags."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from lexicon.sources.keys import UNSPACED

OUTSIDE, UNDECIDED = "O", "_"
# What a type may be called, so that every format can hold it.
CATEGORY = r"[^\s|]{1,100}"
TAG = re.compile(rf"O|_|[BIESLUM]-(?!O$){CATEGORY}")
# The prefixes of an entity's only word, and of the first, an inner and the last of several.
SCHEMES = {"IOB2": "BBII", "IOB1": "IIII", "BIOES": "SBIE", "BILOU": "UBIL", "BMES": "SBME"}
# Kana's length mark and the full-width signs belong to no one script.
CLOSE_SET = rf"[{UNSPACED}\u3001-\u303f\u30a0-\u30ff\uff01-\uff60]"
NEEDLESS_SPACE = regex.compile(rf"(?<={CLOSE_SET}) (?={CLOSE_SET})")

Span = tuple[int, int]


class Entity(NamedTuple):
    start: int  # the position of its first word, counted from 0
    end: int  # one past its last word
    category: str

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(range(self.start, self.end))

    @property
    def span(self) -> Span:
        return self.start, self.end


class Annotation(NamedTuple):
    """What is known of a sentence. Words in no entity are outside, unless they are undecided."""

    entities: list[Entity]  # in order, and never overlapping
    undecided: frozenset[int] = frozenset()

    @classmethod
    def from_tags(cls, tags: Sequence[str]) -> "Annotation":
        return cls(decode(tags), frozenset(p for p, tag in enumerate(tags) if tag == UNDECIDED))

    def tags(self, length: int, scheme: str = "IOB2") -> list[str]:
        tags = encode(length, self.entities, scheme)
        for position in self.undecided:
            tags[position] = UNDECIDED
        return tags


def spelled(text: str) -> str:
    """Words that were joined by spaces, closed up where their script has none."""
    return text if text.isascii() else NEEDLESS_SPACE.sub("", text)


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def decode(tags: Sequence[str]) -> list[Entity]:
    """From any of the schemes. A tag that continues nothing opens an entity."""
    found: list[Entity] = []
    open_category = None
    for position, tag in enumerate(tags):
        prefix, _, category = tag.partition("-")
        if category and category == open_category and prefix in ("I", "M", "E", "L"):
            found[-1] = Entity(found[-1].start, position + 1, category)
        elif category:
            found.append(Entity(position, position + 1, category))
        open_category = category if prefix in ("B", "I", "M") else None
    return found


def encode(length: int, entities: Iterable[Entity], scheme: str = "IOB2") -> list[str]:
    tags = [OUTSIDE] * length
    only, first, inner, last = list(SCHEMES[scheme])
    for start, end, category in sorted(entities):
        prefixes = only if end - start == 1 else first + inner * (end - start - 2) + last
        if scheme == "IOB1" and start and tags[start - 1][2:] == category:
            prefixes = f"B{prefixes[1:]}"
        tags[start:end] = [f"{prefix}-{category}" for prefix in prefixes]
    return tags


def scheme_of(tags: Sequence[str]) -> str:
    prefixes = {tag[0] for tag in tags}
    for scheme, telling in (("BMES", "M"), ("BIOES", "SE"), ("BILOU", "UL")):
        if prefixes.intersection(telling):
            return scheme
    opening = [tags[entity.start][0] for entity in decode(tags)]
    return "IOB1" if opening.count("I") > opening.count("B") else "IOB2"
