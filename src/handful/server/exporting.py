"""Labels and models as downloads."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from handful.document import Document
from handful.formats import write
from handful.ner.model import Model
from handful.server.workspace import ConflictError

LabelFormat = Literal["jsonl", "conll", "inline", "csv", "html", "brat"]
Download = tuple[str, bytes]


def labels_file(examples: Sequence[Document], format: LabelFormat) -> Download:
    if not examples:
        raise ConflictError("no example is finished yet; finish one first")
    with TemporaryDirectory() as folder:
        path = Path(folder, "labels" if format == "brat" else f"labels.{format}")
        write(examples, path, format)
        return _download(path)


def model_file(model: Model) -> Download:
    with TemporaryDirectory() as folder:
        model.save(Path(folder, "model"))
        return _download(Path(folder, "model"))


def _download(path: Path) -> Download:
    if path.is_dir():
        path = Path(shutil.make_archive(str(path), "zip", path))
    return path.name, path.read_bytes()
