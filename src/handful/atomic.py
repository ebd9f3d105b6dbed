"""Output that appears whole or not at all."""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a free path for a file or folder, which becomes `target` if the block ends well.

    A folder can only take the place of an empty one.
    """
    if target.exists() and not (target.is_file() or target.is_dir()):
        yield target  # A device or pipe, such as /dev/stdout, is written to and never replaced.
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".{zlib.crc32(os.fsencode(target.name)):08x}-"
    draft = target.with_name(f"{prefix}{uuid4().hex[:12]}.part")
    try:
        yield draft
        for file in draft.iterdir() if draft.is_dir() else [draft]:
            if file.is_file():
                with file.open("rb+") as handle:
                    os.fsync(handle.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
        for left_by_a_kill in target.parent.glob(f"{prefix}*.part"):
            with suppress(OSError):
                _remove(left_by_a_kill)
    finally:
        _remove(draft)


def _remove(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    draft.unlink(missing_ok=True)
