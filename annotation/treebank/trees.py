"""Constituent trees in Penn bracket notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from annotation.treebank.mwes import CODES

# Only ASCII white space ends a word: real treebanks have thin and no-break spaces inside words.
WORD = r"[^ \t\n()]+(?:\([^\s()]*\)[^ \t\n()]*)*"
LEAF = re.compile(rf"\(\s*+(?P<tag>[^\s()]++)[ \t\n]++(?!\s*\()(?P<word>{WORD})(?:[ \t\n]\s*)?\)")
COMMENT_STARTS = ("*x*", "#", "%%", ";;")
TOKEN = re.compile(
    rf"{LEAF.pattern}"
    r"|\(\s*(?P<label>[^\s()]*)"
    r"|(?P<close>\))"
    rf"|^(?P<comment>(?:{'|'.join(map(re.escape, COMMENT_STARTS))}).*)"
    r"|(?P<stray>[^\s()]+)",
    re.MULTILINE,
)
# The same tokens, found faster, where their exact ends do not matter.
SPACED_TOKEN = re.compile(rf"(?:{TOKEN.pattern})\s*+", re.MULTILINE)
MARK = "-MWE="
MARK_CODES = re.compile(CODES)
TRACE = "-NONE-"
ROOT_LABELS = frozenset({"", "ROOT", "TOP"})
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
ESCAPED = re.compile("|".join(BRACKETS))
ESCAPES = str.maketrans({"(": "-LRB-", ")": "-RRB-", " ": "\u00a0"})
FUNCTION_TAGS = re.compile(r"(?<=[^-])[-=].*")


class Leaves(NamedTuple):
    """The tag and the word of each leaf, as written."""

    tags: list[str]
    words: list[str]


@dataclass(slots=True)
class Node:
    """A phrase, or a word's tag if it has no children. It spans the words start to end - 1."""

    label: str
    start: int
    end: int
    children: list["Node"]

    @property
    def category(self) -> str:
        """The label without function tags and indices: NP for NP-SBJ-1."""
        if not self.children or self.label.startswith("-"):
            return self.label
        return FUNCTION_TAGS.sub("", self.label) or "ROOT"

    def path_to(self, start: int, end: int) -> list["Node"]:
        """The nodes from this one down to the smallest that covers the span."""
        path = [self]
        for node in path:
            path += [child for child in node.children if child.start <= start < end <= child.end]
        return path


def escape(word: str) -> str:
    return word.translate(ESCAPES)


def unescape_all(words: list[str]) -> list[str]:
    text = ESCAPED.sub(lambda match: BRACKETS[match[0]], "\t".join(words))
    return text.replace("\\/", "/").replace("\\*", "*").split("\t") if words else []


def without_traces(tags: list[str], words: list[str]) -> Leaves:
    if TRACE not in tags:
        return Leaves(tags, words)
    kept = list(map(TRACE.__ne__, tags))
    return Leaves(list(compress(tags, kept)), list(compress(words, kept)))


def leaves_of(text: str) -> Leaves:
    if text.startswith("(") and not any(f"\n{start}" in text for start in COMMENT_STARTS):
        parts = LEAF.split(text)
        return without_traces(parts[1::3], parts[2::3])
    found = list(leaves(text))
    return Leaves([leaf["tag"] for leaf in found], [leaf["word"] for leaf in found])


def split_mark(tag: str) -> tuple[str, str]:
    """A tag, and the MWE codes that an export added to it."""
    bare, _, codes = tag.rpartition(MARK)
    return (bare, codes) if bare and MARK_CODES.fullmatch(codes) else (tag, "")


def leaves(text: str) -> Iterator[re.Match[str]]:
    """The tag and word of each leaf but the traces."""
    return (t for t in TOKEN.finditer(text) if t.lastgroup == "word" and t["tag"] != TRACE)


def parse(text: str) -> tuple[Node | None, Leaves]:
    """A well-formed tree and its leaves, without traces. A tree of only traces has no root."""
    stack, words, found = [Node("", 0, 0, [])], 0, Leaves([], [])
    for tag, word, label, close, comment, _ in SPACED_TOKEN.findall(text):
        if close:
            node = stack.pop()
            node.end = words
            if node.children:
                stack[-1].children.append(node)
        elif tag:
            if tag != TRACE:
                label = split_mark(tag)[0] if MARK in tag else tag
                stack[-1].children.append(Node(label, words, words + 1, []))
                found.tags.append(tag)
                found.words.append(word)
                words += 1
        elif not comment:
            stack.append(Node(label, words, words, []))
    return stack[0].children[0] if words else None, found
