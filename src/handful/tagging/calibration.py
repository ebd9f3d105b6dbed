"""From a model's probability of a mention to how often such mentions are right (Platt 1999)."""

import math
from bisect import bisect_left
from collections.abc import Sequence

_EDGE = 1e-6
_SHIFT_SPREAD = 0.5  # How far one task is expected to lie from the rest, in log odds.
_SHIFTS = [hundredths / 100 for hundredths in range(-500, 501)]


def log_odds(probability: float) -> float:
    probability = min(max(probability, _EDGE), 1 - _EDGE)
    return math.log(probability / (1 - probability))


def calibrated(probability: float, slope: float, shift: float) -> float:
    return 1 / (1 + math.exp(-slope * log_odds(probability) - shift))


def best_shift(outcomes: Sequence[tuple[float, float]]) -> float:
    """The likeliest shift, given some mentions' scores and whether they were right. Few move it little."""

    def gradient(shift: float) -> float:
        excess = sum(calibrated(score, 1, shift) - right for score, right in outcomes)
        return excess + shift / _SHIFT_SPREAD**2

    return _SHIFTS[bisect_left(_SHIFTS, 0.0, hi=len(_SHIFTS) - 1, key=gradient)]
