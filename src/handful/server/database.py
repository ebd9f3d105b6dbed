"""The workspace's SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from handful.errors import HandfulError

FORMAT = 1
_APPLICATION = int.from_bytes(b"HNDF")
_SCHEMA = (
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {FORMAT}",
    "CREATE TABLE types (position INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE)",
    "CREATE TABLE curve (examples INTEGER PRIMARY KEY, f1 REAL NOT NULL)",
    """CREATE TABLE texts (
        number INTEGER PRIMARY KEY,
        digest BLOB NOT NULL UNIQUE,  -- Of the text. Its order is a shuffle that stays the same.
        record TEXT NOT NULL,  -- The document as it was loaded, in JSON.
        spans TEXT,  -- In JSON, and null until a person or a file has given some.
        status TEXT NOT NULL CHECK (status IN ('open', 'finished', 'skipped')),
        revision INTEGER NOT NULL DEFAULT 0,
        changed REAL NOT NULL DEFAULT 0
    )""",
    "CREATE INDEX by_status ON texts (status, digest)",
)


class Database:
    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, Lock()
        with self._explained():
            self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self._connection.execute("PRAGMA synchronous = EXTRA")
        with self.transaction() as sql:
            application, version, changes = (
                sql.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("application_id", "user_version", "schema_version")
            )
            if not (application or changes):
                for statement in _SCHEMA:
                    sql.execute(statement)
            elif application != _APPLICATION:
                raise HandfulError("is not a Handful workspace, so it is kept; name another", where=path)
            elif version > FORMAT:
                raise HandfulError(
                    f"the workspace has format {version}, and this Handful reads {FORMAT}; upgrade Handful",
                    where=path,
                )

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """When the block ends well, its changes are on the disk. Otherwise none is."""
        with self._lock, self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise HandfulError(
                f"cannot be used as a workspace ({error}); check the path, its permissions and the disk",
                where=self._path,
            ) from None
