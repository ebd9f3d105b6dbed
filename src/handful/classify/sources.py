"""What Python callers may give as examples or as text."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from handful.document import Document
from handful.errors import HandfulError
from handful.formats.labelled_texts import as_label, merge_spellings, read_labelled, read_texts, with_label

log = logging.getLogger(__name__)

Example = tuple[str, Any] | Mapping[str, Any] | Document | str | Path
Examples = Mapping[Any, Iterable[str]] | Iterable[Example] | str | Path
Text = str | Path | Document
Texts = Text | Iterable[Text]


def examples_in(examples: Examples) -> list[Document]:
    """From the texts of each label, or from (text, label) pairs, records, documents and paths."""
    if isinstance(examples, str | Path):
        examples = [examples]
    elif isinstance(examples, Mapping):
        examples = [
            (text, label)
            for label, own in examples.items()
            for text in ([own] if isinstance(own, str) else own)
        ]
    return merge_spellings([document for example in examples for document in _documents(example)])


def usable(examples: Iterable[Document]) -> list[Document]:
    """Those that have some text, of which one at least must have a class."""
    examples = list(examples)
    if empty := [example for example in examples if not example.text.strip()]:
        log.warning("%s", empty[0].error(f"examples with no text are left out: {len(empty)}"))
    kept = [example for example in examples if example.text.strip()]
    if not any(example.extra["label"] for example in kept):
        problem = "no example has both a text and a label; give a few for each class"
        raise examples[0].error(problem) if examples else HandfulError(problem)
    return kept


def texts_in(texts: Texts) -> Iterator[Document]:
    """Here a string is always text, and only a `Path` is read."""
    for text in [texts] if isinstance(texts, Text) or not isinstance(texts, Iterable) else texts:
        if isinstance(text, Path):
            yield from read_texts(text)
        elif isinstance(text, str | Document):
            yield Document(text) if isinstance(text, str) else text
        else:
            raise HandfulError(f"expected text, a Path or a Document, not {text!r:.60}")


def _documents(example: object) -> Iterable[Document]:
    try:
        match example:
            case str() | Path():
                return read_labelled(example)
            case Document(extra={"label": label}):
                return [with_label(example, as_label(label))]
            case (str(text), label) | {"text": str(text), "label": label}:
                return [Document(text, extra={"label": as_label(label)})]
    except ValueError as error:
        raise HandfulError(str(error)) from None
    raise HandfulError(f"expected a (text, label) pair, a path or a labelled Document, not {example!r:.60}")
