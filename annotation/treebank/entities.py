"""Named entities in a sentence, and their IOB tags."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

OUTSIDE = "O"


class Entity(NamedTuple):
    start: int  # the position of its first word, counted from 0
    end: int  # one past its last word
    category: str

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(range(self.start, self.end))


def decode(tags: Sequence[str]) -> list[Entity]:
    """From IOB1, IOB2, BIOES or BILOU. A tag that continues nothing opens an entity."""
    found: list[Entity] = []
    open_category = None
    for position, tag in enumerate(tags):
        prefix, _, category = tag.partition("-")
        if category and category == open_category and prefix in ("I", "E", "L"):
            found[-1] = found[-1]._replace(end=position + 1)
        elif category:
            found.append(Entity(position, position + 1, category))
        open_category = category if prefix in ("B", "I") else None
    return found


def encode(length: int, entities: Iterable[Entity]) -> list[str]:
    """In IOB2."""
    tags = [OUTSIDE] * length
    for start, end, category in entities:
        tags[start:end] = [f"B-{category}", *[f"I-{category}"] * (end - start - 1)]
    return tags
