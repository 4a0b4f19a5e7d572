"""Reading WALS's table of feature 81A, the order of subject, object and verb. No Django."""

from collections.abc import Iterator, Mapping

from annotation.languages.typology import ORDERS, Typology, branches, grafted
from lexicon.sources.sheets import Sheet, text_sheet, workbook_sheets
from workbench.core.inputs import InputFile, Progress

NO_ORDER = "no dominant order"
ORDER_COLUMNS = ("order", "description")
CODE_COLUMNS = ("iso639_3", "iso639p3code", "iso_codes")
# WALS lists the standard variety, where corpora are named by the macrolanguage.
MACROLANGUAGES = {
    **{"als": "sq", "arb": "ar", "ayr": "ay", "azj": "az", "cmn": "zh", "ekk": "et", "gug": "gn"},
    **{"khk": "mn", "kmr": "ku", "lvs": "lv", "npi": "ne", "ory": "or", "pes": "fa", "plt": "mg"},
    **{"pst": "ps", "swh": "sw", "uzn": "uz", "ydd": "yi", "zsm": "ms"},
}


def read(file: InputFile, progress: Progress) -> Iterator[tuple[str, Typology]]:
    """Each row with its language's shortest ISO 639 code, which is empty if there is none."""
    sheets = workbook_sheets(file) if file.ending == ".xlsx" else [text_sheet(file, progress)]
    for line, row in _rows(file, sheets[0]):
        order = _first(row, *ORDER_COLUMNS)
        if order.upper() not in (*ORDERS, NO_ORDER.upper(), ""):
            raise file.error(f"“{order[:50]}” is not one of {', '.join(ORDERS)}.", line)
        name = row.get("name", "")
        path = branches(">".join(row.get(level, "") for level in ("family", "subfamily", "genus")))
        order = order.upper() if order.upper() in ORDERS else ""
        yield _code(row), Typology(name, order, grafted(list(dict.fromkeys(path)) or [name]))


def _rows(file: InputFile, sheet: Sheet) -> Iterator[tuple[int, dict[str, str]]]:
    for number, cells in enumerate(sheet.rows):
        header = [cell.casefold() for cell in cells]
        if {"name", "family"} <= set(header) and set(header) & set(ORDER_COLUMNS):
            rows = (dict(zip(header, row, strict=False)) for row in sheet.rows[number + 1 :])
            return zip(sheet.lines[number + 1 :], rows, strict=True)
    raise file.error("this is not WALS's table 81A: it needs the columns name, family and order.")


def _first(row: Mapping[str, str], *columns: str) -> str:
    return next(filter(None, map(row.get, columns)), "")


def _code(row: Mapping[str, str]) -> str:
    import pycountry

    given = _first(row, *CODE_COLUMNS).lower().partition(" ")[0]
    query = {"alpha_3": given} if given else {"name": row.get("name", "")}
    language = pycountry.languages.get(**query)
    code = language.alpha_3 if language else given
    return MACROLANGUAGES.get(code) or getattr(language, "alpha_2", code)
