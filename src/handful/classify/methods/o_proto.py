"""Tan et al. 2019, "Out-of-Domain Detection for Low-Resource Text Classification Tasks".

A prototypical network with two more losses. One hinge lifts a query's similarity to its own prototype, and
one pushes a text from another task away from the nearest. The largest similarity then tells them apart.
"""

from torch import Tensor

from handful.classify.methods import prototypical
from handful.classify.methods.prototypical import EncodedEpisode

_OUTSIDE_MARGIN, _INSIDE_MARGIN = 0.4, 0.8


def loss(episode: EncodedEpisode, *, outside_weight: float, inside_weight: float) -> Tensor:
    own = _similarity(episode.cosines(episode.query)).gather(1, episode.query_classes[:, None])
    nearest = _similarity(episode.cosines(episode.outsiders)).amax(dim=1)
    return (
        prototypical.loss(episode)
        + outside_weight * (nearest - _OUTSIDE_MARGIN).relu().mean()
        + inside_weight * (_INSIDE_MARGIN - own).relu().mean()
    )


def _similarity(cosines: Tensor) -> Tensor:
    return (cosines + 1) / 2
