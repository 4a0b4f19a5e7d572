"""What surrounds an occurrence, as features that a classifier can weigh."""

from annotation.treebank.mwes import Positions
from annotation.treebank.sentence import EMPTY, Sentence
from annotation.treebank.trees import Node

# How the words sit in the tree: as a phrase, as the start of one, within one, or across a boundary.
WHOLE, OPENING, WITHIN, ACROSS = "whole", "opening", "within", "across"
WIDE_GAP = 4


def neighbour(values: list[str], position: int) -> str:
    return values[position] if 0 <= position < len(values) else ""


def context_of(sentence: Sentence, positions: Positions) -> dict[str, str]:
    """A tag is the finest that the sentence has, and a POS the coarsest.

    Empty values are left out, to keep rows small. Dependencies are read only where there is no
    bracketed tree.
    """
    first, last = positions[0], positions[-1]
    forms, tags = sentence.forms, sentence.column("XPOS")
    if tags[first] == EMPTY:
        tags = sentence.tags
    context = {
        "tags": " ".join([tags[position] for position in positions]),
        "left tag": neighbour(tags, first - 1),
        "right tag": neighbour(tags, last + 1),
        "left pos": neighbour(sentence.tags, first - 1),
        "right pos": neighbour(sentence.tags, last + 1),
        "left pos 2": neighbour(sentence.tags, first - 2),
        "right pos 2": neighbour(sentence.tags, last + 2),
        "capital": "yes" if forms[first][:1].isupper() else "",
    }
    if last - first >= len(positions):
        context |= _in_gap(sentence, positions)
    if sentence.tree and sentence.root:
        context |= _in_tree(sentence.root, first, last + 1)
    elif sentence.heads[first] is not None:
        context |= _in_dependencies(sentence, positions)
    return {name: value for name, value in context.items() if value}


def _in_gap(sentence: Sentence, positions: Positions) -> dict[str, str]:
    gap = sorted(set(range(positions[0], positions[-1])).difference(positions))
    tags = [sentence.tags[position] for position in gap]
    return {
        "gap": str(len(gap)) if len(gap) < WIDE_GAP else "wide",
        "gap pos": " ".join(tags if len(tags) < WIDE_GAP else [tags[0], "…", tags[-1]]),
        "gap word": sentence.forms[gap[-1]].lower(),
        "gap verb": "yes" if any(tag.startswith(("VERB", "VB")) for tag in tags) else "",
    }


def _in_tree(root: Node, start: int, end: int) -> dict[str, str]:
    node = root.path_to(start, end)[-1]
    if node.start == start:
        fit = WHOLE if node.end == end else OPENING
    else:
        fit = WITHIN if any(child.start == start for child in node.children) else ACROSS
    return {"fit": fit, "phrase": node.category, "next": _phrase_at(root, end)}


def _in_dependencies(sentence: Sentence, positions: Positions) -> dict[str, str]:
    heads = sentence.heads
    outward = [position for position in positions if heads[position] not in positions]
    if len(outward) != 1:
        return {"fit": WITHIN if len({heads[position] for position in outward}) == 1 else ACROSS}
    return {"fit": WHOLE, "relation": sentence.column("DEPREL")[outward[0]]}


def _phrase_at(node: Node, position: int) -> str:
    """The label of the largest phrase that starts there."""
    while node.start != position:
        for child in node.children:
            if child.start <= position < child.end:
                node = child
                break
        else:
            return ""
    return node.category if node.children else ""
