r"""The lexicon as a table, one row a reading: the layout that export writes and import reads back.

A list is its items joined by " | ". Within any cell a backslash escapes itself, "|", control
characters (\n, \t, \x0b) and a leading apostrophe that could pass for the guard of `as_text`.
"""

import re
from collections.abc import Iterator, Mapping

from lexicon.sources.records import EntryRecord, ReadingRecord

COLUMNS = (
    *("headword", "pos", "gloss", "labels", "examples"),
    *("variants", "literal_use", "source", "url", "revision"),
)
FORMULA_STARTS = ("=", "+", "-", "@")
YES = frozenset({"yes", "y", "true", "1", "x", "wahr", "vrai"})
ESCAPED = re.compile(r"[\\|\x00-\x1f\x85]|^'(?=[=+@-])")
ESCAPE = re.compile(r"\\(x(?!00)[0-9a-f]{2}|[\\|'nt])")
ITEM = re.compile(r"(?:\\.?|[^\\|])+")
LETTERS = {"\n": "n", "\t": "t", "\\": "\\", "|": "|", "'": "'"}
CHARACTERS = {letter: character for character, letter in LETTERS.items()}


def rows(entry: EntryRecord) -> Iterator[list[str]]:
    """The cells of COLUMNS for each reading. For CSV and TSV, pass each cell through `as_text`."""
    for reading in entry.readings or [ReadingRecord("")]:
        yield [
            _escaped(entry.headword),
            _escaped(reading.pos),
            _joined(reading.glosses),
            _joined(reading.labels),
            _joined(reading.examples),
            _joined(entry.variants),
            "yes" if entry.literal_use else "",
            _escaped(entry.source),
            _escaped(entry.url),
            "" if entry.revision is None else str(entry.revision),
        ]


def as_text(cell: str) -> str:
    """The cell with an apostrophe before it, if a spreadsheet would take it for a formula."""
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell


def from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and cell.startswith(FORMULA_STARTS, 1) else cell


def entry_of(cells: Mapping[str, str]) -> EntryRecord:
    """The reverse of one row of `rows`, given by column name."""
    glosses, labels, examples, variants = (
        _split(cells.get(name, "")) for name in ("gloss", "labels", "examples", "variants")
    )
    headword, pos, source, url = (
        _unescaped(cells.get(name, "")) for name in ("headword", "pos", "source", "url")
    )
    readings = [ReadingRecord(pos, glosses, labels, examples)]
    cited = source, url, revision(cells), cells.get("checksums", "")
    return EntryRecord(headword, readings, variants, literal_use(cells), *cited)


def literal_use(cells: Mapping[str, str]) -> bool:
    return cells.get("literal_use", "").lower() in YES


def revision(cells: Mapping[str, str]) -> int | None:
    number = re.fullmatch(r"([0-9]{1,18})(\.0+)?", cells.get("revision", ""))
    return int(number[1]) if number else None


def _escaped(text: str) -> str:
    return ESCAPED.sub(lambda found: "\\" + LETTERS.get(found[0], f"x{ord(found[0]):02x}"), text)


def _unescaped(text: str) -> str:
    return ESCAPE.sub(lambda found: CHARACTERS.get(found[1]) or chr(int(found[1][1:], 16)), text)


def _joined(items: list[str]) -> str:
    return " | ".join(map(_escaped, items))


def _split(cell: str) -> list[str]:
    return [_unescaped(item.strip()) for item in ITEM.findall(cell) if item.strip()]
