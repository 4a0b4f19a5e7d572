"""Reading CoNLL-U, and CoNLL-U Plus files such as cupt."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress, count, takewhile

from annotation.treebank.faults import TOO_LONG, OnInvalid
from annotation.treebank.mwes import VALID_CODES
from annotation.treebank.sentence import (
    CONLLU,
    CONLLULEX,
    CUPT,
    EMPTY,
    RANGE,
    Columns,
    Sentence,
    is_comment,
)
from workbench.core.inputs import InputFile, Progress
from workbench.core.limits import LIMITS

HEADER = re.compile(r"^#\s*global\.columns\s*=(.*)\n?", re.MULTILINE)
EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
NUMBERS = [str(number) for number in range(LIMITS.sentence_words + 1)]

Fault = tuple[int, str]  # a row's index, and what is wrong with it


def read(file: InputFile, on_invalid: OnInvalid, progress: Progress) -> Iterator[Sentence]:
    columns: Columns | None = None
    for line, block in blocks(file, progress):
        if "global.columns" in block and (header := HEADER.search(block)):
            columns = tuple(header[1].split())
            if "FORM" not in columns:
                raise file.error("global.columns must name a FORM column.", line)
        sentence = Sentence(block, columns=columns or CONLLU, line=line)
        if columns is None and sentence.table:
            columns = sentence.columns = unnamed_columns(sentence.table)
        if fault := find_fault(sentence):
            on_invalid(file.error(fault[1], _line_of(sentence, fault[0])))
        else:
            yield sentence


def blocks(file: InputFile, progress: Progress) -> Iterator[tuple[int, str]]:
    lines, number = file.lines(progress), 1
    for first in lines:
        if first.strip():
            block = [first, *takewhile(str.strip, lines)]
            yield number, "\n".join(block)
            number += len(block)
        number += 1


def unnamed_columns(table: list[list[str]]) -> Columns:
    """Some cupt files lack their header line, and STREUSLE's files have none."""
    if len(table[0]) == len(CONLLULEX):
        return CONLLULEX
    has_codes = all(len(row) == len(CUPT) and VALID_CODES.fullmatch(row[-1]) for row in table)
    return CUPT if has_codes else CONLLU


def _line_of(sentence: Sentence, row: int) -> int:
    lines = enumerate(sentence.rows.split("\n"), sentence.line)
    return [number for number, line in lines if not is_comment(line)][row]


def find_fault(sentence: Sentence) -> Fault | None:
    return _wrong_width(sentence) or _wrong_ids(sentence) or _wrong_cell(sentence)


def _wrong_width(sentence: Sentence) -> Fault | None:
    if not sentence.fits_columns:
        width = len(sentence.columns)
        row, cells = next(pair for pair in enumerate(map(len, sentence.table)) if pair[1] != width)
        found = f"{cells} columns" if cells > 1 else "1 column"
        return row, f"the row has {found}, but {width} are expected, separated by tabs."
    return (0, TOO_LONG) if len(sentence.forms) > LIMITS.sentence_words else None


def _wrong_ids(sentence: Sentence) -> Fault | None:
    if "ID" not in sentence.columns:
        return None
    words, ids = len(sentence.forms), sentence.cells("ID")
    if ids == NUMBERS[1 : words + 1]:
        return None
    expected = 1
    for row, number in enumerate(ids):
        if number == str(expected):
            expected += 1
        elif not (_is_range(number, words) or EMPTY_NODE.fullmatch(number)):
            hint = " Is the blank line between two sentences missing?" if number == "1" else ""
            return row, f"the ID is “{number[:20]}” where word {expected} is expected.{hint}"
    return None


def _is_range(number: str, words: int) -> bool:
    span = RANGE.fullmatch(number[:20])
    return (
        span is not None and span.end() == len(number) and 0 < int(span[1]) <= int(span[2]) <= words
    )


@lru_cache
def _possible_heads(words: int) -> frozenset[str]:
    return frozenset([*NUMBERS[: words + 1], EMPTY])


def _wrong_cell(sentence: Sentence) -> Fault | None:
    def row_with(value: str, column: list[str]) -> int:
        return list(compress(count(), sentence.is_word))[column.index(value)]

    if "" in sentence.forms:
        return row_with("", sentence.forms), "FORM is empty."
    heads = sentence.column("HEAD")
    if not (possible := _possible_heads(len(heads))).issuperset(heads):
        head = next(head for head in heads if head not in possible)
        cause = f"HEAD is “{head[:20]}”, but the sentence has only words 1 to {len(heads)}."
        return row_with(head, heads), cause
    for code in dict.fromkeys(sentence.codes) if sentence.has_mwe_column else ():
        if not VALID_CODES.fullmatch(code):
            cause = f"“{code[:20]}” is not an MWE code such as *, _, 1:ADV or 1."
            return row_with(code, sentence.codes), cause
    return None
