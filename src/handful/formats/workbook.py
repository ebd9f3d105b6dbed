"""Excel workbooks, as rows of text. A formula gives the value that was saved with it."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from handful.errors import HandfulError
from handful.formats.table import Row

EXTENSIONS = {".xlsx", ".xlsm"}


@contextmanager
def sheets(file: Path) -> Iterator[dict[str, Iterator[Row]]]:
    """The rows of each sheet that is not hidden, by its name."""
    import openpyxl  # Slow to import.

    with _explained(file), warnings.catch_warnings(action="ignore"):  # Of styles, which are not read.
        stream = file.open("rb")
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    with stream, closing(book):
        yield {sheet.title: _rows(sheet, file) for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _rows(sheet: Any, file: Path) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record too few rows.
    with _explained(file):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            yield f"{file}:{number}", [*map(_as_shown, values)]


def _as_shown(value: object) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(unescape(str(value)))


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The archive, the XML parser and openpyxl each have their own.
        raise HandfulError(
            f"cannot be read as a workbook ({error}); save it again as .xlsx or .csv, with no password",
            where=file,
        ) from None
