"""Records that cannot be read, kept with their reasons so that the rest of a long job goes on."""

import json
from dataclasses import dataclass
from pathlib import Path

from handful.errors import HandfulError, unwritable


@dataclass
class Rejects:
    """Each run reads all of its input, so it starts the file afresh."""

    file: Path
    count: int = 0

    def __call__(self, error: HandfulError, record: str | None) -> None:
        rest = "" if record is not None else ". The file was read no further"
        line = json.dumps({"where": error.where, "reason": error.message + rest, "record": record})
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            with self.file.open("a" if self.count else "w", encoding="ascii") as stream:
                stream.write(line + "\n")
        except OSError as failure:
            raise unwritable(failure, self.file) from None
        self.count += 1


def is_list_of_rejects(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(9) in (b"", b'{"where":')
