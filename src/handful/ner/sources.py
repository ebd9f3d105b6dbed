"""What Python callers may give as examples or text: strings, paths and documents."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from handful.document import Document
from handful.errors import HandfulError
from handful.formats import inline, read

Source = str | Path | Document
Sources = Source | Iterable[Source]


def texts_in(sources: Sources) -> Iterator[Document]:
    """Here a string is always text, and only a `Path` is read."""
    for source in _each(sources):
        yield from [Document(source)] if isinstance(source, str) else documents_in(source, labels=False)


def documents_in(sources: Sources, *, labels: bool) -> Iterator[Document]:
    for source in _each(sources):
        if isinstance(source, Document):
            yield source
        elif isinstance(source, Path) or (isinstance(source, str) and _names_a_file(source)):
            yield from read(source, labels=labels)
        elif isinstance(source, str):
            yield inline.parse(source) if labels else Document(source)
        else:
            raise HandfulError(
                f"expected text, a path or a Document, not {type(source).__name__}: {source!r:.60}"
            )


def _names_a_file(text: str) -> bool:
    """One word with an extension is taken for a path, so that a mistyped one is reported and not learned."""
    if "</" in text or text.strip() in ("", ".", ".."):
        return False
    return os.path.exists(text) or (len(text.split()) == 1 and Path(text).suffix[1:].isalpha())  # noqa: PTH110


def _each(sources: Sources) -> Iterable[Source]:
    return [sources] if isinstance(sources, Source) or not isinstance(sources, Iterable) else sources
