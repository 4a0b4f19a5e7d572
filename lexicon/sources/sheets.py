"""The cells of a word list: delimited text, plain lines or an Excel workbook."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lexicon.sources.categories import known_category
from lexicon.sources.columns import HEADER_ROWS, find_header
from workbench.core.errors import UserError
from workbench.core.inputs import InputFile, Progress
from workbench.core.limits import LIMITS

DELIMITERS = "\t;,|"
# Stands in where there is one column, so that a CSV file's quotes are still read.
NO_DELIMITER = "\x1f"
SAMPLE_LINES = 200
# A workbook gives each cell its place, so a few bytes can put one very far out.
LAST_ROW, LAST_COLUMN = 1 << 20, 256


@dataclass
class Sheet:
    """The rows that are not empty, and the line on which each starts."""

    name: str
    rows: list[list[str]]
    lines: list[int]

    def add(self, line: int, cells: list[str]) -> None:
        cells = [cell.strip().strip("\ufeff\u200b") for cell in cells]
        if any(cells):
            self.rows.append(cells)
            self.lines.append(line)


def text_sheet(file: InputFile, progress: Progress) -> Sheet:
    lines = list(file.lines(progress))
    # Excel reads the delimiter from a first line such as "sep=;".
    stated = re.fullmatch(r'"?sep=(.)"?', lines[0].strip(" ")) if lines else None
    if stated:
        lines[0] = ""
    sample = [line for line in lines if line.strip()][:SAMPLE_LINES]
    delimiter = stated[1] if stated else _delimiter(sample, file.ending == ".csv")
    quoted = delimiter in ";," or (delimiter == NO_DELIMITER and file.ending == ".csv")
    try:
        return _quoted_sheet(file, lines, delimiter, lenient=quoted)
    except UserError:
        # Outside CSV a quotation mark need not be syntax: most programs write TSV without quoting.
        if quoted:
            raise
    sheet = Sheet("", [], [])
    for number, line in enumerate(lines, 1):
        sheet.add(number, line.split(delimiter))
    return sheet


def workbook_sheets(file: InputFile) -> list[Sheet]:
    # Slow to load, and most imports need none of it.
    import openpyxl

    with file.open() as (stream, _):
        content = io.BytesIO(stream.read())
    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(content, read_only=True, data_only=True)
            sheets = []
            for page in workbook.worksheets:
                if page.sheet_state == "visible":
                    # Some programs state a size that is wrong, or that spans the whole grid.
                    page.reset_dimensions()
                    sheets.append(_sheet_of(page.title, page.iter_rows(values_only=True)))
    # openpyxl passes on whatever its zip and XML readers raise.
    except Exception:
        cause = "this is not an Excel workbook, or it is damaged. Save the list as .xlsx or CSV."
        raise file.error(cause) from None
    return [sheet for sheet in sheets if sheet.rows]


def _sheet_of(name: str, rows: Iterable[Sequence[object]]) -> Sheet:
    sheet = Sheet(name, [], [])
    for number, values in enumerate(rows, 1):
        if number > LAST_ROW:
            raise ValueError("Excel has no such row.")
        if values:
            sheet.add(number, ["" if cell is None else str(cell) for cell in values[:LAST_COLUMN]])
    return sheet


def _quoted_sheet(file: InputFile, lines: list[str], delimiter: str, lenient: bool) -> Sheet:
    csv.field_size_limit(max(csv.field_size_limit(), LIMITS.line_bytes))
    # Spaces after a closing quotation mark are stray, but a strict reader would refuse them.
    padding = re.compile(rf'(?<=[^"]") +(?={re.escape(delimiter)}|$)')
    source = (f"{padding.sub('', line) if lenient else line}\n" for line in lines)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    sheet, start = Sheet("", [], []), 1
    try:
        for cells in reader:
            if not lenient and any("\n" in cell and _spans_rows(cell, delimiter) for cell in cells):
                raise csv.Error
            sheet.add(start, cells)
            start = reader.line_num + 1
    except csv.Error:
        advice = 'Quote the whole cell, and double any " inside it.'
        raise file.error(
            f"a quotation mark is not closed at its cell’s end. {advice}", start
        ) from None
    return sheet


def _spans_rows(cell: str, delimiter: str) -> bool:
    return delimiter == NO_DELIMITER or delimiter in cell


def _delimiter(sample: list[str], is_csv: bool) -> str:
    """The one that gives the fullest header; without a header, the one that gives columns."""
    split = {mark: [_cells(line, mark) for line in sample] for mark in NO_DELIMITER + DELIMITERS}
    headers = {mark: find_header(rows) for mark, rows in split.items()}
    widths = {
        mark: (len(header[1]), len(split[mark][header[0]]))
        for mark, header in headers.items()
        if header
    }
    if widths:
        return max(widths, key=lambda mark: widths[mark])
    if any("\t" in line.strip() for line in sample[: 5 * HEADER_ROWS]):
        return "\t"
    for mark in DELIMITERS[1:]:
        if any(known_category(cell) for row in split[mark] if len(row) > 1 for cell in row):
            return mark
    # Commas are common in expressions, so only a file named .csv is cut at them on less evidence.
    for mark in ";," if is_csv else ";":
        if 2 * sum(len(row) > 1 for row in split[mark]) > len(sample):
            return mark
    return NO_DELIMITER


def _cells(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]
