"""A tagger for callers whose batches come in all sizes, and whose answers must not depend on that."""

from pathlib import Path
from typing import Literal

from handful import store
from handful.ner.blueprint import TASK, Blueprint
from handful.ner.exported import is_exported
from handful.ner.tagger import Tagger

FixedRuntime = Literal["torch", "int8"]


def load_steady(location: str | Path, *, device: str | None, runtime: FixedRuntime | None) -> Tagger:
    """By default, in the runtime that a small job gets."""
    if runtime is None:
        runtime = "int8" if is_exported(store.load(location, TASK, Blueprint)) else "torch"
    return Tagger.load(location, device=device, runtime=runtime)
