"""Snell et al. 2017, "Prototypical Networks for Few-shot Learning".

A class is the mean of its support vectors, and a query is drawn toward its own class's. Nearness is the
cosine, as in the baseline of Tan et al. 2019.
"""

from typing import NamedTuple

from torch import Tensor
from torch.nn import functional

SCALE = 10


class EncodedEpisode(NamedTuple):
    support: Tensor  # [support, width]
    support_classes: Tensor  # [support], counted from 0
    query: Tensor  # [queries, width]
    query_classes: Tensor  # [queries]
    outsiders: Tensor  # [outsiders, width], of none of the classes

    def cosines(self, vectors: Tensor) -> Tensor:
        """[vectors, classes], to each prototype. A sum points the same way as a mean."""
        prototypes = functional.one_hot(self.support_classes).to(self.support).T @ self.support
        return functional.normalize(vectors) @ functional.normalize(prototypes).T


def loss(episode: EncodedEpisode) -> Tensor:
    return functional.cross_entropy(SCALE * episode.cosines(episode.query), episode.query_classes)
