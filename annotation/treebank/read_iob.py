"""Reading IOB files: two columns, CoNLL-2003's four, WikiANN's and Universal NER's."""

import re
from collections.abc import Iterator
from functools import reduce
from statistics import mode

from annotation.treebank.entities import TAG, UNDECIDED, scheme_of
from annotation.treebank.faults import TOO_LONG, OnInvalid
from annotation.treebank.iob import DOCUMENT_START, NAMED_COMMENT, Layout, cells
from annotation.treebank.read_conllu import blocks
from annotation.treebank.sentence import Sentence
from workbench.core.inputs import InputFile, Progress
from workbench.core.limits import LIMITS

SAMPLE = 5_000  # lines
WIDEST = 8  # A wider table is CoNLL-U, perhaps with a fault.
TREEBANK_ROWS = re.compile(rf"^(?:[0-9]+(?:\t[^\t\n]*){{{WIDEST},}}\n){{2}}", re.MULTILINE)
CHUNKS = frozenset({"NP", "VP", "NC", "VC"})
LANGUAGE_PREFIX = re.compile(r"(?:[a-z]{2,3}(?:-[a-z]+)*|simple):(?=.)")


def find_layout(head: str) -> Layout | None:
    """From the start of a file. None if no column holds entity tags."""
    if TREEBANK_ROWS.search(head, 0, 20_000):
        return None
    lines = (line for line in head.split("\n", SAMPLE)[:SAMPLE] if line.strip())
    rows = [cells(x) for x in lines if not (NAMED_COMMENT.match(x) or x.startswith(DOCUMENT_START))]
    rows = [row for row in rows if row[0][:1] != "#" or TAG.fullmatch(row[-1])]
    if not rows or not 2 <= (width := mode(map(len, rows))) <= WIDEST:
        return None
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    tagged = [n for n, column in enumerate(columns) if _holds_tags(column, alone=width == 2)]
    if not tagged:
        return None
    numbered = width > 2 and columns[0][0] in ("0", "1") and all(map(str.isdigit, columns[0][:-1]))
    named = [n for n in tagged if CHUNKS.isdisjoint(tag[2:] for tag in columns[n])] or tagged
    # After Universal NER's and GermEval's own tags come older or inner ones.
    tag = next((n for n in named if n > 1), named[-1]) if numbered else named[-1]
    word = int(numbered or tag == 0)
    prefixes = [LANGUAGE_PREFIX.match(form) for form in columns[word]]
    prefix = prefixes[0][0] if prefixes[0] and all(prefixes[:-1]) else ""
    return Layout(width, word, tag, scheme_of(list(filter(TAG.fullmatch, columns[tag]))), prefix)


def _holds_tags(column: tuple[str, ...], *, alone: bool) -> bool:
    tags = list(filter(TAG.fullmatch, column))
    return 2 * len(tags) >= len(column) and (alone or set(tags) != {UNDECIDED})


def read(file: InputFile, on_invalid: OnInvalid, progress: Progress) -> Iterator[Sentence]:
    """If no blank line closes the file, as in WikiANN, its last sentence keeps its line break."""
    last = None
    for sentence in _sentences(file, on_invalid, progress):
        if last:
            yield last
        last = sentence
    if last:
        ending = reduce(lambda end, chunk: (end + chunk[-2:])[-2:], file.chunks(), "")
        last.iob += "\n" * (ending[-1] == "\n" and not ending[0].isspace())
        yield last


def _sentences(file: InputFile, on_invalid: OnInvalid, progress: Progress) -> Iterator[Sentence]:
    layout = find_layout(next(file.chunks())) or Layout()
    name, before = str(layout), ""
    for line, block in blocks(file, progress):
        if not (table := layout.table(block)):
            # A document's start belongs to the sentence after it.
            before += f"{block}\n\n"
        elif fault := _find_fault(layout, table):
            lines = [n for n, text in enumerate(block.split("\n"), line) if layout.row(text)]
            on_invalid(file.error(fault[1], lines[fault[0]]))
        else:
            sentence = Sentence(line=line, iob=before + block, layout=name)
            sentence.iob_table, before = table, ""
            yield sentence
    if before:
        yield Sentence(iob=before.rstrip("\n"), layout=name)


def _find_fault(layout: Layout, table: list[list[str]]) -> tuple[int, str] | None:
    for number, row in enumerate(table):
        if len(row) != layout.width:
            found = f"{len(row)} columns" if len(row) > 1 else "1 column"
            return number, f"the row has {found}, but {layout.width} are expected."
        if row[layout.tag] != "O" and not TAG.fullmatch(row[layout.tag]):
            return number, f"“{row[layout.tag][:20]}” is not an entity tag such as O or B-PER."
        if not row[layout.word].startswith(layout.prefix):
            advice = "A file holds one language."
            return number, f"the word does not start with “{layout.prefix}” as others do. {advice}"
        if row[layout.word] == layout.prefix:
            return number, "the word is empty."
    return (0, TOO_LONG) if len(table) > LIMITS.sentence_words else None
