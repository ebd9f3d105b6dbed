"""Whole texts, each with a class in `extra["label"]`. There `None` means out of domain: of no class."""

import logging
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from handful.document import UNLABELLED, Document
from handful.errors import HandfulError
from handful.formats import text_tables, workbook
from handful.formats.discovery import extension, find_files
from handful.formats.reading import (
    JSON_START,
    READERS,
    TEXT_EXTENSIONS,
    check_choices,
    read_file,
    refuse_markup,
)
from handful.formats.source import Options, SetAside, Source, open_source

log = logging.getLogger(__name__)

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "json", "parquet", "lines", "text")
_LABEL_NAMES = ("label", "labels", "class", "category", "intent")
_BY_EXTENSION = {
    **dict.fromkeys([".csv", ".tsv"], "csv"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys(workbook.EXTENSIONS, "xlsx"),
}


def read_labelled(
    *sources: str | Path,
    format: str | None = None,
    column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    out_of_domain: str | None = None,
) -> Iterator[Document]:
    """Examples from tables, JSON, and folders that hold a folder of text files for each class.

    A text is out of domain if its label is empty, null or `out_of_domain`.
    """
    options = Options(column, encoding)
    examples = [
        with_label(document, folder or label_of(document, label_column))
        for document, folder in _read(sources, format, options, label_column)
    ]
    if blank := [example for example in examples if example.extra["label"] is None]:
        log.info("Texts with no label, taken as out of domain: %d, first at %s", len(blank), blank[0].origin)
    return iter(merge_spellings(examples, out_of_domain))


def read_texts(
    *sources: str | Path,
    format: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
    set_aside: SetAside | None = None,
) -> Iterator[Document]:
    """Stream texts to be classified. Plain text has one a line, but in a folder each file is one."""
    options = Options(column, encoding, labels=False, set_aside=set_aside)
    return (document for document, _ in _read(sources, format, options, None))


def with_label(document: Document, label: str | None) -> Document:
    return replace(document, extra=document.extra | {"label": label})


def label_key(label: str) -> str:
    """The same for labels that differ only in case or spacing."""
    return "".join(unicodedata.normalize("NFKC", label).casefold().split())


def merge_spellings(examples: Sequence[Document], out_of_domain: str | None = None) -> list[Document]:
    """Give each class its commonest spelling."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for label in filter(None, (example.extra["label"] for example in examples)):
        spellings[label_key(label)][label] += 1
    if out_of_domain and not spellings.pop(label_key(out_of_domain), None):
        log.warning("No text has the label %r, which was to mean out of domain", out_of_domain)
    chosen: dict[str, str] = {}
    for counts in spellings.values():
        chosen |= dict.fromkeys(counts, commonest := counts.most_common(1)[0][0])
        if len(counts) > 1:
            log.info("The labels %s are taken as one, %r", " and ".join(map(repr, counts)), commonest)
    return [with_label(example, chosen.get(example.extra["label"])) for example in examples]


def as_label(value: object) -> str | None:
    """A label in any of the forms that JSON or Python may give it."""
    if isinstance(value, list) and len(value) < 2:
        return as_label(value[0]) if value else None
    if isinstance(value, list | tuple | dict):
        raise ValueError(f"the label is {str(value)[:60]}; give each text one label, as a string")
    if isinstance(value, float):
        value = None if value != value else int(value) if value.is_integer() else value  # NaN is a gap.
    return None if value is None else " ".join(str(value).split()) or None


def label_of(document: Document, label_column: str | None) -> str | None:
    fields = {label_key(name): name for name in document.extra} | {name: name for name in document.extra}
    wanted = [label_key(label_column)] if label_column else _LABEL_NAMES
    if (name := next((fields[name] for name in wanted if name in fields), None)) is None:
        has = f"text and {', '.join(document.extra)[:200]}" if document.extra else "text"
        raise document.error(
            f"there is no {label_column or 'label'!r} here, only {has}; add it, name its column with "
            "--label-column, or put text files in a folder for each class"
        )
    try:
        return as_label(document.extra[name])
    except ValueError as error:
        raise document.error(str(error)) from None


def _read(
    sources: Sequence[str | Path], format: str | None, options: Options, label_column: str | None
) -> Iterator[tuple[Document, str | None]]:
    """Each document, and the class that its folder gives it."""
    format = check_choices(format, FORMATS, options.encoding)
    known = {*_BY_EXTENSION, *TEXT_EXTENSIONS, ""}
    files = find_files(sources, wanted=lambda file: format is not None or extension(file) in known)
    folders = [Path(source) for source in sources if Path(source).is_dir()]
    # Class folders are given by their parent, or each by its own name.
    parents = {top for top in folders if any(top in file.parent.parents for file in files)}

    def of_file(file: Path, name: str) -> Iterator[tuple[Document, str | None]]:
        top = next((folder for folder in folders if file.is_relative_to(folder)), None)
        own = format or _BY_EXTENSION.get(extension(file)) or ("text" if top else None)
        label = _class_folder(file, top, top in parents) if top and own in ("text", "lines") else None
        try:
            for number, document in enumerate(_documents(file, name, own, options, label_column), 1):
                yield replace(document, id=f"{name}:{number}") if document.id is None else document, label
        except HandfulError as error:
            options.reject(error)

    return (found for file, name in files.items() for found in of_file(file, name))


def _class_folder(file: Path, top: Path, is_parent: bool) -> str | None:
    names = file.relative_to(top).parts[:-1] if is_parent else [top.resolve().name]
    return as_label(names[0]) if names else None


def _documents(
    file: Path, name: str, format: str | None, options: Options, label_column: str | None
) -> Iterator[Document]:
    if format == "xlsx":
        yield from text_tables.read_workbook(file, options, label_column)
    elif format in ("jsonl", "json", "parquet", "text"):
        yield from read_file(file, name, format, options)
    else:
        if format is None:
            refuse_markup(file)
        with open_source(file, options) as source:
            match format or _format_by_content(source):
                case "jsonl":
                    yield from READERS["jsonl"](source)
                case "lines":
                    yield from _lines(source, name)
                case _:
                    yield from text_tables.read_delimited(source, label_column)


def _format_by_content(source: Source) -> str:
    if JSON_START.match(source.head):
        return "jsonl"
    has_tabs = (
        "\t" in source.head.strip().partition("\n")[0] and extension(source.path) not in TEXT_EXTENSIONS
    )
    return "csv" if source.options.labels or source.options.column or has_tabs else "lines"


def _lines(source: Source, name: str) -> Iterator[Document]:
    for number, line in source.lines(are_records=True):
        if line.strip():
            text = line.rstrip("\r\n")
            yield Document(text, id=f"{name}:{number}", labelled=UNLABELLED, origin=source.at(number))
