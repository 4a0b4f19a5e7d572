"""Writing treebanks. A sentence that needs no change is written as it was read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, count

from annotation.treebank import trees
from annotation.treebank.mwes import NONE, UNKNOWN, decode
from annotation.treebank.read_conllu import HEADER
from annotation.treebank.sentence import (
    CONLLU,
    CONLLULEX,
    CUPT,
    EMPTY,
    LEX_COLUMNS,
    MISC_CODES,
    MWE_COLUMN,
    Columns,
    Sentence,
    is_comment,
)
from annotation.treebank.tags import with_table
from annotation.treebank.write_entities import iob_text, tagged_json

# A sentence, and the MWE code of each word. None leaves the source's codes as they are.
Coded = tuple[Sentence, Sequence[str] | None]

ENDINGS = {".conllu": "conllu", ".cupt": "cupt", ".ptb": "ptb", ".mrg": "ptb", ".tree": "ptb"}
ENTITY_ENDINGS = {
    ".iob2": "iob2",
    ".iob": "iob2",
    ".bio": "iob2",
    ".jsonl": "jsonl",
    ".conllu": "conllu",
    ".cupt": "cupt",
}


def write(
    format: str, sentences: Iterable[Coded], layouts: Sequence[Columns] = ()
) -> Iterator[str]:
    """The text of a file, in pieces. `layouts` are the sets of columns that the sentences have."""
    if format == "ptb":
        return (f"{text}\n\n" for pair in sentences if (text := _brackets(*pair)))
    if format in ("iob2", "jsonl"):
        lines = iob_text if format == "iob2" else tagged_json
        return (lines(sentence, sentence.entities) for sentence, _ in sentences if sentence.forms)
    return _table(sentences, _columns_for(format, layouts))


def _columns_for(format: str, layouts: Sequence[Columns]) -> Columns:
    """Columns that hold all of every layout. Where there is one layout, its order is kept."""
    names = dict.fromkeys(name for layout in layouts for name in layout) or dict.fromkeys(CONLLU)
    if format == "cupt":
        return tuple(name for name in {**names, MWE_COLUMN: None} if name not in LEX_COLUMNS)
    return tuple(name for name in {**dict.fromkeys(CONLLU), **names} if name != MWE_COLUMN)


def _table(sentences: Iterable[Coded], columns: Columns) -> Iterator[str]:
    first = True
    for source, codes in sentences:
        sentence = source.with_rows()
        if not sentence.rows:
            continue
        as_read = sentence is source and sentence.columns == columns
        rows = sentence.rows
        plain = sentence.columns == CONLLU and columns in (CONLLU, CUPT)
        if as_read and columns == CONLLULEX:
            rows = rows if codes is None else _with_strong_mwes(sentence, codes)
        elif codes is not None and plain and "MWE" not in rows:
            rows = _with_codes(rows, codes, in_misc=columns == CONLLU)
        elif codes is not None or not as_read:
            rows = "\n".join(_rows(sentence, columns, source.codes if codes is None else codes))
        if "global.columns" in rows and not (first and as_read):
            rows = HEADER.sub("", rows)
        if first and not as_read and columns != CONLLU:
            rows = f"# global.columns = {' '.join(columns)}\n{rows}"
        if rows:
            first = False
            yield rows.rstrip("\n") + "\n\n"


def _with_strong_mwes(sentence: Sentence, codes: Sequence[str]) -> str:
    """STREUSLE's rows, in which only SMWE and an MWE's LEXCAT follow the codes."""
    table = [row.copy() for row in sentence.table]
    words, smwe = list(compress(table, sentence.is_word)), CONLLULEX.index("SMWE")
    places: list[list[str]] = [[] for _ in words]
    opened: list[list[str]] = [[] for _ in words]  # the categories of the MWEs that start there
    taken = {cell.partition(":")[0] for cell in sentence.column("WMWE")}
    numbers = (number for number in count(1) if str(number) not in taken)
    for number, (positions, category) in zip(numbers, decode(codes), strict=False):
        for rank, position in enumerate(positions, 1):
            places[position].append(f"{number}:{rank}")
        opened[positions[0]].append(category)
    for row, listed, categories in zip(words, places, opened, strict=True):
        row[smwe] = ";".join(listed) or EMPTY
        if listed:
            row[smwe + 1] = ";".join(categories) or EMPTY
    return with_table(sentence, table).rows


def _with_codes(rows: str, codes: Sequence[str], *, in_misc: bool) -> str:
    """What `_rows` gives for CoNLL-U without codes, where only lines' ends change. It is far quicker."""
    lines, remaining = rows.split("\n"), iter(codes)
    if not in_misc and codes.count(NONE) == len(codes):
        return "\n".join([line if line[0] == "#" else f"{line}\t{NONE}" for line in lines])
    for number, line in enumerate(lines):
        if line[0] == "#":
            continue
        is_word = line.partition("\t")[0].isdigit()
        code = next(remaining) if is_word else NONE
        if not in_misc:
            lines[number] = f"{line}\t{code}"
        elif code != NONE:
            start, _, misc = line.rpartition("\t")
            lines[number] = f"{start}\t{_misc(misc, code)}"
    return "\n".join(lines)


def _rows(sentence: Sentence, columns: Columns, codes: Sequence[str]) -> Iterator[str]:
    # A missing column is read from the cell appended to each row below.
    sources = [sentence.columns.index(n) if n in sentence.columns else -1 for n in columns]
    target = columns.index(MWE_COLUMN if MWE_COLUMN in columns else "MISC")
    in_misc = MWE_COLUMN not in columns
    # Codes left behind in MISC would contradict the column once somebody changed a label.
    moves_codes = not in_misc and MWE_COLUMN not in sentence.columns and "MISC" in columns
    number = sentence.columns.index("ID") if "ID" in sentence.columns else None
    position = 0
    for line in sentence.rows.split("\n"):
        if is_comment(line):
            yield line
            continue
        row = [*line.split("\t"), EMPTY]
        cells = [row[index] for index in sources]
        if number is None or row[number].isdigit():
            code, position = codes[position], position + 1
            cells[target] = _misc(cells[target], code) if in_misc else code
            if moves_codes:
                cells[columns.index("MISC")] = _misc(cells[columns.index("MISC")], NONE)
            if number is None and "ID" in columns:
                cells[columns.index("ID")] = str(position)
        elif not in_misc and MWE_COLUMN not in sentence.columns:
            cells[target] = NONE
        yield "\t".join(cells)


def _misc(cell: str, code: str) -> str:
    """MISC with an MWE attribute that holds the code, in place of any earlier one."""
    if "MWE" in cell:
        cell = MISC_CODES.sub("", cell).removeprefix("|") or EMPTY
    if code in (NONE, UNKNOWN):
        return cell
    # A few treebanks have an MWE attribute of their own, which must stay.
    key = "MWECode" if "|MWE=" in f"|{cell}" else "MWE"
    return f"{key}={code}" if cell == EMPTY else f"{cell}|{key}={code}"


def _brackets(sentence: Sentence, codes: Sequence[str] | None) -> str:
    if codes is None and sentence.tree and not sentence.rows:
        return sentence.tree
    marks = sentence.codes if codes is None else codes
    tree = sentence.tree or _flat_tree(sentence)
    if trees.MARK not in tree and {NONE, UNKNOWN}.issuperset(marks):
        return tree
    positions = count()

    def mark(token: re.Match[str]) -> str:
        if token.lastgroup != "word" or token["tag"] == trees.TRACE:
            return token[0]
        tag, code = trees.split_mark(token["tag"])[0], marks[next(positions)]
        marked = tag if code in (NONE, UNKNOWN) else f"{tag}{trees.MARK}{code}"
        return token[0].replace(token["tag"], marked, 1)

    return trees.TOKEN.sub(mark, tree)


def _flat_tree(sentence: Sentence) -> str:
    tags = sentence.column("XPOS")
    if EMPTY in tags:
        tags = [u if x == EMPTY else x for x, u in zip(tags, sentence.tags, strict=True)]
    forms = trees.escape("\t".join(sentence.forms)).split("\t")
    pairs = " ".join([f"({_preterminal(t)} {f})" for t, f in zip(tags, forms, strict=False)])
    return f"(ROOT {pairs})" if pairs else ""


@lru_cache(maxsize=4_096)
def _preterminal(tag: str) -> str:
    return trees.escape("_".join(tag.split())) or EMPTY
