"""Which runtime a job gets. That depends on the model and the job's size, never on what ran before."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from itertools import chain
from typing import Any, Literal, get_args

from handful.cache import cached
from handful.document import Document
from handful.encoding.batching import pools
from handful.errors import HandfulError
from handful.ner.blueprint import StoredTagger
from handful.ner.exported import is_exported, open_exported
from handful.ner.runtime import Found, Runtime

log = logging.getLogger(__name__)

RuntimeName = Literal["auto", "torch", "int8"]

_LARGE_CHARACTERS = 100_000  # From here, the cached graph saves about what it once took to make.
_REASON = "refused.txt"
_GRAPH_VERSION = 1  # Raise it when exporting changes, so that cached graphs are made again.


@dataclass
class Finder:
    """A tagger with its runtime settled. It is opened on first use, in whichever process that is."""

    tagger: StoredTagger
    device: str | None = None

    @cached_property
    def runtime(self) -> Runtime:
        if is_exported(self.tagger):
            return open_exported(self.tagger)
        from handful.ner.model import Model

        model = Model.unpack(self.tagger)
        return model.runtime(model.encoder(self.device))

    @property
    def digest(self) -> str:
        return self.tagger.digest

    @property
    def uses_gpu(self) -> bool:
        return not (is_exported(self.tagger) or _is_processor(self.device))

    def __call__(self, texts: Iterable[str]) -> Iterator[Found]:
        return self.runtime.find(texts)

    def __reduce__(self) -> tuple[Any, ...]:
        return Finder, (self.tagger, self.device)


class Chooser:
    def __init__(self, tagger: StoredTagger, device: str | None, runtime: RuntimeName) -> None:
        if runtime not in get_args(RuntimeName):
            raise HandfulError(f"there is no runtime {runtime!r}; choose auto, torch or int8")
        self.plain, self._asked = Finder(tagger, device), runtime
        if is_exported(tagger) and runtime == "torch":
            raise HandfulError("an exported model runs only in ONNX; use the one that it was made from")
        if (is_exported(tagger) or runtime == "int8") and device not in (None, "auto", "cpu"):
            raise HandfulError(f"ONNX runs on the processor, not on {device}; leave out --device")

    def choose(self, documents: Iterable[Document]) -> tuple[Finder, Iterator[Document]]:
        """The job's runtime, and its documents again, as the first have been looked at."""
        if self._asked == "torch" or is_exported(self.plain.tagger):
            return self.plain, iter(documents)
        if self._asked == "int8":
            return self._int8, iter(documents)
        rest = iter(documents)
        first: list[Document] = next(pools(rest, _size, _LARGE_CHARACTERS), [])
        is_large = sum(map(_size, first)) >= _LARGE_CHARACTERS
        return self._for_large_jobs if is_large else self.plain, chain(first, rest)

    @cached_property
    def _for_large_jobs(self) -> Finder:
        if self.plain.tagger.settings.kind != "linear" or self.plain.uses_gpu:
            return self.plain
        try:
            return self._int8
        except HandfulError as error:
            log.warning("Tagging in PyTorch, as int8 cannot be used: %s", error)
            return self.plain

    @cached_property
    def _int8(self) -> Finder:
        tagger = self.plain.tagger
        made = cached(f"{tagger.digest[:32]}-{_GRAPH_VERSION}", tagger, lambda: _int8_or_reason(tagger))
        if not is_exported(made):
            raise HandfulError(made.files[_REASON].decode())
        return Finder(made)


def _size(document: Document) -> int:
    return len(document.text) + 1


def _int8_or_reason(tagger: StoredTagger) -> StoredTagger:
    """A failed check is cached too, since it takes as long as a passed one."""
    log.info("Preparing the int8 runtime, which is done once for a model")
    from handful.ner.exporting import DisagreementError, export

    try:
        return export(tagger, int8=True)
    except DisagreementError as error:
        settings = tagger.settings.model_copy(update={"examples": ()})
        return replace(tagger, settings=settings, arrays={}, files={_REASON: str(error).encode()})


def _is_processor(device: str | None) -> bool:
    if device == "cpu" or (device is None and version("torch").endswith("+cpu")):
        return True  # Asking PyTorch takes a second or two.
    from handful.encoding.precision import choose_device

    return choose_device(device).type == "cpu"
