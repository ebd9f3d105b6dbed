"""CSV and TSV: read for a column of text, and written with a row for each span."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TextIO

from handful.document import UNLABELLED, Document
from handful.errors import HandfulError
from handful.formats.discovery import extension
from handful.formats.losses import PARTIAL_LABELLING, SCORES, count_bridged_gaps, count_details, reporting
from handful.formats.source import MAX_CHARACTERS, Options, Source, too_large

Row = tuple[str, list[str]]  # Its origin, and its cells.

ROWS_ABOVE_HEADER = 100
_UNUSED_DELIMITER = "\x1f"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

csv.field_size_limit(MAX_CHARACTERS)  # The default is shorter than a patent.


def read(source: Source) -> Iterator[Document]:
    if not source.head.strip():
        return
    wanted, tables = folded(source.options.column or "text"), first_rows(source)
    if not (found := from_header(source, tables, wanted)):
        raise no_column(wanted, tables.values(), source.at(1), "give the format conll if each row is a token")
    yield from documents(found, wanted, source.options)


def documents(rows: Iterator[Row], wanted: str, options: Options) -> Iterator[Document]:
    """From rows, of which the first is the header. `wanted` names the column of text."""
    origin, header = next(rows)
    names = _column_names(header, wanted, origin)
    for origin, cells in rows:
        if not "".join(cells).strip() or cells == header:
            continue
        if "".join(cells[len(names) :]).strip() or wanted not in names[: len(cells)]:
            problem = f"this row has {len(cells)} cells and the header has {len(names)}"
            remedy = "complete it, and put quotes around any cell that holds the separator"
            options.reject(HandfulError(f"{problem}; {remedy}", where=origin), ",".join(cells))
            continue
        fields = {
            name or f"column {n}": cell
            for n, (name, cell) in enumerate(zip(names, cells, strict=False), 1)
            if name or cell
        }
        text = fields.pop(wanted)
        yield Document(
            text, id=fields.pop("id", None) or None, labelled=UNLABELLED, extra=fields, origin=origin
        )


def folded(name: str) -> str:
    return name.strip().strip('"').casefold()


def first_rows(source: Source) -> dict[str, list[list[str]]]:
    """As each delimiter would have them, the likeliest first."""
    delimiters = ",\t;|" if extension(source.path) == ".csv" else "\t,;|"
    return {
        delimiter: list(
            islice(csv.reader(io.StringIO(source.head, ""), delimiter=delimiter), ROWS_ABOVE_HEADER)
        )
        for delimiter in delimiters
    }


def from_header(source: Source, tables: dict[str, list[list[str]]], wanted: str) -> Iterator[Row] | None:
    """The rows from the first in which some delimiter makes `wanted` a cell: titles may lie above."""
    found = [
        (delimiter, index, row)
        for delimiter, table in tables.items()
        for index, row in enumerate(table)
        if wanted in map(folded, row)
    ]
    if not found:
        return None
    delimiter, index, header = min(found, key=lambda place: place[1])
    if len(header) == 1:  # With one column, a comma is part of the text.
        delimiter = _UNUSED_DELIMITER
    is_padded = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    return islice(rows(source, delimiter, is_padded=is_padded), index, None)


def no_column(wanted: str, tables: Iterable[list[list[str]]], where: str, other_remedy: str) -> HandfulError:
    widest = [max(readings, key=len) for readings in zip(*tables, strict=False)]
    names = next((row for row in widest if sum(map(bool, row)) > 1), widest[0])
    return HandfulError(
        f"no column is named {wanted!r}; name the one that holds the text with --column, or {other_remedy}. "
        f"The header seems to have: {', '.join(names)[:200]}",
        where=where,
    )


def _column_names(header: list[str], wanted: str, origin: str) -> list[str]:
    names = [folded(name) if folded(name) in (wanted, "id") else name.strip() for name in header]
    check_distinct(names, origin)
    return names


def check_distinct(names: list[str], origin: str) -> None:
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise HandfulError(f"{count} columns are named {name!r}; give each its own name", where=origin)


def rows(source: Source, delimiter: str, *, is_padded: bool = False) -> Iterator[Row]:
    is_literal = delimiter in ("\t", _UNUSED_DELIMITER) and _has_literal_quotes(source)
    quoting: Any = csv.QUOTE_NONE if is_literal else csv.QUOTE_MINIMAL
    lines = (line for _, line in source.lines())
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=is_padded, strict=True)
    line = 1
    try:
        for cells in reader:
            yield source.at(line), cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise too_large("a quoted cell", source.at(line)) from None
        remedy = 'close the quoted cell, and write any quote inside it as ""'
        raise HandfulError(f"bad quoting ({error}); {remedy}", where=source.at(line)) from None


def _has_literal_quotes(source: Source) -> bool:
    """Spreadsheets quote the cells of a TSV file, but scripts often just join them with tabs."""
    try:
        list(csv.reader(io.StringIO(source.head, ""), delimiter="\t", strict=True))
    except csv.Error as error:
        return "expected after" in str(error)
    return False


def write(documents: Iterable[Document], stream: TextIO, delimiter: str = ",") -> None:
    writer = csv.writer(stream, delimiter=delimiter)
    writer.writerow(["id", "start", "end", "label", "text", "score"])
    with reporting("Table output") as losses:
        for document in documents:
            count_details(document, losses, kept=[SCORES, PARTIAL_LABELLING])
            count_bridged_gaps(document, losses)
            losses["documents with no span, and so no row"] += not document.spans
            for span in document.spans:
                row = (document.id, span.start, span.end, span.label, span.text, span.score)
                writer.writerow(map(inert, row))


def inert(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running a cell as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip(" \n\xa0").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
