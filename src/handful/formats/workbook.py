"""Excel workbooks, as rows of text. A formula gives the value that was saved with it."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from handful.errors import HandfulError
from handful.formats.source import HEAD_BYTES, Options, Source, held
from handful.formats.table import Row

EXTENSIONS = {".xlsx", ".xlsm"}
HEAD_ROWS = 1000  # Enough to tell the layout.
MAX_UNPACKED_BYTES = 10**9
_MAX_ROWS = 1 << 20  # Excel's own.


@contextmanager
def sheets(file: Path) -> Iterator[dict[str, Iterator[Row]]]:
    """The rows of each sheet that is not hidden, by its name."""
    import openpyxl  # Slow to import.

    warnings.filterwarnings("ignore", module="openpyxl")  # Of styles and drop-down lists, which are not read.
    with ExitStack() as stack:
        with _explained(file):
            stream = stack.enter_context(file.open("rb"))
            if sum(member.file_size for member in zipfile.ZipFile(stream).infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"unpacked, it has over {MAX_UNPACKED_BYTES:,} bytes")
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        stack.enter_context(closing(book))
        yield {sheet.title: _rows(sheet, file) for sheet in book.worksheets if sheet.sheet_state == "visible"}


def as_source(file: Path, options: Options, rows: int | None = None) -> Source:
    """The fullest sheet, or its first `rows`, as lines with tabs: for a workbook of a token a row."""
    with sheets(file) as found:
        text = max(
            (_tab_separated(islice(sheet, rows), file) for sheet in found.values()), key=len, default=""
        )
    return Source(file, text[:HEAD_BYTES], io.StringIO(text), options, had_byte_order_mark=False)


def _tab_separated(rows: Iterator[Row], file: Path) -> str:
    lines = ("\t".join(" ".join(cell.split()) for cell in cells) + "\n" for _, cells in rows)
    return "".join(line for _, line in held(enumerate(lines, 1), file))


def _rows(sheet: Any, file: Path) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record too few rows.
    with _explained(file):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > _MAX_ROWS:
                raise ValueError(f"a sheet has over {_MAX_ROWS:,} rows")
            yield f"{file}:{number}", [*map(_as_shown, values)]


def _as_shown(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if "_x" not in (text := str(value)):
        return text
    from openpyxl.utils.escape import unescape

    # Some programs escape an emoji as two halves.
    return str(unescape(text)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The archive, the XML parser and openpyxl each have their own.
        raise HandfulError(
            f"cannot be read as a workbook ({error}); save it again as .xlsx or .csv, with no password",
            where=file,
        ) from None
