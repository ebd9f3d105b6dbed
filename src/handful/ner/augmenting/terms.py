"""Knowledge-guided instance generation: Chen et al. 2023.

A mention gives way to one of its neighbours in a graph of terms, such as an export of UMLS or ChEBI.
"""

import csv
import io
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from handful.document import Span
from handful.errors import HandfulError
from handful.formats.source import Options, Source, open_source

_DELIMITERS = "\t;|,"  # Commas last, as chemical names are full of them.
_HEADERS = (
    ("source", "target"),
    ("head", "tail"),
    ("subject", "object"),
    ("from", "to"),
    ("child", "parent"),
    ("term", "neighbour"),
    ("term", "neighbor"),
)
_ROWS_ABOVE_HEADER = 20
_REMEDY = "give two terms a line with a tab between them, or name their columns source and target"


@dataclass(frozen=True)
class TermGraph:
    """Edges have no direction, and terms match in any letter case."""

    adjacent: Mapping[str, Sequence[str]]

    @classmethod
    def read(cls, path: Path) -> "TermGraph":
        adjacent: dict[str, set[str]] = defaultdict(set)
        with open_source(path, Options()) as source:
            for one, other in _edges(source):
                if _key(one) != _key(other):
                    adjacent[_key(one)].add(other)
                    adjacent[_key(other)].add(one)
        if not adjacent:
            raise HandfulError(f"there is no edge in this file; {_REMEDY}", where=path)
        return cls({term: sorted(others) for term, others in adjacent.items()})

    def neighbours(self, span: Span) -> Sequence[str]:
        return self.adjacent.get(_key(span.text), ())


def _key(term: str) -> str:
    return " ".join(unicodedata.normalize("NFC", term.casefold()).split())


def _edges(source: Source) -> Iterator[tuple[str, str]]:
    """Without a header, a row is two terms, or two with a relation between them."""
    delimiter = max(_DELIMITERS, key=lambda delimiter: _width(source.head, delimiter)[1])
    width, _ = _width(source.head, delimiter)
    above, columns = _header(source.head_lines(_ROWS_ABOVE_HEADER), delimiter)
    if not columns and width > 3:
        raise HandfulError(f"the rows have {width} cells; {_REMEDY}", where=source.at(1))
    header, begun = None, bool(columns)
    for number, line in source.lines():
        cells = _cells(line, delimiter)
        header = cells if number == above else header
        if number <= above or not cells or cells == header or (len(cells) == 1 and line.startswith("#")):
            continue
        ends = [cells[column] for column in columns or (0, width - 1) if column < len(cells)]
        if len(ends) == 2 and all(ends) and (columns or len(cells) == width):
            begun = True
            yield ends[0], ends[1]
        elif begun or number > _ROWS_ABOVE_HEADER:
            raise HandfulError(f"this row is not an edge like the others; {_REMEDY}", where=source.at(number))


def _cells(line: str, delimiter: str) -> list[str]:
    cells = [
        cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    ]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _width(head: str, delimiter: str) -> tuple[int, float]:
    """The usual number of cells in a row, from 2, and the share of the rows that have it, up to a half."""
    widths = [len(_cells(line, delimiter)) for line in io.StringIO(head[:100_000], None) if line.strip()]
    ((width, count),) = Counter(width for width in widths if width > 1).most_common(1) or [(2, 0)]
    return width, min(count / max(sum(map(bool, widths)), 1), 0.5)


def _header(lines: Sequence[str], delimiter: str) -> tuple[int, tuple[int, ...]]:
    """The header's line and the columns of the two terms, if there is a header."""
    for number, line in enumerate(lines, 1):
        names = [*map(_key, _cells(line, delimiter))]
        for pair in _HEADERS:
            if set(pair) <= set(names):
                return number, tuple(map(names.index, pair))
    return 0, ()
