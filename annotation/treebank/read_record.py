"""Making a sentence from a JSON record."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from annotation.treebank import mwes, trees
from annotation.treebank.faults import TOO_DEEP, TOO_LONG
from annotation.treebank.iob import NAMED_COMMENT
from annotation.treebank.read_conllu import HEADER, find_fault, unnamed_columns
from annotation.treebank.records import Invalid, Place, Record
from annotation.treebank.sentence import EMPTY, NO_SPACE, Sentence, from_words
from annotation.treebank.tags import with_tags
from annotation.treebank.write import write
from workbench.core.limits import LIMITS
from workbench.core.schemes import LITERAL

COMMENTS = {"id": "sent_id", "sent_id": "sent_id", "text": "text", "text_en": "text_en"}


def from_forms(forms: Sequence[str], places: Sequence[Place], record: Record) -> Sentence:
    """`places` are the words' characters in the record's text, where those are known."""
    if not forms:
        raise Invalid("the record has no words.")
    if len(forms) > LIMITS.sentence_words:
        raise Invalid(TOO_LONG)
    if any(not form or re.search("[\t\n\r]", form) for form in forms):
        raise Invalid("a word is empty, or holds a tab or a line break.")
    spacing = [NO_SPACE if one[1] == after[0] else EMPTY for one, after in pairwise(places)]
    words = from_words(forms, MISC=spacing + [EMPTY] * (len(forms) - len(spacing)))
    given = {name: record[key] for key, name in COMMENTS.items() if record.get(key) is not None}
    comments = [f"# {name} = {' '.join(str(value).split())}" for name, value in given.items()]
    return Sentence("\n".join([*comments, words.rows]))


def is_own(record: Record) -> bool:
    return {"corpus", "words", "rows"} <= record.keys()


def sentence_of(record: Record) -> Sentence:
    """From our own export, with the corrected tags and the gold MWEs in its rows."""
    source = _source(record)
    revised = {(t["position"], t["field"]): t["value"] for t in record.get("revised_tags", [])}
    sentence = with_tags(source, revised)
    if source.tree:
        _check_tree(sentence)
    occurrences = record.get("occurrences", [])
    if all(o["label"] == o["imported"] for o in occurrences):
        return sentence
    found = {(tuple(o["positions"]), o["label"]) for o in occurrences if o["state"] != "covered"}
    gold = [mwes.Mwe(words, label) for words, label in found if label not in (None, LITERAL)]
    undecided = {position for words, label in found if label is None for position in words}
    codes = mwes.encode(len(sentence.forms), gold, undecided)
    rows = "".join(write("cupt", [(sentence, codes)], [sentence.columns]))
    return _with_columns(rows, sentence.tree, [])


def _source(record: Record) -> Sentence:
    rows, tree = record["rows"], record.get("tree", "")
    if not rows and not tree and record["words"]:
        comments = filter(NAMED_COMMENT.match, record.get("iob", "").split("\n"))
        return Sentence("\n".join([*comments, from_forms(record["words"], [], {}).rows]))
    sentence = _with_columns(rows, tree, record.get("columns", []))
    if rows and (fault := find_fault(sentence)):
        raise Invalid(fault[1])
    return sentence


def _with_columns(rows: str, tree: str, names: list[str]) -> Sentence:
    sentence = Sentence("\n".join(filter(None, rows.split("\n"))), tree)
    if header := HEADER.search(rows):
        names = header[1].split()
    if names or sentence.table:
        sentence.columns = tuple(" ".join(names).split()) or unnamed_columns(sentence.table)
    if "FORM" not in sentence.columns:
        raise Invalid("its columns must name a FORM column.")
    return sentence


def _check_tree(sentence: Sentence) -> None:
    kinds = [t.lastgroup for t in trees.TOKEN.finditer(sentence.tree) if t.lastgroup != "comment"]
    depths = list(accumulate((kind == "label") - (kind == "close") for kind in kinds))
    if max(depths, default=0) > LIMITS.tree_depth:
        raise Invalid(TOO_DEEP)
    if len(sentence.forms) > LIMITS.sentence_words:
        raise Invalid(TOO_LONG)
    whole = "stray" not in kinds and depths[-1:] == [0] and min(depths[:-1], default=1) > 0
    if not whole or len(sentence.leaves.words) != len(sentence.forms):
        raise Invalid("its tree is not a whole tree of its words.")
