"""Reading tag dictionaries: UniMorph, tables of forms and features, and kaikki's inflections."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice

from lexicon.sources.analyses import LONGEST_FORM, Analysis, Features
from lexicon.sources.json_lines import json_object, misshapen
from lexicon.sources.kaikki import NOT_FORMS, Record
from lexicon.sources.keys import normalised
from lexicon.sources.languages import codes
from lexicon.sources.sheets import workbook_sheets
from lexicon.sources.tag_sets import POS, categorised
from workbench.core.errors import UserError
from workbench.core.inputs import InputFile, Progress, ignore_progress

LONGEST_FEATURES = 1000
HEADINGS = {
    **dict.fromkeys(["form", "word", "wordform", "word form", "token"], "form"),
    **dict.fromkeys(["lemma", "headword"], "lemma"),
    **dict.fromkeys(["features", "feats", "tags", "tag", "analysis", "msd"], "features"),
}
HEADER_ROWS = 10  # a title and notes may come before the header
QUOTED = re.compile('"(?:[^"]|"")+"')
TAGS = re.compile(r"\w[=;]\w")
NO_VALUE = ("", "_")
NO_FORM = ("", "-", "--", "—", "–")
LAYOUTS = (
    "A dictionary is UniMorph (lemma, form, tags), a table with the headings form and features, "
    "or kaikki’s JSONL."
)
Rows = Iterator[tuple[int, list[str]]]  # with their line numbers


def read_analyses(
    file: InputFile, language: str, progress: Progress = ignore_progress
) -> Iterator[Analysis]:
    """The file's analyses, repeats included. A file that has none is refused."""
    empty = True
    for found in _read(file, language, progress):
        empty = False
        yield found
    if empty:
        raise file.error(f"it has no analysis of a form in the language “{language}”. {LAYOUTS}")


def analysis(form: str, lemma: str, features: Features) -> Analysis:
    """Checked, and spelled as it is stored."""
    form, lemma = (normalised(text.strip()) for text in (form, lemma))
    made = Analysis(form, "" if lemma in NO_VALUE else lemma, features)
    if not form or not features:
        raise UserError("An analysis needs a form and at least one feature.")
    if max(len(form), len(lemma)) > LONGEST_FORM or len(made.text) > LONGEST_FEATURES:
        limits = f"{LONGEST_FORM} characters, and its features {LONGEST_FEATURES:,}"
        raise UserError(f"A form or lemma can have {limits}.")
    return made


def parse_features(text: str) -> Features:
    """`Case=Nom|Number=Sing`, or bare tags such as `N;NOM;SG`."""
    items = (item.strip() for item in re.split(r"[|;]|\s(?=[^\s=|;]+=)", text))
    parts = [item.partition("=") for item in items if item not in NO_VALUE]
    if any(equals and not (name and value) for name, equals, value in parts):
        raise UserError(f"“{text[:100]}” is not of the form Case=Nom|Number=Sing, or N;NOM;SG.")
    named = {(name.strip(), value.strip()) for name, equals, value in parts if equals}
    return tuple(sorted({*named, *categorised(tag for tag, equals, _ in parts if not equals)}))


def _read(file: InputFile, language: str, progress: Progress) -> Iterator[Analysis]:
    if file.ending == ".xlsx":
        for sheet in workbook_sheets(file):
            yield from _table(file, zip(sheet.lines, sheet.rows, strict=True))
        return
    lines = ((n, line) for n, line in enumerate(file.lines(progress), 1) if line.strip())
    # `#` is also a word, so only a line without columns can be a comment.
    lines = (each for each in lines if not each[1].startswith("#") or "\t" in each[1])
    head = list(islice(lines, HEADER_ROWS))
    if head and re.match(r'\s*\{\s*"', head[0][1]):
        yield from _kaikki(file, chain(head, lines), language)
    else:
        delimiter = next((mark for mark in "\t," if any(mark in line for _, line in head)), ";")
        yield from _table(file, _cells(file, chain(head, lines), delimiter))


def _cells(file: InputFile, lines: Iterable[tuple[int, str]], delimiter: str) -> Rows:
    for number, line in lines:
        try:
            cells = _split(line, delimiter)
        except csv.Error as error:
            raise file.error(f"this is not a row of a table: {error}.", number) from None
        if any(cells := [cell.strip() for cell in cells]):
            yield number, cells


def _split(line: str, delimiter: str) -> list[str]:
    # In TSV a quotation mark is mostly a word, or part of one, unless it wraps a whole cell.
    if delimiter == "\t":
        return [
            cell[1:-1].replace('""', '"') if QUOTED.fullmatch(cell) else cell
            for cell in line.split("\t")
        ]
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _table(file: InputFile, rows: Rows) -> Iterator[Analysis]:
    head = list(islice(rows, HEADER_ROWS))
    for skipped, (_, cells) in enumerate(head, 1):
        if names := _header(cells, first=skipped == 1):
            del head[:skipped]
            break
    else:
        names = _unnamed_columns(file, *head[0]) if head else []
    for number, cells in chain(head, rows):
        if not 1 < len(cells) <= len(names):
            raise file.error(f"the row should have {len(names)} columns, not {len(cells)}.", number)
        row = dict(zip(names, cells, strict=False))
        form, lemma, text = (row.pop(name, "") for name in ("form", "lemma", "features"))
        named = [f"{name}={cell}" for name, cell in row.items() if name and cell not in NO_VALUE]
        with _located(file, number):
            yield analysis(form, lemma, parse_features("|".join([text, *named])))


@contextmanager
def _located(file: InputFile, number: int) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise file.error(str(error), number) from None


def _header(cells: list[str], first: bool) -> list[str]:
    """The columns' names, if this row gives them. Without a column of features, each is a category."""
    names = [HEADINGS.get(cell.lower(), cell) for cell in cells]
    known = set(names) & {"form", "lemma", "features"}
    if "form" not in known or len(known) < 2 - first or any(map(TAGS.search, cells)):
        return []
    if "features" in known:
        return [name if name in known or name.lower().endswith("pos") else "" for name in names]
    return names if len(names) > 1 else []


def _unnamed_columns(file: InputFile, number: int, cells: list[str]) -> list[str]:
    if len(cells) >= 10 and cells[0][:1].isdigit():
        advice = "Import it as a corpus, and make a dictionary from the training split."
        raise file.error(f"this is a treebank. {advice}", number)
    if len(cells) not in (2, 3, 4) or any(map(TAGS.search, cells[: min(2, len(cells) - 1)])):
        raise file.error(f"this is not a tag dictionary. {LAYOUTS}", number)
    # UniMorph's fourth column, where there is one, cuts the form into morphemes.
    return (
        ["form", "features"] if len(cells) == 2 else ["lemma", "form", "features", ""][: len(cells)]
    )


def _kaikki(file: InputFile, lines: Iterable[tuple[int, str]], language: str) -> Iterator[Analysis]:
    for number, line in lines:
        with misshapen(file, number, "a wiktextract record"):
            record = json_object(file, number, line)
            if "redirect" in record or record.get("lang_code", language) not in codes(language):
                continue
            for form, tags in _inflections(record):
                features = tuple(sorted({(POS, record["pos"].strip()), *categorised(tags)}))
                # A phrase can never be the form of one word.
                if form not in NO_FORM and " " not in form and len(form) <= LONGEST_FORM:
                    with _located(file, number):
                        yield analysis(form, record["word"][:LONGEST_FORM], features)


def _inflections(record: Record) -> Iterator[tuple[str, list[str]]]:
    yield record["word"].strip(), []
    for row in record.get("forms", []):
        if (tags := row.get("tags")) and NOT_FORMS.isdisjoint(tags):
            yield row.get("form", "").strip(), tags
