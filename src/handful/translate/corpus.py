"""Sentence pairs as tensors, and batches of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from handful.encoding.batching import runs

Indexes = NDArray[np.int64]

IGNORED = -1
_NEIGHBOURHOOD = 8  # A batch is drawn from so many times as many pairs, of like length.


class Sources(NamedTuple):
    queries: Tensor  # [words, query width], for the sentences end to end
    words: Tensor  # [words]: the rows of their deltas
    is_word: Tensor  # [sentences, longest]


class Batch(NamedTuple):
    sources: Sources
    targets: Tensor  # [sentences, longest], each ended and then padded with IGNORED


@dataclass(frozen=True)
class Corpus:
    queries: Tensor  # [words, query width] in float16
    words: Indexes  # [words]: the rows of their deltas
    lengths: Indexes  # [sentences] in source words
    targets: Sequence[Sequence[int]] = ()

    @classmethod
    def of(
        cls,
        queries: Tensor,
        sentences: Sequence[Sequence[str]],
        rows: Mapping[str, int],
        targets: Sequence[Sequence[int]] = (),
    ) -> Self:
        words = np.fromiter((rows.get(word, 0) for word in chain(*sentences)), np.int64)
        return cls(queries, words, np.fromiter(map(len, sentences), np.int64), targets)

    @cached_property
    def sizes(self) -> Indexes:
        """Of the targets, in pieces."""
        return np.fromiter(map(len, self.targets), np.int64)

    @cached_property
    def _starts(self) -> Indexes:
        return np.cumulative_sum(self.lengths, include_initial=True)

    def sources(self, chosen: Indexes) -> Sources:
        lengths, device = self.lengths[chosen], self.queries.device
        places = runs(self._starts[chosen], lengths)
        is_word = np.arange(lengths.max()) < lengths[:, None]
        rows, words, mask = (torch.from_numpy(a).to(device) for a in (places, self.words[places], is_word))
        return Sources(self.queries[rows].float(), words, mask)

    def batch(self, chosen: Indexes) -> Batch:
        sizes = self.sizes[chosen]
        targets = np.full((len(chosen), sizes.max()), IGNORED)
        targets[np.arange(sizes.max()) < sizes[:, None]] = [*chain(*(self.targets[i] for i in chosen))]
        return Batch(self.sources(chosen), torch.from_numpy(targets).to(self.queries.device))


class Draws:
    """Pairs of like length, so that a batch has little padding. Every target piece has the same chance."""

    def __init__(self, corpus: Corpus, members: Indexes) -> None:
        self._order = members[np.argsort((corpus.sizes + corpus.lengths)[members], kind="stable")]
        self._sizes = corpus.sizes[self._order]
        self._ends = self._sizes.cumsum()

    def __call__(self, pieces: int, random: np.random.Generator) -> Indexes:
        total = self._ends[-1]
        reach = max(_NEIGHBOURHOOD * pieces, total // 16) // 2
        middle = random.integers(total)
        first, last = np.searchsorted(self._ends, [middle - reach, min(middle + reach, total)])
        count = round(pieces / self._sizes[first : last + 1].mean())
        places = first + random.choice(last + 1 - first, min(max(count, 2), last + 1 - first), replace=False)
        return np.asarray(self._order[places])
