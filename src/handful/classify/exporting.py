"""Making a classifier's ONNX graph, and checking it against PyTorch on the classifier's own examples."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from handful.classify.blueprint import StoredClassifier
from handful.classify.encoder import TextEncoder
from handful.classify.runtime import Embedder, Labeller
from handful.errors import HandfulError
from handful.running.exports import check_agreement, graph_files, is_exported

_COSINE_ERROR = 0.15  # Most cosines are to unrelated classes, and vary little.


class _Pooled(nn.Module):
    """The graph ends at a window's vector, since a long text has several."""

    def forward(self, vectors: Tensor, _shapes: Tensor) -> Tensor:
        return vectors


@torch.no_grad()
def export(classifier: StoredClassifier, *, int8: bool) -> StoredClassifier:
    if is_exported(classifier):
        raise HandfulError("an exported model can only classify; use the one that it was made from")
    texts, head = classifier.settings.examples, Labeller(classifier).head
    encoder = TextEncoder.of(classifier, "cpu", precise=True)
    reference = Embedder(encoder.cut, encoder.read, classifier.arrays)
    files, wanted = graph_files(encoder.words, _Pooled(), lambda: reference(texts), int8=int8)
    adapter = encoder.arrays
    exported = replace(
        classifier,
        settings=classifier.settings.model_copy(update={"examples": ()}),
        arrays={name: array for name, array in classifier.arrays.items() if name not in adapter},
        files=files,
    )
    both = wanted, Labeller(exported).embed(texts)
    found = [head.evidence(vectors, len(classifier.settings.labels)) for vectors in both]
    labels = [set(enumerate(evidence.best.tolist())) for evidence in found]
    check_agreement(
        "labels", labels, [head.space(vectors) @ head.prototypes.T for vectors in both], _COSINE_ERROR
    )
    return exported
