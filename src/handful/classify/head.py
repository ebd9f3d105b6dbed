"""From a text's vector to its likeliest class, and the chance that this is right."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from handful.classify.cutting import Vectors, unit

Classes = NDArray[np.int64]

_PREFIX = "head/"
_KERNEL_SHARPNESS = 2
_LOWEST_VOTE = -2


class Evidence(NamedTuple):
    """Each has a value for each text."""

    best: Classes  # The label with the highest vote.
    lead: Vectors  # Over the next vote, which may be that of the texts out of domain.
    nearness: Vectors  # The cosine to the nearest label's prototype.


class Calibration(NamedTuple):
    sharpness: float = 10  # With the bias, it turns a lead into log-odds.
    bias: float = 0
    edge: float = 0  # The nearness at which a text is as likely in domain as not.
    blur: float = 0.1  # The width of that edge.

    def __call__(self, evidence: Evidence) -> Vectors:
        """The chance that a text is in domain, times the chance that its label is then right."""
        in_domain = _sigmoid((evidence.nearness - self.edge) / self.blur)
        return in_domain * _sigmoid(self.sharpness * evidence.lead + self.bias)


@dataclass(frozen=True)
class Head:
    """A class's vote is the cosine to its prototype, plus a kernel regression on the examples."""

    whitening: Vectors  # [width, width]
    prototypes: Vectors  # [classes, width]
    examples: Vectors  # [examples, width]
    coefficients: Vectors  # [examples, classes]
    calibration: Vectors  # The fields of a `Calibration`.

    @classmethod
    def unpack(cls, arrays: Mapping[str, Vectors]) -> Self:
        return cls(*(arrays[_PREFIX + field.name] for field in fields(cls)))

    @property
    def arrays(self) -> dict[str, Vectors]:
        return {_PREFIX + name: np.ascontiguousarray(array, np.float32) for name, array in vars(self).items()}

    def evidence(self, vectors: Vectors, labels: int) -> Evidence:
        """The first classes are the `labels`. One of texts out of domain may follow."""
        whitened = unit(vectors @ self.whitening)
        cosines = whitened @ self.prototypes.T
        votes = cosines + kernel(whitened, self.examples) @ self.coefficients
        best = votes[:, :labels].argmax(axis=1)
        is_best = np.arange(votes.shape[1]) == best[:, None]
        lead = votes[is_best] - np.where(is_best, _LOWEST_VOTE, votes).max(axis=1)
        return Evidence(best, lead, cosines[:, :labels].max(axis=1))

    def __call__(self, vectors: Vectors, labels: int) -> tuple[Classes, Vectors]:
        """Each vector's likeliest label, and its score."""
        evidence = self.evidence(vectors, labels)
        return evidence.best, Calibration(*self.calibration.tolist())(evidence)


def kernel(these: Vectors, those: Vectors) -> Vectors:
    """Gaussian, between vectors of unit length."""
    return np.exp(_KERNEL_SHARPNESS * (these @ those.T - 1))


def _sigmoid(log_odds: Vectors) -> Vectors:
    chances: Vectors = (1 + np.tanh(log_odds / 2)) / 2
    return chances
