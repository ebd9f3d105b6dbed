"""Output that appears whole or not at all."""

import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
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
    draft = target.with_name(f"{_draft_prefix(target)}{uuid4().hex[:12]}.part")
    try:
        yield draft
        for file in draft.iterdir() if draft.is_dir() else [draft]:
            if file.is_file():
                with file.open("rb+") as handle:
                    os.fsync(handle.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        _remove(draft)


def remove_drafts(target: Path) -> None:
    """Remove what killed processes had written of `target`."""
    target = target.resolve()
    for draft in target.parent.glob(f"{_draft_prefix(target)}*.part"):
        _remove(draft)


def _draft_prefix(target: Path) -> str:
    return f".{zlib.crc32(os.fsencode(target.name)):08x}-"


def _remove(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)
    draft.unlink(missing_ok=True)
