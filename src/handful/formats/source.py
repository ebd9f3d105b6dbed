"""An open input: the one place where bytes become text."""

import gzip
import io
import logging
import math
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, BinaryIO

from handful.errors import HandfulError

log = logging.getLogger(__name__)

Line = tuple[int, str]
SetAside = Callable[[HandfulError, str | None], None]  # Takes the reason, and the record if there is one.

STDIN = Path("-")
HEAD_BYTES = 1 << 20
_GZIP_SIGNATURE = b"\x1f\x8b"
_UNDECODED = re.compile("[\0\ud800-\udfff]")
_REMEDY = "save it as UTF-8 text, or name its encoding with --encoding"


@dataclass(frozen=True, slots=True)
class Options:
    """What the caller of `read` asked for."""

    column: str | None = None
    encoding: str | None = None
    labels: bool = True
    set_aside: SetAside | None = None

    def reject(self, error: HandfulError, record: str | None = None) -> None:
        """Reading goes on if the caller sets bad records aside."""
        if self.set_aside is None:
            raise error from None
        self.set_aside(error, record)


@dataclass(frozen=True, slots=True)
class Source:
    """Text that can be read once. `head` is its beginning, for telling layouts apart."""

    path: Path
    head: str
    stream: io.TextIOBase
    options: Options
    had_byte_order_mark: bool

    @property
    def name(self) -> str:
        return _shown(self.path)

    def at(self, line: int) -> str:
        return f"{self.name}:{line}"

    def head_lines(self, limit: int = 5000) -> list[str]:
        return re.split(r"\r\n|\r|\n", self.head, maxsplit=limit)[:limit]

    def lines(self, *, are_records: bool = False) -> Iterator[Line]:
        """Numbered lines, each with the line break that it had."""
        for number, line in enumerate(self.stream, 1):
            if not (found := _UNDECODED.search(line)):
                yield number, line
                continue
            problem = "has a NUL byte" if found[0] == "\0" else f"is not {self.stream.encoding} text"
            error = HandfulError(f"this line {problem}; {_REMEDY}", where=self.at(number))
            if not are_records:
                raise error
            self.options.reject(error, line)

    def blocks(self) -> Iterator[list[Line]]:
        """Runs of lines that are not blank, without their line breaks."""
        for is_blank, lines in groupby(self.lines(), key=lambda line: line[1].isspace()):
            if not is_blank:
                yield [(number, line.rstrip("\r\n")) for number, line in lines]

    def text(self) -> str:
        return "".join(line for _, line in self.lines())


@contextmanager
def open_source(path: Path, options: Options) -> Iterator[Source]:
    try:
        with ExitStack() as stack:
            file = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
            if path.suffix.lower() == ".zip":
                file = stack.enter_context(_only_member(stack.enter_context(zipfile.ZipFile(file)), path))
            head, file = _peek(file)
            if head.startswith(_GZIP_SIGNATURE):
                head, file = _peek(gzip.GzipFile(fileobj=file))
            encoding = options.encoding or _detect_encoding(head, path)
            stream = io.TextIOWrapper(file, encoding, errors="surrogateescape", newline="")
            text = head.decode(encoding, errors="ignore")
            marked = text.startswith("\ufeff")
            stream.read(marked)
            yield Source(path, text[marked:], stream, options, marked)
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise HandfulError(f"damaged gzip or zip data ({error}); copy it again", where=_shown(path)) from None
    except UnicodeError as error:
        raise HandfulError(f"{error}; {_REMEDY}", where=_shown(path)) from None
    except OSError as error:
        raise HandfulError(
            f"cannot be read ({error.strerror}); check the path and its permissions", where=_shown(path)
        ) from None


def _only_member(archive: zipfile.ZipFile, path: Path) -> Any:
    members = [member for member in archive.infolist() if not member.is_dir()]
    with suppress(RuntimeError, ValueError):  # Encrypted, of an unknown method, or not alone.
        (member,) = members
        return archive.open(member)
    raise HandfulError("only a plain archive of one file is read; unpack it", where=path)


def _detect_encoding(head: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    if len(head) == HEAD_BYTES:  # Do not show the detector half a character.
        head = head[: next((end for end in range(HEAD_BYTES, 0, -4) if head[end - 1] < 0x80), 0)]
    # Formulas look like noise to the detector: left to rank encodings, it misreads "770 μL" in valid UTF-8.
    matches = from_bytes(head, cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"], threshold=math.inf)
    match = min(matches, key=lambda match: match.encoding == "cp1252", default=None)
    if match is None:
        raise HandfulError(f"is not text in an encoding that can be told; {_REMEDY}", where=_shown(path))
    if match.encoding == "cp1252":
        log.warning("%s is not UTF-8, and was read as Windows-1252; --encoding names another", _shown(path))
    return match.encoding


def _shown(path: Path) -> str:
    return "stdin" if path == STDIN else str(path)


def _peek(file: BinaryIO | io.BufferedIOBase) -> tuple[bytes, BinaryIO]:
    """The first bytes, and a stream that still starts with them: a pipe cannot be rewound."""
    head = file.read(HEAD_BYTES)
    return head, io.BufferedReader(_Replay(head, file))


class _Replay(io.RawIOBase):
    def __init__(self, head: bytes, rest: BinaryIO | io.BufferedIOBase) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
