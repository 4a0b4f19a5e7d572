"""A lexicon as a file: a table with a row for each reading, JSON lines, or TEI."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from lexicon.exports import items as terms
from lexicon.exports.items import Counts, Item, items
from lexicon.imports.corrections import Checksums
from lexicon.models import Entry, Lexicon, Reading
from lexicon.models.entries import EntryQuerySet
from lexicon.sources import table
from workbench.core.bulk import batches
from workbench.core.inputs import Progress, ignore_progress
from workbench.core.models import Project

FORMATS = {
    "tsv": "TSV: a row for each reading, for scripts",
    "csv": "CSV: the same, for spreadsheets",
    "xlsx": "Excel workbook",
    "jsonl": "JSON lines: an entry a line, with its counts in each corpus",
    "tei": "TEI Lex-0, for dictionary tools",
}
HEADER = (*table.COLUMNS, *terms.TOTALS, "licence", "checksums", "flexibility")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass
class Export:
    """The accepted entries. With a project, they include its own entries and readings."""

    lexicon: Lexicon
    format: str
    counts: Counts
    project: Project | None = None
    progress: Progress = ignore_progress
    written: dict[str, int] = field(default_factory=lambda: {"entries": 0, "readings": 0})

    @property
    def file_name(self) -> str:
        return f"{self.lexicon.name}.{'xml' if self.format == 'tei' else self.format}"

    def pieces(self) -> Iterator[bytes]:
        if self.format == "xlsx":
            yield from self._workbook()
        else:
            text = {"jsonl": self._json_lines, "tei": self._tei}.get(self.format, self._delimited)
            yield from ("".join(batch).encode() for batch in batches(text(), 100))

    def _entries(self) -> EntryQuerySet:
        if self.project:
            return Entry.objects.of(self.project).accepted()
        entries = Entry.objects.published().accepted()
        return entries.filter(lexicon=self.lexicon, shared=True, merged_into=None)

    def _items(self) -> Iterator[Item]:
        shared = Reading.objects.filter(project=None)
        readings = Reading.objects.of(self.project) if self.project else shared
        checksums, total = Checksums(self.lexicon.pk), self._entries().count()
        for item in items(self._entries(), readings, self.counts):
            item.record.checksums = checksums.of(item.record)
            self.progress(self.written["entries"], total)
            self.written["entries"] += 1
            self.written["readings"] += len(item.record.readings)
            yield item

    def _from_wiktionary(self) -> bool:
        return self._entries().filter(source__endswith=terms.WIKTIONARY).exists()

    def _rows(self) -> Iterator[list[Any]]:
        yield list(HEADER)
        for item in self._items():
            extra = [
                *item.totals.values(),
                item.licence,
                item.record.checksums,
                item.record.flexibility,
            ]
            yield from ([*row, *extra] for row in table.rows(item.record))

    def _delimited(self) -> Iterator[str]:
        is_csv = self.format == "csv"
        # Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
        yield "\ufeff" * is_csv
        for row in self._rows():
            cells = (table.as_text(str(cell)) for cell in row)
            yield _csv_line(cells) if is_csv else _tsv_line(cells)

    def _json_lines(self) -> Iterator[str]:
        for item in self._items():
            corpora = [count._asdict() for count in item.counts]
            line = vars(item.record) | item.totals | {"corpora": corpora, "licence": item.licence}
            yield json.dumps(line, default=vars, ensure_ascii=False) + "\n"

    def _tei(self) -> Iterator[str]:
        from lexicon.exports.tei import document

        pieces = document(self.lexicon, self._items(), from_wiktionary=self._from_wiktionary())
        return (NOT_XML.sub("\ufffd", piece) for piece in pieces)

    def _workbook(self) -> Iterator[bytes]:
        # Slow to load, and most commands need none of it.
        import openpyxl

        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet("Lexicon")
        sheet.freeze_panes = "B2"
        for letter, width in zip("ABCDEF", (30, 20, 60, 16, 40, 24), strict=True):
            sheet.column_dimensions[letter].width = width
        for row in self._rows():
            sheet.append([_cell(sheet, value) for value in row])
        if self._from_wiktionary():
            book.properties.description = terms.ATTRIBUTION
        with tempfile.TemporaryFile() as file:
            book.save(file)
            file.seek(0)
            yield from iter(lambda: file.read(1 << 20), b"")


def _csv_line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()


def _tsv_line(cells: Iterable[str]) -> str:
    """Cells hold no tab or line break. Only one that opens with a quotation mark needs quoting."""
    quoted = ('"{}"'.format(c.replace('"', '""')) if c.startswith('"') else c for c in cells)
    return "\t".join(quoted) + "\n"


def _cell(sheet: Any, value: str | int) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, int):
        return value
    value = NOT_XML.sub("\ufffd", value)
    if not value.startswith(("=", "#")):
        return value or None
    # Otherwise it would be stored as a formula or an error code.
    cell = WriteOnlyCell(sheet, value)
    cell.data_type = "s"
    return cell
