"""Tree patterns: the shape by which occurrences are grouped for review.

With a bracketed tree, it is the smallest subtree that covers the occurrence, with its words' POS
and other material elided: `(NP DT JJ …)`. With dependencies, it is each word's POS with its arc, to
the nth word of the expression or out of it: `ADP case↑ + NOUN fixed→1`. Otherwise it is the POS
sequence.

An expression that has a gap, or is open to one, goes by the path between its words alone, since
its place in the sentence says little: `VERB + NOUN obj→1`, or `VERB + ADP case→NOUN obl→1`.
"""

from itertools import groupby, pairwise
from typing import NamedTuple

from annotation.treebank.mwes import Positions, is_contiguous
from annotation.treebank.sentence import Sentence
from annotation.treebank.trees import Node

ELIDED = "…"
LONGEST_PATH = 3


class Pattern(NamedTuple):
    shape: str
    parent: str  # what the occurrence hangs from: a phrase's label, or the head word's POS


def pattern_of(sentence: Sentence, positions: Positions, *, is_open: bool = False) -> Pattern:
    by_path = len(positions) > 1 and (is_open or not is_contiguous(positions))
    if by_path and all(sentence.heads[position] is not None for position in positions):
        paths = (_path(sentence, positions, position) for position in positions)
        return Pattern(" + ".join(paths), _arcs(sentence, positions).parent)
    if sentence.tree and sentence.root:
        *above, node = sentence.root.path_to(positions[0], positions[-1] + 1)
        return Pattern(_subtree(node, positions), above[-1].category if above else "")
    if all(sentence.heads[position] is not None for position in positions):
        return _arcs(sentence, positions)
    return Pattern(tag_sequence(sentence, positions), "")


def tag_sequence(sentence: Sentence, positions: Positions) -> str:
    tags = [sentence.tags[positions[0]]]
    for previous, position in pairwise(positions):
        tags += [ELIDED] * (position > previous + 1) + [sentence.tags[position]]
    return " ".join(tags)


def _subtree(root: Node, positions: Positions) -> str:
    # No recursion: a tree at the depth limit would come close to Python's.
    parts: list[str] = []
    stack: list[Node | str] = [root]
    while stack:
        node = stack.pop()
        if isinstance(node, str):
            parts.append(node)
        elif not node.children:
            parts.append(f" {node.label}")
        else:
            parts.append(f" ({node.category}")
            stack += [")", *reversed(_kept_children(node, positions))]
    return "".join(parts).lstrip()


def _kept_children(node: Node, positions: Positions) -> list[Node | str]:
    kept: list[Node | str] = []
    runs = groupby(
        node.children, lambda child: any(child.start <= p < child.end for p in positions)
    )
    for inside, children in runs:
        kept.extend(children if inside else [f" {ELIDED}"])
    return kept


def _path(sentence: Sentence, positions: Positions, word: int) -> str:
    """A word's POS, and the arcs up to another word of the expression if one is near above it."""
    relations, path = sentence.column("DEPREL"), ""
    tag = sentence.tags[word]
    for _ in range(LONGEST_PATH):
        if (head := sentence.heads[word]) is None or head < 0:
            break
        path += f"{sentence.tags[word]} {relations[word]}→"
        if head in positions:
            return f"{path}{positions.index(head) + 1}"
        word = head
    return tag


def _arcs(sentence: Sentence, positions: Positions) -> Pattern:
    relations, parts, parent = sentence.column("DEPREL"), [], ""
    for position in positions:
        head = sentence.heads[position]
        arrow = f"→{positions.index(head) + 1}" if head in positions else "↑"
        parts.append(f"{sentence.tags[position]} {relations[position]}{arrow}")
        if head is not None and head >= 0 and head not in positions:
            parent = parent or sentence.tags[head]
    return Pattern(" + ".join(parts), parent)
