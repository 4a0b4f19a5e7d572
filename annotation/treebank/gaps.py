"""Finding a frame by word order alone, in time that grows with words × terms × gap."""

from collections.abc import Iterator, Sequence, Set

from annotation.treebank.frames import OWNER, SPLITTING, Frame, Places, is_possessive
from annotation.treebank.mwes import Positions

# The most words in one gap. German puts most of a clause between a verb and its particle.
GAP, SLOT_GAP, CLAUSE_GAP = 4, 5, 20
STOPS = frozenset(".;:!?؛。；")
BOUNDARIES = STOPS | frozenset(",،，")
# An English verb follows the rest of its expression only where that ends in a noun.
PARTICLES = frozenset(
    {"about", "across", "after", "against", "ahead", "along", "apart", "around", "as", "aside"}
    | {"at", "away", "back", "by", "down", "for", "forward", "from", "in", "into", "it", "of"}
    | {"off", "on", "onto", "out", "over", "round", "through", "to", "together", "up", "upon"}
    | {"with"}
)


def adjacent(frame: Frame, places: Places, keys: Sequence[str]) -> list[Positions]:
    """The terms in order, with nothing between them but what fills the slots."""
    return _in_order(places, frame.slots, keys, 0, BOUNDARIES)


def with_gaps(frame: Frame, places: Places, keys: Sequence[str], language: str) -> list[Positions]:
    """The terms near each other, in order or with the verb moved."""
    if language not in SPLITTING:
        return _in_any_order(frame, places, keys, language, GAP, BOUNDARIES)
    if found := _in_any_order(frame, places, keys, language, CLAUSE_GAP, BOUNDARIES):
        return found
    # The last word of a clause may come after an insertion between commas.
    found = _in_any_order(frame, places, keys, language, CLAUSE_GAP, STOPS)
    return [match for match in found if ends_clause(match, keys)]


def ends_clause(match: Positions, keys: Sequence[str]) -> bool:
    return BOUNDARIES.issuperset(keys[match[-1] + 1 : match[-1] + 2])


def _in_any_order(
    frame: Frame, places: Places, keys: Sequence[str], language: str, gap: int, stops: Set[str]
) -> list[Positions]:
    found: list[Positions] = []
    taken: set[int] = set()
    for order in dict.fromkeys(_orders(frame, language)):
        slots = [frame.slots[term] for term in order]
        matches = _in_order([places[term] for term in order], slots, keys, gap, stops)
        found += (matches := [match for match in matches if taken.isdisjoint(match)])
        taken.update(*matches)
    return found


def _orders(frame: Frame, language: str) -> Iterator[tuple[int, ...]]:
    written = tuple(range(len(frame.terms)))
    yield written
    if language == "en":
        if len(written) > 1 and frame.terms[-1] not in PARTICLES:
            yield (*written[1:], 0)  # the decision was made
            yield (*written[1:-2], 0, *written[1:][-2:])  # the bull was taken by the horns
        return
    for verb in written[-2:-1] if frame.split else (written[-1], 0):
        rest = written[:verb] + written[verb + 1 :]
        # A particle that stands apart follows its verb.
        yield from ((*rest[:at], verb, *rest[at:]) for at in range(len(written) - frame.split))


def _in_order(
    places: Places, slots: Sequence[str], keys: Sequence[str], gap: int, stops: Set[str]
) -> list[Positions]:
    """From each start the nearest words, and of those that end at one word the shortest."""
    tails = {span[0]: span for span in places[-1]}
    for spans, slot in zip(reversed(places[:-1]), reversed(slots), strict=False):
        following, tails = tails, {}
        for span in spans:
            starts = _next_starts(span[-1] + 1, slot, keys, gap, stops)
            if tail := next(filter(None, map(following.get, starts)), None):
                tails[span[0]] = span + tail
    matches = [m for m in tails.values() if slots[0] != OWNER or has_owner(m[0], keys)]
    return list({match[-1]: match for match in matches}.values())


def _next_starts(
    end: int, slot: str, keys: Sequence[str], gap: int, stops: Set[str]
) -> Iterator[int]:
    """Where the next term may begin, nearest first."""
    for start in range(end, min(end + max(gap, SLOT_GAP if slot else 0) + 1, len(keys))):
        if slot == OWNER:
            if start > end and (has_owner(start, keys) if gap else is_possessive(keys[start - 1])):
                yield start
        elif gap or start > end or not slot:
            yield start
        if keys[start] in stops:
            return


def has_owner(position: int, keys: Sequence[str]) -> bool:
    """Whether a possessive stands before this word, perhaps with a modifier or two between."""
    return any(map(is_possessive, keys[max(position - 3, 0) : position]))
