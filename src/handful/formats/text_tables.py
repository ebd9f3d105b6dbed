"""Tables with a row for each text, in CSV, TSV or a workbook, with a header or without one."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from pathlib import Path

from handful.document import Document
from handful.errors import HandfulError
from handful.formats import table, workbook
from handful.formats.source import Options, Source
from handful.formats.table import Row

log = logging.getLogger(__name__)

Cells = Sequence[Sequence[str]]

_TEXT_NAMES = ("text", "sentence", "utterance", "query")
_SAMPLE_ROWS = 5000
_TITLE_ROWS = 5
_HEADING_WORDS = 3  # A cell with more is a text, and no column's name.
_NO_HEADER = "if there is no header, give the columns' numbers, as in --column 1 --label-column 2"


def read_delimited(source: Source, label_column: str | None) -> Iterator[Document]:
    if not source.head.strip():
        return iter(())
    tables = table.first_rows(source)
    for name in _header_names(source.options, tables.values()):
        if rows := table.from_header(source, tables, name):
            return table.documents(rows, name, source.options)
    return _without_header(
        table.rows(source, likeliest_delimiter(source, tables)), source.options, label_column
    )


def read_workbook(file: Path, options: Options, label_column: str | None) -> Iterator[Document]:
    """The first sheet that has a column of text, or else the first that has anything."""
    with workbook.sheets(file) as sheets:
        heads = {title: [*islice(rows, table.ROWS_ABOVE_HEADER)] for title, rows in sheets.items()}
        heads = {title: head for title, head in heads.items() if any(any(cells) for _, cells in head)}
        if not heads:
            return
        names = _header_names(options, ([cells for _, cells in head] for head in heads.values()))
        headers = (
            (title, index, name)
            for name in names
            for title, head in heads.items()
            for index, (_, cells) in enumerate(head)
            if name in map(table.folded, cells)
        )
        title, index, name = next(headers, (next(iter(heads)), 0, None))
        if len(heads) > 1:
            log.warning("%s: only the sheet %r was read", file, title)
        width = len(heads[title][index][1]) if name else max(len(cells) for _, cells in heads[title])
        rows = (  # A workbook leaves out the empty cells that end a row.
            (origin, cells + [""] * (width - len(cells)))
            for origin, cells in chain(heads[title][index:], sheets[title])
        )
        yield from (
            table.documents(rows, name, options) if name else _without_header(rows, options, label_column)
        )


def _header_names(options: Options, tables: Iterable[Cells]) -> list[str]:
    """What the column of text may be called."""
    if options.column:
        return [] if options.column.isdecimal() else [table.folded(options.column)]
    names = {table.folded(cell) for rows in tables for cell in _likely_header(rows)}
    return [name for name in _TEXT_NAMES if name in names]


def _likely_header(rows: Cells) -> Sequence[str]:
    """None lies below two examples: a later "text" is the name of a class."""
    for index, row in enumerate(rows):
        if not (_is_example(row) or set(_TEXT_NAMES).isdisjoint(map(table.folded, row))):
            return row if sum(map(_is_example, rows[:index])) < 2 else ()
    return ()


def _is_example(row: Sequence[str]) -> bool:
    return len(row) == 2 and all(row) and any(len(cell.split()) > _HEADING_WORDS for cell in row)


def likeliest_delimiter(source: Source, tables: dict[str, list[list[str]]]) -> str:
    """A tab if most lines have one, as it is rare in text. Or else the one that gives the most even rows."""
    lines = [line for line in source.head_lines(table.ROWS_ABOVE_HEADER) if line.strip()]
    if 2 * sum("\t" in line for line in lines) > len(lines):
        return "\t"

    def even_rows(delimiter: str) -> int:
        return max(Counter(len(row) for row in tables[delimiter] if len(row) > 1).values(), default=0)

    return max(tables, key=even_rows)


def _without_header(rows: Iterator[Row], options: Options, label_column: str | None) -> Iterator[Document]:
    rows = (row for row in _below_titles(rows) if "".join(row[1]).strip())
    if not (head := [*islice(rows, _SAMPLE_ROWS)]):
        return iter(())
    origin, sample = head[0][0], [cells for _, cells in head]
    width = Counter(map(len, sample)).most_common(1)[0][0]
    if options.column and options.column.isdecimal():
        places = _numbered(options.column, label_column, width, origin)
    elif options.column or not (places := _guessed([cells[:width] for cells in sample])):
        raise table.no_column(options.column or "text", [sample], origin, _NO_HEADER)
    header = [places.get(index, "") for index in range(width)]
    return table.documents(chain([(origin, header)], head, rows), "text", options)


def _below_titles(rows: Iterator[Row]) -> Iterator[Row]:
    """Above rows of several cells, a lone one is a title if it is a comment or an empty row follows it."""
    head = [*islice(rows, _TITLE_ROWS + 1)]
    texts = ([cell for cell in cells if cell.strip()] for _, cells in head)
    lone = ["".join(cells) for cells in takewhile(lambda cells: len(cells) < 2, texts)]
    ends = [end for end, text in enumerate(lone, 1) if not text or text.startswith(("# ", "sep="))]
    skipped = ends[-1] if ends and len(lone) < len(head) else 0
    for (origin, _), text in zip(head[:skipped], lone, strict=False):
        if text:
            log.warning("%s: %r was skipped as a title", origin, text[:80])
    return chain(head[skipped:], rows)


def _numbered(column: str, label_column: str | None, width: int, origin: str) -> dict[int, str]:
    places = {int(column) - 1: "text"}
    if label_column and label_column.isdecimal():
        places[int(label_column) - 1] = label_column
    elif width == 2:
        places[2 - int(column)] = "label"
    if "text" not in places.values() or not all(0 <= index < width for index in places):
        raise HandfulError(f"give the text and the label a column each, from 1 to {width}", where=origin)
    return places


def _guessed(sample: Cells) -> dict[int, str]:
    """Of two columns, the labels repeat or are far shorter. Nothing, if the first row may be a header."""
    filled = Counter(index for row in sample for index, cell in enumerate(row) if cell.strip())
    places = sorted(filled)[:2]
    if len(places) < 2 or any(2 * count > len(sample) for n, count in filled.items() if n not in places):
        return {}
    pairs = [[row[index] for index in places] for row in sample if len(row) > places[1]]
    columns = [[cell.strip().casefold() for cell in column] for column in zip(*pairs, strict=True)]
    variety = [sum(map(len, set(column))) for column in columns]
    label = variety.index(min(variety))
    first_label_recurs = columns[label].count(columns[label][0]) > 1
    if 2 * min(variety) > max(variety) or not (first_label_recurs or _is_example(pairs[0])):
        return {}
    return {places[label]: "label", places[1 - label]: "text"}
