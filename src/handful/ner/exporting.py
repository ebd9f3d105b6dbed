"""Making a tagger's ONNX graph, and checking it against PyTorch on the tagger's own examples."""

from dataclasses import replace

import numpy as np
import torch

from handful.encoding.graph import to_graph
from handful.encoding.quantising import quantise, watching
from handful.errors import HandfulError
from handful.ner.blueprint import StoredTagger
from handful.ner.exported import DECODER, GRAPH, TOKENIZER, open_exported
from handful.ner.heads.linear import LinearHead, WindowScorer
from handful.ner.model import Model
from handful.ner.runtime import Runtime
from handful.tagging.decoding import Scores

_SPANS_CHANGED = 0.04
# A tagger is surer of its examples than of new text, so the scores themselves must be close too.
_SCORE_ERROR = 0.1


class DisagreementError(HandfulError):
    """A graph does not find what PyTorch finds."""


@torch.no_grad()
def export(tagger: StoredTagger, *, int8: bool) -> StoredTagger:
    model, blueprint = Model.unpack(tagger), tagger.settings
    if blueprint.kind != "linear":
        raise HandfulError("a tagger with a BiLSTM or MAML head runs only in PyTorch; distil it first")
    if not blueprint.examples:
        raise HandfulError("the model holds no examples to check another runtime on; fit it again")
    encoder = model.encoder("cpu", precise=True)
    head = model.head(encoder)
    assert isinstance(head, LinearHead)
    reference = model.runtime(encoder)
    with watching(encoder.network) as seen:
        wanted = _scores(reference, blueprint.examples)
    if int8:
        quantise(encoder.network, seen)
    exported = replace(
        tagger,
        settings=blueprint.model_copy(update={"examples": ()}),
        arrays={name: tagger.arrays[name] for name in DECODER} | model.linker.arrays,
        files={GRAPH: to_graph(encoder, WindowScorer(head)), TOKENIZER: encoder.tokeniser.to_json()},
        curve="",
    )
    _check(reference, wanted, _scores(open_exported(exported), blueprint.examples))
    return exported


def _scores(runtime: Runtime, texts: tuple[str, ...]) -> list[Scores]:
    return list(
        runtime.score([window for text in texts for window in runtime.windows(runtime.tokeniser(text))])
    )


def _check(reference: Runtime, wanted: list[Scores], got: list[Scores]) -> None:
    theirs, ours = (
        {(number, *mention[:3]) for number, own in enumerate(reference.decode(scores)) for mention in own}
        for scores in (wanted, got)
    )
    changed = max(len(theirs - ours), len(ours - theirs))
    error = np.std(np.concatenate(got) - np.concatenate(wanted)) / np.std(np.concatenate(wanted))
    if changed > max(1, _SPANS_CHANGED * len(theirs)) or not error <= _SCORE_ERROR:
        raise DisagreementError(
            f"on the model's own examples, ONNX changes {changed} of {len(theirs)} spans, "
            f"and the scores by {error:.0%}"
        )
