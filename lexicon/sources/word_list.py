"""Word lists as people save them, and the workbench's own table and JSONL exports."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lexicon.sources import table
from lexicon.sources.articles import expression, merged_readings, unique
from lexicon.sources.categories import category
from lexicon.sources.columns import Columns, find_header, guess_columns
from lexicon.sources.flexibility import typed_flexibility
from lexicon.sources.json_lines import json_object, misshapen
from lexicon.sources.records import EntryRecord, ReadingRecord
from lexicon.sources.sheets import Sheet, text_sheet, workbook_sheets
from lexicon.sources.survey import MAX_CATEGORY, Survey, Wanted
from workbench.core.inputs import InputFile, Progress

COMMENT = re.compile(r"#+(\s|$)")
# The fences and rules around a list copied from Markdown.
DECORATION = re.compile(r"```\w*|[-:=]{3,}")
NOTHING = frozenset({"-", "–", "—", "_", "?", "n/a", "na", "nan", "null", "none", "#n/a"})


class WordListReader:
    def __init__(self, wanted: Wanted, survey: Survey) -> None:
        self.wanted, self.survey = wanted, survey
        self.layouts: list[str] = []
        self._entries: dict[str, list[EntryRecord]] = {}
        self._left_out = 0

    def read_text(self, file: InputFile, progress: Progress) -> None:
        self._read_sheet(file, text_sheet(file, progress))

    def read_workbook(self, file: InputFile, progress: Progress) -> None:
        """Every sheet with a header; if none has one, the first sheet."""
        sheets = workbook_sheets(file)
        chosen = [sheet for sheet in sheets if find_header(sheet.rows)] or sheets[:1]
        for sheet in sheets:
            if any(sheet is each for each in chosen):
                self._read_sheet(file, sheet)
            else:
                self.survey.note_in(file, f"skipped the sheet “{sheet.name}”: it has no header.")

    def read_export(self, file: InputFile, progress: Progress) -> None:
        for number, line in enumerate(file.lines(progress), 1):
            if line.strip():
                with misshapen(file, number, "an exported entry"):
                    self._add(_exported(json_object(file, number, line)), file, number)

    def entries(self) -> dict[str, list[EntryRecord]]:
        """By the name of the file, less any compression ending."""
        if self._left_out:
            self.survey.note(f"Readings left out for their category: {self._left_out:,}.")
        return self._entries

    def _read_sheet(self, file: InputFile, sheet: Sheet) -> None:
        place, columns = find_header(sheet.rows) or (-1, guess_columns(sheet.rows))
        header = sheet.rows[place] if place >= 0 else None
        if "headword" not in columns:
            raise file.error("the header has no “headword” column.", sheet.lines[place])
        self._note_layout(file, sheet, place, columns)
        # Only our own layout has escapes: in anyone else's list a backslash is a backslash.
        read_row = table.entry_of if columns.keys() >= {*table.COLUMNS} else _typed
        for line, row in self._data_rows(file, sheet, place):
            if header and not sheet.name and any(row[len(header) :]):
                sizes = f"the row has {len(row)} cells, but the header has {len(header)}"
                raise file.error(f"{sizes}. Quote any cell that holds the separator.", line)
            cells = {
                name: table.from_text(row[at]) for name, at in columns.items() if at < len(row)
            }
            cell = cells.get("flexibility", "") if "flexibility" in columns else None
            self._add(replace(read_row(cells), flexibility=cell), file, line)

    def _data_rows(
        self, file: InputFile, sheet: Sheet, place: int
    ) -> Iterator[tuple[int, list[str]]]:
        for line, row in zip(sheet.lines[place + 1 :], sheet.rows[place + 1 :], strict=True):
            if COMMENT.match(row[0]) and not any(row[1:]):
                self.survey.note_in(file, f"skipped the comment “{row[0][:40]}”.", line)
            elif not DECORATION.fullmatch("".join(row)) and (place < 0 or row != sheet.rows[place]):
                yield line, row

    def _note_layout(self, file: InputFile, sheet: Sheet, place: int, columns: Columns) -> None:
        for line, row in zip(sheet.lines, sheet.rows[: max(place, 0)], strict=False):
            text = next(filter(None, row))[:40]
            self.survey.note_in(file, f"skipped “{text}”: it is above the header.", line)
        self.layouts.append(_layout(file, sheet, place, columns))
        if place < 0 and len(columns) > 1:
            taken = ", ".join(f"{index + 1} as {name}" for name, index in columns.items())
            self.survey.note_in(file, f"there is no header, so the columns were read: {taken}.")

    def _add(self, entry: EntryRecord, file: InputFile, line: int) -> None:
        self.survey.pages += 1
        if (typed := entry.flexibility) and typed_flexibility(typed) is None:
            cause = f"ignored the flexibility “{typed[:40]}”: it is not fixed, inflecting or open."
            self.survey.note_in(file, cause, line)
        entry = tidied(entry)
        entry.source, readings = entry.source or file.name, entry.readings
        entry.variants = [form for form in entry.variants if self.survey.admits(form, file, line)]
        entry.readings = [
            each for each in readings if not each.pos or self.wanted.has_category(each.pos)
        ]
        self._left_out += len(readings) - len(entry.readings)
        if not entry.headword:
            self.survey.note_in(file, "skipped a row with no headword.", line)
        elif entry.readings and self.survey.admits(entry.headword, file, line):
            self._entries.setdefault(file.plain_name, []).append(entry)


def tidied(entry: EntryRecord) -> EntryRecord:
    """A copy with its spellings as they are stored, and one reading for each category."""
    readings = [
        ReadingRecord(
            category(" ".join(each.pos.split()))[:MAX_CATEGORY],
            *map(list, (each.glosses, each.labels, each.examples)),
        )
        for each in entry.readings or [ReadingRecord("")]
    ]
    return replace(
        entry,
        headword=expression(entry.headword),
        readings=merged_readings(readings),
        variants=unique([expression(form) for form in entry.variants]),
        flexibility=entry.flexibility and typed_flexibility(entry.flexibility),
    )


def _layout(file: InputFile, sheet: Sheet, place: int, columns: Columns) -> str:
    header = sheet.rows[place] if place >= 0 else []
    names = {index: f"“{cell[:40]}”" for index, cell in enumerate(header) if cell}
    taken = [
        f"{names.pop(index, f'column {index + 1}')} as {name}"
        for name, index in sorted(columns.items(), key=lambda column: column[1])
    ]
    ignored = f" Ignored: {', '.join(list(names.values())[:20])}." if names else ""
    return f"{file.name}{f', {sheet.name}' if sheet.name else ''}: {', '.join(taken)}.{ignored}"


def _typed(cells: dict[str, str]) -> EntryRecord:
    """A row as a person fills it in."""

    def listed(name: str, separators: str) -> list[str]:
        items = [" ".join(item.split()) for item in re.split(separators, cells.get(name, ""))]
        return [item for item in items if item and item.lower() not in NOTHING]

    pos = cells.get("pos", "")
    reading = ReadingRecord(
        "" if pos.lower() in NOTHING else pos,
        [" ".join(gloss.split()) for gloss in cells.get("gloss", "").split(" | ") if gloss],
        listed("labels", r"[|;,\n]"),
        listed("examples", r" \| |\n"),
    )
    return EntryRecord(
        cells.get("headword", ""),
        [reading],
        listed("variants", r"[|;\n]"),
        table.literal_use(cells),
        cells.get("source", ""),
        cells.get("url", ""),
        table.revision(cells),
    )


def _exported(record: dict[str, Any]) -> EntryRecord:
    readings = [
        ReadingRecord(
            _string(reading.get("pos")),
            *(_strings(reading.get(name)) for name in ("glosses", "labels", "examples")),
        )
        for reading in record.get("readings") or []
    ]
    return EntryRecord(
        _string(record["headword"]),
        readings,
        _strings(record.get("variants")),
        str(record.get("literal_use")).lower() in table.YES,
        _string(record.get("source")),
        _string(record.get("url")),
        table.revision({"revision": str(record.get("revision"))}),
        _string(record.get("checksums")),
        None if record.get("flexibility") is None else _string(record["flexibility"]),
    )


def _string(value: object) -> str:
    if not isinstance(value, str | None):
        raise TypeError(value)
    return value or ""


def _strings(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else [_string(item) for item in value or []]
