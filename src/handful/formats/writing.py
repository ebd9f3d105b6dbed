"""Choosing a writer, and giving it a stream whose contents appear whole or not at all."""

import gzip
import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TextIO

from handful.atomic import replacing
from handful.document import Document
from handful.errors import HandfulError, unwritable
from handful.formats import brat
from handful.formats.discovery import extension
from handful.formats.reading import is_wanted
from handful.formats.schemes import SCHEMES

# A module, a function in it and that function's options. Only the module that is used gets imported.
_STREAM_WRITERS: dict[str, tuple[str, str, dict[str, object]]] = {
    **{name: (name, "write", {}) for name in ("jsonl", "conll", "conllu", "inline", "text", "html")},
    "json": ("jsonl", "write_array", {}),
    **{shape: ("jsonl", "write", {"shape": shape}) for shape in ("prodigy", "doccano", "tokens")},
    **{f"conll-{scheme}": ("conll", "write", {"scheme": scheme}) for scheme in SCHEMES},
    "conll-tag-first": ("conll", "write", {"tag_first": True}),
    "csv": ("table", "write", {}),
    "tsv": ("table", "write", {"delimiter": "\t"}),
}
FORMATS = ("brat", *_STREAM_WRITERS)
_BY_EXTENSION = {
    **{f".{name}": name for name in ("jsonl", "json", "conll", "conllu", "inline", "csv", "tsv", "html")},
    **dict.fromkeys([".bio", ".iob", ".iob2"], "conll"),
    ".bioes": "conll-bioes",
    ".ndjson": "jsonl",
    ".htm": "html",
    ".txt": "inline",
    ".ann": "brat",
}


def write(documents: Iterable[Document], target: str | Path | None, format: str | None = None) -> None:
    """Stream documents to a file, a brat folder or stdout (`None` or "-"). A failure leaves no output."""
    path = None if target is None or str(target) == "-" else Path(target)
    with _explained(path):
        format = format.lower() if format else _format_of(path)
        if format not in FORMATS:
            raise HandfulError(f"cannot write the format {format!r}; choose from {', '.join(FORMATS)}")
        if format == "brat":
            brat.write(documents, path)
        else:
            module, function, options = _STREAM_WRITERS[format]
            with writing_to(path) as stream:
                getattr(import_module(f"handful.formats.{module}"), function)(documents, stream, **options)


@contextmanager
def writing_to(path: Path | None) -> Iterator[TextIO]:
    """A file, which appears if the block ends well, or stdout."""
    path = None if str(path) == "-" else path
    with _explained(path), _file(path) if path else _stdout() as stream:
        yield stream


@contextmanager
def _explained(path: Path | None) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # Whoever was reading has seen enough, as `head` does. That is not bad input.
    except OSError as error:
        raise unwritable(error, path or "stdout") from None
    except UnicodeEncodeError as error:
        half = error.object[error.start]
        raise HandfulError(f"a document holds {half!a}, half of a character; remove it", where=path) from None


def check_not_an_input(target: Path | None, sources: Iterable[str | Path]) -> None:
    """Predictions never take the place of the text, or the labels, that they were made from."""
    if not (target and target.is_file()):
        return
    for source in filter(Path.exists, map(Path, sources)):
        if target.samefile(source):
            raise HandfulError("is also an input, so it is kept; name another output", where=target)
        if source.resolve() in target.resolve().parents and is_wanted(target):
            raise HandfulError(f"is also an input, as it lies in {source}; write elsewhere", where=target)


def _format_of(path: Path | None) -> str:
    if path is None or path.is_char_device() or (path.is_fifo() and not path.suffix):
        return "jsonl"
    if path.is_dir() or not (path.suffix or path.exists()):
        return "brat"
    if extension(path) not in _BY_EXTENSION:
        known = ", ".join(_BY_EXTENSION)
        raise HandfulError(f"the name gives no format; end it in one of {known}, or use --format", where=path)
    return _BY_EXTENSION[extension(path)]


@contextmanager
def _file(path: Path) -> Iterator[TextIO]:
    if path.is_dir():
        raise HandfulError("is a folder, but this format is one file; name a file", where=path)
    with replacing(path) as draft, draft.open("wb") as file:
        # With no name or time in the header, the same documents give the same bytes.
        binary = gzip.GzipFile("", "wb", 6, file, mtime=0) if path.suffix.lower() == ".gz" else file
        with io.TextIOWrapper(binary, "utf-8", newline="") as stream:
            yield stream


@contextmanager
def _stdout() -> Iterator[TextIO]:
    if isinstance(sys.stdout, io.TextIOWrapper):  # In a notebook it is not.
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    yield sys.stdout
    sys.stdout.flush()
