"""What tags and dependency trees say of a sentence's verb, subject and object. No Django."""

from collections import defaultdict
from collections.abc import Sequence

from annotation.treebank.sentence import Sentence
from models_ml.word_order.reordering import FIXED, Clues

ARGUMENTS = {"nsubj": "S", "csubj": "S", "nsubjpass": "S", "obj": "O", "dobj": "O", "ccomp": "O"}
WITH_VERB = ("aux", "auxpass", "neg", "compound")


def verbs_in(tags: Sequence[str]) -> list[int]:
    """By UD's or Penn's tags, which may head a bundle of features."""
    return [position for position, tag in enumerate(tags) if tag.startswith(("VERB", "VB"))]


def clues_in(sentence: Sentence) -> Clues:
    """From a tree whose root is a verb, the real parts. Any other tree leaves it doubtful."""
    verbs, heads = verbs_in(sentence.tags), sentence.heads
    if not verbs or None in heads or -1 not in heads:
        return Clues(verbs)
    root = heads.index(-1)
    relations = [relation.partition(":")[0] for relation in sentence.column("DEPREL")]
    roles = _roles(root, heads, relations) if root in verbs else None
    return Clues([root] if root in verbs else verbs, roles or FIXED * len(heads))


def _roles(root: int, heads: Sequence[int | None], relations: Sequence[str]) -> str | None:
    """None if a subtree has a gap, or the verb has two subjects or two objects."""
    children = defaultdict(list)
    for position, head in enumerate(heads):
        children[head].append(position)
    roles = [FIXED] * len(heads)
    for child in children[root]:
        if role := ARGUMENTS.get(relations[child]):
            words = [child]
            for word in words:
                words += children[word]
            if role in roles or max(words) - min(words) >= len(words):
                return None
            roles[min(words) : max(words) + 1] = role * len(words)
    roles[root] = "V"
    helpers = {c for c in children[root] if relations[c] in WITH_VERB and not children[c]}
    for step in (-1, 1):
        position = root
        while (position := position + step) in helpers:
            roles[position] = "V"
    return "".join(roles)
