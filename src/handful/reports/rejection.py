"""How well a score tells texts in domain from the rest, at every threshold. After Tan et al. 2019."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True)
class Rejection:
    auroc: float
    eer: float  # The rate at which texts in domain are rejected, where as many of the others are kept.
    combined_error: float  # Of the texts in domain, those rejected or mislabelled at that threshold.


@dataclass(frozen=True, slots=True)
class RejectionCurve:
    """Shares of the texts that score at least each threshold. The thresholds fall, from infinity."""

    thresholds: NDArray[np.float64]
    inside: NDArray[np.float64]  # Of the texts in domain.
    right: NDArray[np.float64]  # Of the texts in domain, those that also have the right label.
    outside: NDArray[np.float64]  # Of the texts out of domain.

    @classmethod
    def of(cls, scores: Sequence[float], inside: Sequence[bool], right: Sequence[bool]) -> Self:
        falling, ranks = np.unique(-np.asarray(scores, float), return_inverse=True)

        def kept(chosen: Sequence[bool], total: int) -> NDArray[np.float64]:
            return np.append(0, np.bincount(ranks, np.asarray(chosen, float)).cumsum() / max(total, 1))

        outside = [not is_inside for is_inside in inside]
        shares = kept(inside, sum(inside)), kept(right, sum(inside)), kept(outside, sum(outside))
        return cls(np.append(np.inf, -falling), *shares)

    def summary(self) -> Rejection:
        # The two error rates are equal where this is 1, which may lie between two thresholds.
        both = self.inside + self.outside
        eer, right = (float(np.interp(1, both, shares)) for shares in (self.outside, self.right))
        return Rejection(float(np.trapezoid(self.inside, self.outside)), eer, 1 - right)
