"""Models as an ONNX graph and a tokenizer, which run with no PyTorch and no network."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from handful.errors import HandfulError
from handful.store import Stored, check_target

if TYPE_CHECKING:
    from torch import nn

    from handful.encoding.encoder import Encoder

log = logging.getLogger(__name__)

GRAPH, TOKENIZER = "model.onnx", "tokenizer.json"

Reference = TypeVar("Reference")

_ANSWERS_CHANGED = 0.04
# A model is surer of its examples than of new text, so the scores themselves must be close too.
_SCORE_ERROR = 0.1


class DisagreementError(HandfulError):
    """A graph does not find what PyTorch finds."""


def is_exported(model: Stored[Any]) -> bool:
    return GRAPH in model.files


def graph_files(
    encoder: "Encoder", head: "nn.Module", reference: Callable[[], Reference], *, int8: bool
) -> tuple[dict[str, bytes], Reference]:
    """The files of an export, and what `reference` got from the encoder, which can then run no more.

    int8 is scaled to the texts that `reference` reads.
    """
    from handful.encoding.graph import to_graph
    from handful.encoding.quantising import quantise, watching

    with watching(encoder.network) as seen:
        wanted = reference()
    if int8:
        quantise(encoder.network, seen)
    return {GRAPH: to_graph(encoder, head), TOKENIZER: encoder.tokeniser.to_json()}, wanted


def check_agreement(
    what: str,
    answers: Sequence[set[Any]],
    scores: Sequence[NDArray[np.floating[Any]]],
    score_error: float = _SCORE_ERROR,
) -> None:
    """Compare two sets of answers, and the scores behind them: PyTorch's, and then the graph's."""
    (theirs, ours), (wanted, got) = answers, scores
    changed = max(len(theirs - ours), len(ours - theirs))
    error = np.std(got - wanted) / np.std(wanted)
    if changed > max(1, _ANSWERS_CHANGED * len(theirs)) or not error <= score_error:
        raise DisagreementError(
            f"on the model's own examples, ONNX changes {changed} of {len(theirs)} {what}, "
            f"and the scores by {error:.0%}"
        )


def save_export(export: Callable[..., Stored[Any]], folder: Path, *, int8: bool) -> None:
    """In int8 if that is asked for and agrees with PyTorch, or else in float32."""
    check_target(folder)
    try:
        exported = export(int8=int8)
    except DisagreementError as error:
        if not int8:
            raise
        log.warning("Exporting in float32, as int8 cannot be used: %s", error)
        exported = export(int8=False)
    exported.save(folder)
