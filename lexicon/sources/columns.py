"""Which column of a word list is which, from its header or else from its content."""

import re
from collections.abc import Sequence

from lexicon.sources.categories import known_category

Row = Sequence[str]
Columns = dict[str, int]

HEADER_ROWS = 20
# Best name first, for a header that has two of them.
HEADINGS = {
    "headword": "headword, head word, mwe, multiword expression, multi word expression, "
    "expression, ausdruck, stichwort, locution, lemma, entry, term, idiom, phrase, word, form",
    "pos": "pos, part of speech, category, word class, upos, xpos, pos tag, tag, cat, class, "
    "type, wortart, kategorie, catégorie",
    "gloss": "gloss, glosses, definition, meaning, sense, translation, bedeutung, définition",
    "labels": "label, usage, usage label, register",
    "examples": "example, example sentence, beispiel, exemple",
    "variants": "variant, alternative form",
    "literal_use": "literal use",
    "flexibility": "flexibility",
    "source": "source",
    "url": "url",
    "revision": "revision",
    "checksums": "checksums",
}
NAMES = {
    name + ending: (column, rank)
    for column, names in HEADINGS.items()
    for rank, name in enumerate(names.split(", "))
    for ending in ("", "s")
}
# The later names for the headword are also categories, glosses and plausible entries.
PLAIN_NAMES = 6
REMARK = re.compile(r"\([^()]*\)|[\W_]")


def find_header(rows: Sequence[Row]) -> tuple[int, Columns] | None:
    """The place of the header among rows that are not empty, and its columns."""
    found = [(place, named_columns(row)) for place, row in enumerate(rows[:HEADER_ROWS])]
    headers = [(place, columns) for place, columns in found if _is_header(rows, place, columns)]
    if not headers:
        return None
    place, columns = max(headers, key=lambda header: len(header[1]))
    if "headword" not in columns:
        # People name this column after their subject: "English", "Compound", "Redewendung".
        unnamed = [
            index for index in _text_columns(rows[place + 1 :]) if index not in columns.values()
        ]
        if unnamed:
            columns["headword"] = unnamed[0]
    return place, columns


def named_columns(row: Row) -> Columns:
    named = [(_heading(cell), index) for index, cell in enumerate(row)]
    ranked = sorted(((NAMES[name], index) for name, index in named if name in NAMES), reverse=True)
    return {column: index for (column, _), index in ranked}


def guess_columns(rows: Sequence[Row]) -> Columns:
    """With no header: the first text that is no category, the categories, then the gloss."""
    indexes = _text_columns(rows) or [0]
    tags = [index for index in indexes if _holds_categories(_cells(rows, index))]
    headword, *others = [index for index in indexes if index not in tags] or indexes
    columns = {"headword": headword}
    if tags := [index for index in tags if index != headword]:
        columns["pos"] = tags[0]
    elif others and _holds_tags(_cells(rows, others[0])):
        columns["pos"] = others.pop(0)
    if others := [index for index in others if index not in columns.values()]:
        columns["gloss"] = others[0]
    return columns


def _heading(cell: str) -> str:
    return " ".join(REMARK.sub(" ", cell[:80].lower()).split())


def _is_header(rows: Sequence[Row], place: int, columns: Columns) -> bool:
    row = rows[place]
    if "headword" not in columns:
        return "pos" in columns and len(row) > 1 and (place == 0 or len(columns) > 1)
    opens_row = not any(row[: columns["headword"]])
    if NAMES[_heading(row[columns["headword"]])][1] < PLAIN_NAMES:
        return len(columns) > 1 or (place < 5 and (opens_row or place == 0))
    return len(columns) > 1 + (not opens_row and "pos" not in columns) or (opens_row and place == 0)


def _cells(rows: Sequence[Row], index: int) -> list[str]:
    return [row[index] for row in rows[:200] if index < len(row) and row[index]]


def _text_columns(rows: Sequence[Row]) -> list[int]:
    """Leaves out empty columns, row numbers and counts."""
    width = max(map(len, rows[:200]), default=0)
    return [
        index
        for index in range(min(width, 100))
        if any(re.search(r"[^\d\s.,]", cell) for cell in _cells(rows, index))
    ]


def _holds_categories(cells: list[str]) -> bool:
    return 2 * sum(known_category(cell) is not None for cell in cells) >= len(cells)


def _holds_tags(cells: list[str]) -> bool:
    """Categories of the user's own, such as VID or LVC.full, are single words in capitals."""
    return all(" " not in cell and cell[:2].isupper() for cell in cells)
