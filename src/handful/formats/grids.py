"""Tables whose columns are known by their places, in text with any separator or in a workbook."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from handful.formats import table, text_tables, workbook
from handful.formats.discovery import extension
from handful.formats.source import Options, open_source
from handful.formats.table import Row

log = logging.getLogger(__name__)

EXTENSIONS = {".tsv", ".csv", *workbook.EXTENSIONS}


def filled_rows(path: Path, encoding: str | None = None, *, kept: int = 0) -> Iterator[Row]:
    """Cells have no space around them, and empty ones that end a row are dropped, after the first `kept`."""
    for origin, cells in _rows(path, encoding):
        cells = [cell.strip() for cell in cells]
        while len(cells) > kept and not cells[-1]:
            cells.pop()
        if any(cells):
            yield origin, cells


def usual_width(rows: Iterable[Row]) -> int:
    widths = Counter(len(cells) for _, cells in rows)
    return max(widths, key=widths.__getitem__, default=0)


def _rows(path: Path, encoding: str | None) -> Iterator[Row]:
    if extension(path) in workbook.EXTENSIONS:
        with workbook.sheets(path) as sheets:
            if len(sheets) > 1:
                log.warning("%s: only the sheet %r was read", path, next(iter(sheets)))
            for origin, cells in next(iter(sheets.values()), ()):
                yield origin, [*cells, ""]  # A workbook may leave out the empty cells that end a row.
    else:
        with open_source(path, Options(encoding=encoding)) as source:
            yield from table.rows(source, text_tables.likeliest_delimiter(source, table.first_rows(source)))
