"""Reading WALS's table of feature 81A, the order of subject, object and verb. No Django."""

from collections.abc import Iterator, Mapping

from annotation.languages.codes import shortest
from annotation.languages.typology import ORDERS, Typology, branches, grafted
from lexicon.sources.sheets import Sheet, text_sheet, workbook_sheets
from workbench.core.inputs import InputFile, Progress

NO_ORDER = "no dominant order"
ORDER_COLUMNS = ("order", "description")
CODE_COLUMNS = ("iso6393", "iso639p3code", "isocodes", "isocode", "iso")


def read(file: InputFile, progress: Progress) -> Iterator[tuple[str, Typology]]:
    """Each row with its language's shortest ISO 639 code, which is empty if there is none."""
    sheets = workbook_sheets(file) if file.ending == ".xlsx" else [text_sheet(file, progress)]
    for line, row in _rows(file, sheets):
        order = _first(row, *ORDER_COLUMNS)
        if order.upper() not in (*ORDERS, NO_ORDER.upper(), ""):
            raise file.error(f"“{order[:50]}” is not one of {', '.join(ORDERS)}.", line)
        name = " ".join(row.get("name", "").split())
        path = branches(">".join(row.get(level, "") for level in ("family", "subfamily", "genus")))
        order = order.upper() if order.upper() in ORDERS else ""
        yield _code(row), Typology(name, order, grafted(list(dict.fromkeys(path)) or [name]))


def _rows(file: InputFile, sheets: list[Sheet]) -> Iterator[tuple[int, dict[str, str]]]:
    for sheet in sheets:
        for number, cells in enumerate(sheet.rows, 1):
            header = ["".join(filter(str.isalnum, cell.casefold())) for cell in cells]
            if {"name", "family"} <= set(header) and set(header) & set(ORDER_COLUMNS):
                rows = (dict(zip(header, row, strict=False)) for row in sheet.rows[number:])
                return zip(sheet.lines[number:], rows, strict=True)
    raise file.error("this is not WALS's table 81A: it needs the columns name, family and order.")


def _first(row: Mapping[str, str], *columns: str) -> str:
    return next(filter(None, map(row.get, columns)), "")


def _code(row: Mapping[str, str]) -> str:
    import pycountry

    if given := _first(row, *CODE_COLUMNS).replace(",", " ").split():
        return shortest(given[0])
    named = pycountry.languages.get(name=row.get("name", ""))
    return shortest(named.alpha_3) if named else ""
