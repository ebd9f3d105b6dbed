"""Choosing a reader for each file."""

import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from handful.document import UNLABELLED, Document
from handful.errors import HandfulError
from handful.formats import brat, conll, conllu, inline, table, text, text_tables, uspto, workbook
from handful.formats.discovery import extension, find_files, sibling
from handful.formats.source import Options, SetAside, Source, open_source


def _read_json(source: Source) -> Iterator[Document]:
    from handful.formats import jsonl  # Brings pydantic, which is slow to import.

    return jsonl.read(source)


READERS: dict[str, Callable[[Source], Iterator[Document]]] = {
    "brat": brat.read,
    "conll": conll.read,
    "conllu": conllu.read,
    "inline": inline.read,
    "text": text.read,
    "uspto": uspto.read,
    **dict.fromkeys(["csv", "tsv"], table.read),
    **dict.fromkeys(["jsonl", "json", "prodigy", "doccano", "tokens", "label-studio"], _read_json),
}
FORMATS = (*READERS, "parquet", "xlsx")
_BY_EXTENSION = {
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".conll", ".bio", ".iob", ".iob2", ".bioes"], "conll"),
    ".conllu": "conllu",
    ".inline": "inline",
}
TEXT_EXTENSIONS = {".txt", ".text", ".md"}
_TABLE_EXTENSIONS = {".csv", ".tsv"}  # Of texts or of tagged tokens: the content tells.
_PATENT_EXTENSIONS = {".xml", ".zip"}
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
_MARKUP_EXTENSIONS = {".html", ".htm", ".rtf", ".pdf", ".doc", ".docx", ".odt", ".xls", ".xlsb", ".ods"}


def read(
    *sources: str | Path,
    format: str | None = None,
    column: str | None = None,
    encoding: str | None = None,
    labels: bool = True,
    set_aside: SetAside | None = None,
) -> Iterator[Document]:
    """Stream the documents in files, folders and stdin ("-").

    `column` names the text in a table or JSON record, or numbers the tag column of a CoNLL file.
    With `labels=False` the input is only text to tag: old labels are dropped, and markup stays text.
    `set_aside` is given each error and its record, or `None` for the rest of a file, and reading goes on.
    """
    format = check_choices(format, FORMATS, encoding)
    files = find_files(sources, wanted=lambda file: is_wanted(file, format))
    options = Options(column, encoding, labels, set_aside)
    return (document for file, name in files.items() for document in read_file(file, name, format, options))


def check_choices(format: str | None, formats: Sequence[str], encoding: str | None) -> str | None:
    """Refuse an unknown format or encoding, and return the format in lower case."""
    format = format and format.lower()
    if format is not None and format not in formats:
        raise HandfulError(f"cannot read the format {format!r}; choose from {', '.join(formats)}")
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise HandfulError(f"unknown encoding {encoding!r}; use a name such as utf-8 or cp1251") from None
    return format


def refuse_markup(file: Path) -> None:
    if extension(file) in _MARKUP_EXTENSIONS:
        raise HandfulError(
            f"{extension(file)} files are not read; save it as .txt or .csv, or give the format "
            "(text keeps any markup, inline reads it as labels)",
            where=file,
        )


def is_wanted(file: Path, format: str | None = None) -> bool:
    """Whether a file in a folder is read."""
    if format == "brat":
        return _is_brat(file)
    if format is None and extension(file) in _PATENT_EXTENSIONS:
        with suppress(HandfulError), open_source(file, Options()) as source:
            return uspto.recognises(source)
        return not zipfile.is_zipfile(file)  # One that is cut short must be reported, not skipped.
    return format is not None or extension(file) in {*_BY_EXTENSION, *TEXT_EXTENSIONS, *_TABLE_EXTENSIONS}


def _is_brat(file: Path) -> bool:
    return extension(file) == ".txt" and sibling(file, ".ann") is not None


def read_file(file: Path, name: str, format: str | None, options: Options) -> Iterator[Document]:
    try:
        with _opened(file, format, options) as (format, documents):
            for number, document in enumerate(documents, 1):
                if document.id is None:
                    document = replace(
                        document, id=name if format in ("brat", "text") else f"{name}:{number}"
                    )
                if not options.labels:
                    extra = {key: value for key, value in document.extra.items() if key != brat.KEY}
                    document = replace(document, spans=(), links=(), labelled=UNLABELLED, extra=extra)
                yield document
    except HandfulError as error:
        options.reject(error)


@contextmanager
def _opened(file: Path, format: str | None, options: Options) -> Iterator[tuple[str, Iterator[Document]]]:
    if format is None:
        refuse_markup(file)
    format = format or _BY_EXTENSION.get(extension(file))
    if format == "parquet":
        from handful.formats import parquet

        yield format, parquet.read(file, options)
    elif format == "xlsx" or extension(file) in workbook.EXTENSIONS:
        if format == "conll" or _has_tagged_tokens(workbook.as_source(file, options, workbook.HEAD_ROWS)):
            yield "conll", conll.read(workbook.as_source(file, options))
        else:
            yield "xlsx", text_tables.read_workbook(file, options, None)
    else:
        with open_source(file, options) as source:
            format = format or _format_by_content(source)
            yield format, READERS[format](source)


def _has_tagged_tokens(source: Source) -> bool:
    is_table = extension(source.path) in (*_TABLE_EXTENSIONS, *workbook.EXTENSIONS)
    names_text_column = is_table and not (source.options.column or "0").isdecimal()
    return not names_text_column and conll.recognises(source)


def _format_by_content(source: Source) -> str:
    suffix, options = extension(source.path), source.options
    if _is_brat(source.path):
        return "brat" if options.labels else "text"
    if source.head.lstrip().startswith("<") and uspto.recognises(source):
        return "uspto"
    if suffix in _PATENT_EXTENSIONS:
        raise HandfulError(
            f"{suffix} files are not read, except for US patents from 2005 on; save it as .txt or .csv, "
            "or give the format (text keeps any markup, inline reads it as labels)",
            where=source.name,
        )
    if JSON_START.match(source.head) and (options.labels or suffix not in TEXT_EXTENSIONS):
        return "jsonl"
    if conllu.recognises(source):
        return "conllu"
    if _has_tagged_tokens(source):
        return "conll"
    if suffix in _TABLE_EXTENSIONS or (options.column and suffix not in TEXT_EXTENSIONS):
        return "csv"
    return "inline" if options.labels and inline.recognises(source) else "text"
