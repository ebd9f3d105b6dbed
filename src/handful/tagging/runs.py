"""Tagging with one class for each type, where a mention is a run of words of one class."""

from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from handful.tagging.decoding import Indexes, Scores
from handful.tagging.scheme import Mention


def joined_runs(kinds: Indexes, chances: Scores) -> list[Mention]:
    """From each word's type, or -1 for outside, and its chance of being that."""
    mentions, start = [], 0
    for kind, run in groupby(kinds.tolist()):
        stop = start + len(list(run))
        if kind >= 0:
            mentions.append(Mention(start, stop, kind, float(chances[start:stop].mean())))
        start = stop
    return mentions


def best_path(scores: Scores, transitions: NDArray[np.float64]) -> Indexes:
    """The classes with the highest sum, by Viterbi's algorithm. The text is taken to follow class 0.

    `scores` are [words, classes], and `transitions` are [previous class, next class].
    """
    best, came_from = np.where(np.arange(len(transitions)) == 0, 0.0, -np.inf), []
    for own in scores:
        ways = best[:, None] + transitions
        came_from.append(ways.argmax(axis=0))
        best = ways.max(axis=0) + own
    path = [best.argmax()]
    for previous in reversed(came_from):
        path.append(previous[path[-1]])
    return np.array(path[-2::-1], np.int64)
