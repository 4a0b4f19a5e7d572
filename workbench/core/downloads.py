"""Files that the browser saves."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from workbench.core import storage
from workbench.core.bulk import batches

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def attachment(name: str, pieces: Iterable[str]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        ("".join(batch) for batch in batches(pieces)),
        content_type="text/plain; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name) or ""},
    )


def stored_attachment(name: str, stored: str) -> FileResponse:
    """The file passes through the web server, so that no address of it escapes the access checks."""
    return FileResponse(storage.open_file(stored), as_attachment=True, filename=name)


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """A table in which no text is a formula to a spreadsheet."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
            for cell in row
        ]
        for row in rows
    )
    return text.getvalue()


def csv_attachment(name: str, rows: Iterable[Sequence[Any]]) -> StreamingHttpResponse:
    # Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
    return attachment(f"{name}.csv", ["\ufeff", csv_text(rows)])
