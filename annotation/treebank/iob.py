"""The lines of an IOB file: a word a line, with its entity tag in one of the columns."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from annotation.treebank.entities import TAG

DOCUMENT_START = "-DOCSTART-"
NAMED_COMMENT = re.compile(r"#+ [\w. ]+ =( |$)")
# Only plain spaces separate columns: an ideographic or a no-break space can be a word.
SPACED_CELL = re.compile(r"[^ ]+")


def cells(line: str) -> list[str]:
    if " " not in line:
        return line.rstrip("\t").split("\t")
    if "\t" not in line.rstrip(" \t"):
        return SPACED_CELL.findall(line.rstrip(" \t"))
    return [cell.strip(" ") or cell for cell in line.rstrip(" \t").split("\t")]


def plain_lines(forms: Sequence[str], tags: Sequence[str]) -> str:
    return "\n".join(map("{}\t{}".format, forms, tags))


class Layout(NamedTuple):
    """How one file arranges its lines. Columns are counted from 0."""

    width: int = 2
    word: int = 0
    tag: int = 1
    scheme: str = "IOB2"
    prefix: str = ""  # of every word, as in WikiANN's `en:`

    def __str__(self) -> str:
        return " ".join(map(str, self)).rstrip()

    @property
    def pos(self) -> int | None:
        """CoNLL-2003 has the POS, then the chunk, then the entity. CoNLL-2002 has no chunk."""
        between = self.tag - self.word - 1
        return None if between < 1 else self.tag - min(between, 2)

    def row(self, line: str) -> list[str] | None:
        """The cells of a word's line. None for a comment, a document's start or a blank line."""
        if not line or line.startswith(DOCUMENT_START):
            return None
        row = cells(line)
        if line[0] != "#":
            return row
        fits = len(row) == self.width and ("\t" in line or TAG.fullmatch(row[self.tag]))
        return row if fits and self.word == 0 and not NAMED_COMMENT.match(line) else None

    def table(self, text: str) -> list[list[str]]:
        return list(filter(None, map(self.row, text.split("\n"))))

    def comments(self, text: str) -> list[str]:
        return [line for line in text.split("\n") if line[:1] == "#" and not self.row(line)]

    def with_tags(self, text: str, tags: Sequence[str]) -> str:
        """The same lines, in which nothing changes but the tags that differ."""
        lines, remaining = text.split("\n"), iter(tags)
        for number, line in enumerate(lines):
            if (row := self.row(line)) and (tag := next(remaining)) != row[self.tag]:
                end = 0
                for cell in row[: self.tag + 1]:
                    end = line.index(cell, end) + len(cell)
                lines[number] = line[: end - len(row[self.tag])] + tag + line[end:]
        return "\n".join(lines)


@lru_cache(maxsize=256)
def parse_layout(text: str) -> Layout:
    width, word, tag, *rest = text.split()
    return Layout(int(width), int(word), int(tag), *rest)
