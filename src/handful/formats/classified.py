"""What a classifier says of each text, as JSON or as a table."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO

from handful.document import Document
from handful.errors import HandfulError
from handful.formats.discovery import extension
from handful.formats.losses import reporting
from handful.formats.table import inert
from handful.formats.writing import writing_to

FORMATS = ("jsonl", "json", "csv", "tsv")
_OWN_FIELDS = ("id", "text", "label", "score")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?")


@dataclass(frozen=True, slots=True)
class Classified:
    """`guess` is the likeliest class, and `score` the chance that it is right. If rejected, no `label`."""

    document: Document
    label: str | None
    score: float
    guess: str | None

    @property
    def text(self) -> str:
        return self.document.text

    def to_record(self) -> dict[str, Any]:
        own = {"text": self.text, "label": self.label, "score": self.score}
        named = {} if self.document.id is None else {"id": self.document.id}
        return named | own | self.document.extra | own


def write(results: Iterable[Classified], target: Path | None, format: str | None = None) -> None:
    """Stream to a file, or to stdout (`None` or "-"). A failure leaves no file."""
    from handful.formats import jsonl  # Brings pydantic, which is slow to import.

    path = None if str(target) == "-" else target
    format = (format or (path and extension(path)[1:]) or "jsonl").lower().replace("ndjson", "jsonl")
    if format not in FORMATS:
        raise HandfulError(
            f"cannot write the format {format!r}; name a file that ends in one of {', '.join(FORMATS)}",
            where=path,
        )
    with writing_to(path) as stream:
        if format in ("csv", "tsv"):
            _write_table(_records(results), stream, "," if format == "csv" else "\t")
        elif format == "json":
            jsonl.write_as_array(map(jsonl.to_line, _records(results)), stream)
        else:
            stream.writelines(jsonl.to_line(record) + "\n" for record in _records(results))


def as_given(document: Document) -> Document:
    """Without the apostrophes that keep a table's text and label from being run as formulas."""

    def bare(cell: Any) -> Any:
        return cell[1:] if isinstance(cell, str) and inert(cell[1:]) == cell else cell

    return replace(document, text=bare(document.text), extra={k: bare(v) for k, v in document.extra.items()})


def _records(results: Iterable[Classified]) -> Iterator[dict[str, Any]]:
    with reporting("Output") as losses:
        for result in results:
            losses["fields named score that were replaced"] += "score" in result.document.extra
            yield result.to_record()


def _write_table(records: Iterable[dict[str, Any]], stream: TextIO, delimiter: str) -> None:
    """The last record may bring a new column, so the rows wait on disk for their header."""
    columns = dict.fromkeys(_OWN_FIELDS)
    with TemporaryFile("w+", encoding="ascii") as waiting:
        for record in records:
            columns |= dict.fromkeys(record)
            waiting.write(json.dumps(record, default=str) + "\n")
        waiting.seek(0)
        writer = csv.writer(stream, delimiter=delimiter)
        writer.writerow(map(inert, columns))
        writer.writerows([_cell(record.get(name)) for name in columns] for record in map(json.loads, waiting))


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return value if _NEGATIVE_NUMBER.fullmatch(str(value)) else inert(value)
