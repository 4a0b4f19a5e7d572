"""Giving a treebank's sentences the entities that an IOB file has for them.

The two files often come from different releases, so sentences are matched by their text and not by
their order, and entities are carried across another tokenisation by their characters.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain

from annotation.treebank.entities import Annotation, Entity
from annotation.treebank.iob import Layout, plain_lines
from annotation.treebank.sentence import Sentence

NOTES = {
    "moved": "are in another order, and follow the treebank's",
    "recut": "are cut into other words, and take the treebank's",
    "bare": "of the treebank are not in it, and have no entities",
    "extra": "are not in the treebank, and have no tree",
}


def paired(
    treebank: Iterable[Sentence], tagged: Iterable[Sentence], note: Callable[[str], object]
) -> Iterator[Sentence]:
    waiting: dict[str, deque[Sentence]] = defaultdict(deque)
    for other in tagged:
        waiting[_text(other)].append(other)
    counts: Counter[str] = Counter()
    last_line = 0
    for sentence in treebank:
        if same := sentence.forms and waiting.get(_text(sentence)):
            other = same.popleft()
            counts["moved"] += other.line < last_line
            last_line = max(last_line, other.line)
            sentence.iob, sentence.layout = other.iob, other.layout
            if _ends(other) != _ends(sentence):
                counts["recut"] += 1
                tags = _carried(other, sentence).tags(len(sentence.forms))
                sentence.iob, sentence.layout = plain_lines(sentence.forms, tags), str(Layout())
        else:
            counts["bare"] += bool(sentence.forms)
        yield sentence
    for other in sorted(chain.from_iterable(waiting.values()), key=lambda s: s.line):
        counts["extra"] += bool(other.forms)
        yield other
    for kind, count in (+counts).items():
        note(f"{count:,} sentences {NOTES[kind]}.")


def _letters(form: str) -> str:
    """Releases respell quotes and dashes, so only letters and digits are compared."""
    return "".join(filter(str.isalnum, form))


def _text(sentence: Sentence) -> str:
    return "".join(map(_letters, sentence.forms))


def _ends(sentence: Sentence) -> list[int]:
    return list(accumulate(len(_letters(form)) for form in sentence.forms))


def _carried(tagged: Sentence, to: Sentence) -> Annotation:
    """An entity whose edge falls inside one of the new words leaves its words undecided."""
    old, new = [0, *_ends(tagged)], [0, *_ends(to)]

    def words(start: int, end: int) -> range:
        return range(bisect_right(new, old[start]) - 1, bisect_left(new, old[end]))

    entities = []
    undecided = {p for word in tagged.entities.undecided for p in words(word, word + 1)}
    # Punctuation has no letters to go by, so it follows the words that it touches.
    edges = {edge for word in tagged.entities.undecided for edge in old[word : word + 2]}
    undecided |= {p for p in range(len(to.forms)) if new[p] == new[p + 1] and new[p] in edges}
    for start, end, category in tagged.entities.entities:
        found = words(start, end)
        if found and (new[found[0]], new[found[-1] + 1]) == (old[start], old[end]):
            entities.append(Entity(found[0], found[-1] + 1, category))
        else:
            undecided.update(found)
    return Annotation(entities, frozenset(undecided))
