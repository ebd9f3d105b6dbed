"""Overlapping windows, which let an encoder of fixed reach read a text of any length."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from handful.encoding.tokeniser import Tokenised, Tokeniser
from handful.words import Offsets, sentence_starts


@dataclass(frozen=True, slots=True)
class Window:
    """A run of words that is encoded at once. It answers for its `core`; the rest is context."""

    ids: NDArray[np.int64]  # [tokens], with the encoder's special tokens
    word_tokens: Offsets  # [words, 2], into `ids`
    shapes: NDArray[np.bool_]  # [words, shapes]
    words: slice  # of the text's words
    core: slice  # of this window's words


def cut_windows(
    text: Tokenised, tokeniser: Tokeniser, max_tokens: int, *, by_sentence: bool = False
) -> Iterator[Window]:
    """Windows of at most `max_tokens` whose cores hold each word exactly once, in order."""
    room = max_tokens - len(tokeniser.prefix) - len(tokeniser.suffix)
    margin = room // 16
    starts, ends = np.ascontiguousarray(text.word_tokens.T)
    breaks = np.searchsorted(text.words[:, 0], [*sentence_starts(text.text)]).tolist() if by_sentence else []
    for low, high in pairwise([0, *breaks, len(starts)]):
        core_start = low
        while core_start < high:
            first = max(low, int(np.searchsorted(starts, starts[core_start] - margin)))
            stop = min(high, int(np.searchsorted(ends, starts[first] + room, "right")))
            core_stop = stop
            if stop < high:
                core_stop = max(core_start + 1, int(np.searchsorted(ends, ends[stop - 1] - margin, "right")))
            ids = text.ids[starts[first] : ends[stop - 1]].tolist()
            yield Window(
                ids=np.array(tokeniser.prefix + ids + tokeniser.suffix),
                word_tokens=text.word_tokens[first:stop] - starts[first] + len(tokeniser.prefix),
                shapes=text.shapes[first:stop],
                words=slice(first, stop),
                core=slice(core_start - first, core_stop - first),
            )
            core_start = core_stop
