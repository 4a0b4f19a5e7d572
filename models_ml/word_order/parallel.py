"""Reading a parallel file: the English of some sentences, by their order or by their text. No Django."""

from collections.abc import Sequence
from itertools import islice, zip_longest

import regex

from annotation.treebank.read import detect_format, read
from lexicon.sources.keys import normalised
from lexicon.sources.sheets import text_sheet, workbook_sheets
from workbench.core.inputs import InputFile, Progress

TABLES = (".csv", ".tsv", ".xlsx")
HEADINGS = {"en", "english", "texten", "translation"}
HEADER_ROWS = 3
MOST_COLUMNS = 100
SAMPLE_LINES = 50


def english_in(file: InputFile, texts: Sequence[str], progress: Progress) -> dict[str, str]:
    """From a table of sentences and their English, an English corpus, or a line for each text."""
    if file.ending not in TABLES and detect_format(file):
        sentences = (each for each in read(file, progress=progress) if each.forms)
        return _in_order(file, texts, [s.comment("text") or " ".join(s.forms) for s in sentences])
    if file.ending in TABLES or _has_columns(file):
        sheets = workbook_sheets(file) if file.ending == ".xlsx" else [text_sheet(file, progress)]
        return _by_text(file, texts, [row for sheet in sheets for row in sheet.rows])
    lines = [line.strip() for line in file.lines(progress)]
    while len(lines) > len(texts) and not lines[-1]:
        lines.pop()
    # Where the count is right, an empty line stands for a sentence that has no translation.
    return _in_order(file, texts, lines if len(lines) == len(texts) else [*filter(None, lines)])


def _has_columns(file: InputFile) -> bool:
    lines = list(islice(filter(None, map(str.strip, file.lines())), SAMPLE_LINES))
    return 2 * sum("\t" in line for line in lines) > len(lines)


def _in_order(file: InputFile, texts: Sequence[str], english: Sequence[str]) -> dict[str, str]:
    if len(english) != len(texts):
        raise file.error(
            f"it has {len(english):,} sentences, and the training corpora have {len(texts):,}. "
            "Give one for each, in their order, or a table of sentences and their English."
        )
    return {text: own for text, own in zip(texts, english, strict=True) if own}


def _by_text(file: InputFile, texts: Sequence[str], rows: Sequence[list[str]]) -> dict[str, str]:
    """The English is in the column so headed, or else in the one beside the sentences."""
    wanted = set(map(_key, texts)) - {""}
    cells = zip_longest(*(row[:MOST_COLUMNS] for row in rows), fillvalue="")
    columns = [column for column in cells if _holds_words(column)]
    headed = [column for column in columns if HEADINGS & set(map(_key, column[:HEADER_ROWS]))]
    matches = [len(wanted.intersection(map(_key, filter(None, column)))) for column in columns]
    if len(columns) < 2 or not any(matches):
        raise file.error(
            "no row has a training sentence, with its English beside it. For English alone, give "
            "a .txt file with a line for each sentence."
        )
    own = matches.index(max(matches))
    english = headed[0] if headed else columns[own + 1 if own + 1 < len(columns) else own - 1]
    pairs = zip(map(_key, columns[own]), english, strict=True)
    found = {key: cell for key, cell in pairs if key in wanted and cell}
    return {text: found[_key(text)] for text in texts if _key(text) in found}


def _holds_words(column: Sequence[str]) -> bool:
    """Tatoeba's pairs, for one, have a column of ids between a sentence and its English."""
    cells = [cell for cell in column if cell]
    return 2 * sum(any(map(str.isalpha, cell)) for cell in cells) > len(cells)


def _key(text: str) -> str:
    """The same however the text was cut into words, and whichever quotation marks it has."""
    return regex.sub(r"[^\p{L}\p{M}\p{N}]", "", normalised(text, "NFKC").casefold())
