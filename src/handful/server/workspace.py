"""Texts, their labels and the types. What a method has changed is on the disk when it returns."""

import hashlib
import json
import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from handful.document import Document
from handful.errors import HandfulError
from handful.server.database import Database
from handful.server.entry import COLUMNS, Entry, Mark, Status, as_record, is_labelled

_ORDERS = {"shuffled": "digest", "loaded": "number", "recent": "changed DESC, number"}


class ConflictError(HandfulError):
    """The request rests on a state that does not hold."""


class MissingError(HandfulError):
    """The request names what is not there."""


class Workspace:
    def __init__(self, path: Path) -> None:
        self.name, self._transaction = path.name, Database(path).transaction

    def add(self, documents: Iterable[Document]) -> Counter[str]:
        """Counts them as open, finished or known. A known text takes labels only if it has had none."""
        counts = Counter[str]()
        with self._transaction() as sql:
            for document in documents:
                marks = [(span.start, span.end, span.label, None) for span in document.spans]
                spans, status = (json.dumps(marks), "finished") if is_labelled(document) else (None, "open")
                is_new = sql.execute(
                    "INSERT INTO texts (digest, record, spans, status) VALUES (?, ?, ?, ?) "
                    "ON CONFLICT (digest) DO UPDATE SET record = excluded.record, spans = excluded.spans, "
                    "status = excluded.status, revision = revision + 1 "
                    "WHERE spans IS NULL AND excluded.spans IS NOT NULL",
                    (hashlib.sha256(document.text.encode()).digest(), as_record(document), spans, status),
                ).rowcount
                counts[status if is_new else "known"] += 1
                _add_types(sql, [mark[2] for mark in marks if is_new])
        return counts

    def get(self, number: int) -> Entry:
        with self._transaction() as sql:
            return _get(sql, number)

    def entries(
        self, status: Status, order: Literal["shuffled", "loaded", "recent"], limit: int = -1, offset: int = 0
    ) -> list[Entry]:
        query = f"SELECT {COLUMNS} FROM texts WHERE status = ? ORDER BY {_ORDERS[order]} LIMIT ? OFFSET ?"
        with self._transaction() as sql:
            rows = sql.execute(query, (status, limit, offset)).fetchall()
        return list(map(Entry.from_row, rows))

    def examples(self) -> list[Document]:
        return [entry.example for entry in self.entries("finished", "loaded")]

    def save(self, number: int, revision: int, marks: Sequence[Mark], status: Status) -> tuple[Entry, Entry]:
        """The entry before and after. `revision` is the one that the caller last saw."""
        if status == "finished":
            marks = [(*mark[:3], None) for mark in marks]
        ordered = tuple(sorted(dict.fromkeys(marks), key=lambda mark: mark[:3]))
        with self._transaction() as sql:
            old = _get(sql, number)
            if old.revision != revision:
                raise ConflictError("this text was changed elsewhere; open it again, and redo the change")
            if unknown := {mark[2] for mark in marks} - _types(sql).keys():
                raise ConflictError(f"there is no type {min(unknown)!r}; add it, or choose another")
            new = replace(old, marks=ordered, status=status, revision=revision + 1)
            _ = new.example  # Making it checks the offsets.
            sql.execute(
                "UPDATE texts SET spans = ?, status = ?, revision = ?, changed = ? WHERE number = ?",
                (json.dumps(ordered), status, new.revision, time.time(), number),
            )
        return old, new

    def counts(self) -> dict[str, int]:
        with self._transaction() as sql:
            found = dict(sql.execute("SELECT status, count(*) FROM texts GROUP BY status"))
        return {status: found.get(status, 0) for status in ("open", "finished", "skipped")}

    def types(self) -> dict[str, int]:
        """Each with a number that no other type has had."""
        with self._transaction() as sql:
            return _types(sql)

    def mentions(self) -> dict[str, int]:
        with self._transaction() as sql:
            return dict(
                sql.execute(
                    "SELECT json_extract(value, '$[2]'), count(*) FROM texts, json_each(spans) "
                    "WHERE status = 'finished' GROUP BY 1"
                )
            )

    def add_types(self, names: Iterable[str]) -> None:
        with self._transaction() as sql:
            _add_types(sql, names)

    def replace_type(self, old: str, new: str | None) -> None:
        """Rename it, or with `None` remove it and its spans."""
        with self._transaction() as sql:
            if old not in (types := _types(sql)):
                raise MissingError(f"there is no type {old!r}; reload the page")
            if new in types:
                raise ConflictError(f"there is already a type {new!r}; choose another name")
            if new:
                sql.execute("UPDATE types SET name = ? WHERE name = ?", (new, old))
            else:
                sql.execute("DELETE FROM types WHERE name = ?", (old,))
            for row in sql.execute(f"SELECT {COLUMNS} FROM texts WHERE spans IS NOT NULL").fetchall():
                _replace_type(sql, Entry.from_row(row), old, new)

    def curve(self) -> list[tuple[int, float]]:
        with self._transaction() as sql:
            return sql.execute("SELECT examples, f1 FROM curve ORDER BY examples").fetchall()

    def end_curve_at(self, examples: int, f1: float | None) -> None:
        with self._transaction() as sql:
            sql.execute("DELETE FROM curve WHERE examples >= ?", (examples,))
            if f1 is not None:
                sql.execute("INSERT INTO curve VALUES (?, ?)", (examples, f1))


def _get(sql: sqlite3.Connection, number: int) -> Entry:
    if row := sql.execute(f"SELECT {COLUMNS} FROM texts WHERE number = ?", (number,)).fetchone():
        return Entry.from_row(row)
    raise MissingError(f"there is no text {number}; choose one from the list")


def _types(sql: sqlite3.Connection) -> dict[str, int]:
    return dict(sql.execute("SELECT name, position FROM types ORDER BY position"))


def _add_types(sql: sqlite3.Connection, names: Iterable[str]) -> None:
    sql.executemany(
        "INSERT INTO types (name) SELECT :name WHERE :name NOT IN (SELECT name FROM types)",
        [{"name": name} for name in dict.fromkeys(names)],
    )


def _replace_type(sql: sqlite3.Connection, entry: Entry, old: str, new: str | None) -> None:
    loaded, marks, covered = entry.loaded, entry.marks or (), entry.loaded.labelled.types or ()
    if old not in (*covered, *(mark[2] for mark in marks)):
        return
    if old in covered:
        types = tuple(name for each in covered if (name := new if each == old else each))
        loaded = replace(loaded, labelled=replace(loaded.labelled, types=types))
    kept = [(s, e, name, score) for s, e, label, score in marks if (name := new if label == old else label)]
    sql.execute(
        "UPDATE texts SET record = ?, spans = ?, revision = revision + 1 WHERE number = ?",
        (as_record(loaded), json.dumps(kept), entry.number),
    )
