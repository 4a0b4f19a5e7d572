"""Reading Penn-style bracketed trees, however they are spread over lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from annotation.treebank.faults import TOO_DEEP, TOO_LONG, OnInvalid
from annotation.treebank.sentence import Sentence
from annotation.treebank.trees import ROOT_LABELS, TOKEN, TRACE, Leaves, escape, without_traces
from workbench.core.inputs import InputFile, Progress
from workbench.core.limits import LIMITS

NEVER_CLOSED = "the tree that opens here is never closed: a “)” is missing."
ROOT_OPENING = r"\(\s*(?:\(|(?:ROOT|TOP)[\s(])"
NEXT_TREE = re.compile(rf"\)(?:\n+\(|\s*{ROOT_OPENING})")
PLAIN_LEAF = re.compile(r"\(([^\s()]++) ([^\s()]++)\)")
LABEL = re.compile(r"\([^\s()]++")
PLAIN_TREE_CHARACTERS = 10_000


@dataclass
class Scan:
    """What stands at some place in the text: a tree, a comment, or a fault."""

    start: int
    end: int
    leaves: Leaves | None = None  # of a plain tree
    fault: str = ""


def read(file: InputFile, on_invalid: OnInvalid, progress: Progress) -> Iterator[Sentence]:
    text = "".join(file.chunks())
    line, counted = 1, 0
    for scan, source in _with_comments(text, _without_fragments(text)):
        line, counted = line + text.count("\n", counted, scan.start), scan.start
        progress(scan.end, len(text))
        if scan.fault:
            on_invalid(file.error(scan.fault, line))
            continue
        sentence = Sentence(tree=source, line=line)
        if scan.leaves:
            sentence.leaves = scan.leaves
        elif "(" in "".join(sentence.leaves.words):
            sentence = Sentence(tree=TOKEN.sub(_escape_leaf, source), line=line)
        yield sentence


def _escape_leaf(token: re.Match[str]) -> str:
    return f"({token['tag']} {escape(token['word'])})" if token["word"] else token[0]


def _with_comments(text: str, scans: Iterator[Scan]) -> Iterator[tuple[Scan, str]]:
    """Each tree with its source, which takes in the comments before it (or after the last)."""
    last: tuple[Scan, str] | None = None
    comments = ""
    for scan in scans:
        if scan.fault:
            yield from [last] if last else []
            last = None
            yield scan, ""
        elif text[scan.start] != "(":
            comments += text[scan.start : scan.end] + "\n"
        else:
            yield from [last] if last else []
            last, comments = (scan, comments + text[scan.start : scan.end]), ""
    if last:
        yield last[0], f"{last[1]}\n{comments}".rstrip("\n")


def _without_fragments(text: str) -> Iterator[Scan]:
    """The scans, with each tree that has a surplus “)” turned into one fault.

    A surplus bracket closes its tree early, and the rest reads as small trees until the last
    bracket is left over. So trees are held back until one clearly starts afresh.
    """
    held: list[Scan] = []
    opening = _opening(text)
    position = 0
    while token := TOKEN.search(text, position):
        if token.lastgroup == "close":
            line = text.count("\n", held[0].start, token.start()) if held else 0
            where = f", found {line} line{'s' * (line > 1)} further down" if line else ""
            cause = f"the tree that opens here has a surplus “)”{where}."
            scan, held = (
                Scan((held[0].start if held else token.start()), token.end(), fault=cause),
                [],
            )
        else:
            scan = _plain_tree(text, token.start()) or _scan(text, token)
        if scan.fault or token.lastgroup == "comment" or opening.match(text, scan.start):
            yield from held
            held = []
        if scan.fault:
            following = opening.search(text, scan.end)
            scan.end = following.start() if following else len(text)
        if scan.fault or token.lastgroup == "comment":
            yield scan
        else:
            held.append(scan)
        position = scan.end
    yield from held


def _opening(text: str) -> re.Pattern[str]:
    """How this file's trees start: with a root bracket, or at the margin."""
    first = re.search(r"^([^\S\n]*)\(", text, re.MULTILINE)
    margin = re.escape(first[1]) if first else ""
    return re.compile(rf"{ROOT_OPENING}|(?<=^{margin})\(", re.MULTILINE)


def _plain_tree(text: str, start: int) -> Scan | None:
    """The common case, several times faster: one sound tree, up to the next at the margin."""
    end = text.find("\n(", start, start + PLAIN_TREE_CHARACTERS)
    if end < 0 or text[start] != "(":
        return None
    tree = text[start:end].rstrip()
    parts = PLAIN_LEAF.split(tree)
    brackets = LABEL.sub("(", " ".join(parts[::3])).replace(" ", "").replace("\n", "")
    inner = brackets[1:-1]
    while "()" in inner:
        inner = inner.replace("()", "")
    sound = parts[0] and parts[-1].endswith(")") and not inner
    small = len(brackets) <= 2 * LIMITS.tree_depth and len(parts) <= 3 * LIMITS.sentence_words
    if not (sound and small):
        return None
    return Scan(start, start + len(tree), without_traces(parts[1::3], parts[2::3]))


def _scan(text: str, first: re.Match[str]) -> Scan:
    scan, depth, words = Scan(first.start(), first.end()), 0, 0
    for token in TOKEN.finditer(text, first.start()):
        kind = token.lastgroup
        if kind == "word":
            words += token["tag"] != TRACE
            if words > LIMITS.sentence_words:
                scan.fault = _past_limit(text, scan.start, token, TOO_LONG)
        elif kind == "close":
            depth -= 1
        elif kind == "label":
            depth += 1
            if depth > LIMITS.tree_depth:
                scan.fault = _past_limit(text, scan.start, token, TOO_DEEP)
            elif token["label"] in ROOT_LABELS and depth > 1 and _starts_tree(text, token):
                scan.fault = NEVER_CLOSED
        elif kind == "stray":
            scan.fault = f"“{token[0][:20]}” is not part of a (TAG word) pair in a tree."
        if scan.fault in (TOO_DEEP, TOO_LONG):  # No other tree starts in what has been scanned.
            scan.end = token.end()
        if scan.fault:
            return scan
        if not depth:
            scan.end = token.end()
            return scan
    scan.fault = NEVER_CLOSED
    return scan


def _starts_tree(text: str, token: re.Match[str]) -> bool:
    """Whether a root bracket starts a new tree. Indented ones do occur inside real trees."""
    before = text[max(0, token.start() - 200) : token.start()]
    return before.endswith("\n") and before.rstrip().endswith(")")


def _past_limit(text: str, start: int, token: re.Match[str], limit: str) -> str:
    """A tree that lacks a “)” swallows the trees after it, which looks like a huge sentence."""
    swallowed = NEXT_TREE.search(text, start, token.end())
    return f"{NEVER_CLOSED} If it is closed, {limit}" if swallowed else limit
