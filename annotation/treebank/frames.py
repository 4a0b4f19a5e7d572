"""A spelling as the flexible matcher reads it: the words to find, and the slots between them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from annotation.treebank.mwes import Positions
from lexicon.sources.flexibility import FIXED, OPEN
from lexicon.sources.keys import match_key

OWNER, OBJECT = "owner", "object"
ELLIPSES = ("…", ". . .")
SLOTS = {
    **dict.fromkeys(["one ' s", "someone ' s", "somebody ' s", "something ' s"], OWNER),
    **dict.fromkeys(["someone", "somebody", "something", *ELLIPSES], OBJECT),
}
REFLEXIVE = "oneself"
POSSESSIVES = frozenset({"my", "your", "his", "her", "its", "our", "their", "whose", "thy", "ur"})
# Here a headword ends with its verb, whose particle is written as part of it or stands apart.
SPLITTING = frozenset({"de", "nl", "af", "lb", "hu"})
SHORTEST_PARTICLE, SHORTEST_VERB = 2, 3

# For each term of a frame, the words that may be it, in the order of the sentence.
Places = list[list[Positions]]


class Frame(NamedTuple):
    terms: tuple[str, ...]  # match keys
    slots: tuple[str, ...]  # the slot before each term, or ""
    flexibility: str
    split: bool = False  # whether the last two terms are a verb and its particle


def is_possessive(key: str) -> bool:
    return key in POSSESSIVES or key.endswith(("' s", "'"))


def frames_of(
    spelling: str, flexibility: str, language: str, key_of: Callable[[str], str]
) -> Iterator[Frame]:
    """None for a fixed spelling without slots, which needs no more than its exact words."""
    keys = [key for word in spelling.split() if (key := key_of(word))]
    frame = _with_slots(keys, flexibility)
    if frame.terms and (flexibility != FIXED or any(frame.slots) or REFLEXIVE in keys):
        yield frame
        if flexibility == OPEN and language in SPLITTING:
            yield from _split_and_joined(frame)


def is_flexible(spelling: str, flexibility: str) -> bool:
    """Whether it can match anything but its exact words."""
    return any(frames_of(spelling, flexibility, "", match_key))


def _with_slots(keys: list[str], flexibility: str) -> Frame:
    # "Start something" would be every "start", and "or something" every "or".
    has_slots = sum(key not in SLOTS for key in keys) >= 2
    terms, slots, slot = [], [], ""
    for number, key in enumerate(keys):
        kind = SLOTS.get(key, "") if has_slots else ""
        if kind == OBJECT and flexibility != OPEN and number in (0, len(keys) - 1):
            kind = kind if key in ELLIPSES else ""  # as in "something of a"
        if not kind:
            terms.append(key)
            slots.append(slot)
        slot = kind
    return Frame(tuple(terms), tuple(slots), flexibility)


def _split_and_joined(frame: Frame) -> Iterator[Frame]:
    """The frames for “ablehnen” as “lehnen … ab”, and “schief gehen” as “schiefgehen”.

    Every cut is tried: a wrong one gives no words that a sentence has.
    """
    *rest, verb = frame.terms
    for cut in range(SHORTEST_PARTICLE, len(verb) - SHORTEST_VERB + 1):
        yield Frame((*rest, verb[cut:], verb[:cut]), (*frame.slots, ""), OPEN, split=True)
    if rest:
        yield Frame((*rest[:-1], rest[-1] + verb), frame.slots[:-1], OPEN)
