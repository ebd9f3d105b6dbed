"""Parquet, read a few rows at a time. A row is a record, as in JSONL."""

import math
from collections.abc import Iterator
from pathlib import Path

from handful.document import Document
from handful.errors import HandfulError, needs_extra
from handful.formats import jsonl
from handful.formats.source import Options

_ROWS = 256
_BUFFER_BYTES = 1 << 20


def read(file: Path, options: Options) -> Iterator[Document]:
    return jsonl.documents(_rows(file, options.column or "text"), file, options)


def _rows(file: Path, column: str) -> Iterator[tuple[object, str]]:
    with needs_extra("parquet"):
        import pyarrow.parquet

    try:
        with file.open("rb") as stream:
            table = pyarrow.parquet.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            names = table.schema_arrow.names
            if not {column.lower(), "tokens"} & {name.lower() for name in names}:
                raise HandfulError(
                    f"no column is named {column!r}; name the one that holds the text with --column. "
                    f"The file has: {', '.join(names)[:200]}",
                    where=file,
                )
            rows = (row for batch in table.iter_batches(_ROWS) for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                yield _plain(row), f"{file}:{number}"
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise HandfulError(f"cannot be read as Parquet ({error}); copy it again", where=file) from None


def _plain(value: object) -> object:
    """pandas marks a missing number as NaN, which JSON lacks."""
    if isinstance(value, dict):
        return {name: _plain(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [*map(_plain, value)]
    return None if isinstance(value, float) and not math.isfinite(value) else value
