"""Word-by-word tokenising, so that no subword crosses a word boundary."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from handful.encoding.shapes import word_shapes
from handful.words import LINE_BREAK, Offsets, WordRule, split_words

# A longer word, such as a DNA sequence, is read from its first subwords. Its span is still whole.
MAX_WORD_TOKENS = 24
_MAX_WORD_CHARACTERS = 100


@dataclass(frozen=True, slots=True)
class Tokenised:
    text: str
    words: Offsets  # [words, 2] in characters
    ids: NDArray[np.int64]  # [tokens]
    word_tokens: Offsets  # [words, 2] in tokens
    shapes: NDArray[np.bool_]  # [words, shapes]


class Tokeniser:
    def __init__(self, subwords: Tokenizer, *, word_rule: WordRule = "plain") -> None:
        subwords.no_padding()
        subwords.no_truncation()
        self._subwords = subwords
        self._word_rule = word_rule
        self._word_ids = lru_cache(maxsize=1 << 17)(self._look_up)
        self._line_break = self._encode("\n") if subwords.decode(self._encode("\n")) == "\n" else []
        self._unreadable = self._encode("?")

        probe = subwords.encode("a")
        inner = [index for index, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        self.prefix: list[int] = probe.ids[: inner[0]]
        self.suffix: list[int] = probe.ids[inner[-1] + 1 :]

    def __call__(self, text: str) -> Tokenised:
        words = split_words(text, self._word_rule)
        spellings = [text[start:end][:_MAX_WORD_CHARACTERS] for start, end in words.tolist()]
        is_spaced = [True, *(words[1:, 0] != words[:-1, 1]).tolist()]
        pieces = list(map(self._word_ids, spellings, is_spaced))
        sizes = np.fromiter(map(len, pieces), np.int64)
        line_starts = np.searchsorted(words[:, 0], [found.end() for found in LINE_BREAK.finditer(text)])
        for index in set(line_starts.tolist()) - {0, len(words)}:
            pieces[index] = [*self._line_break, *pieces[index]]
        ends = np.fromiter(map(len, pieces), np.int64).cumsum()
        ids = np.fromiter(chain.from_iterable(pieces), np.int64)
        return Tokenised(
            text, words, ids, np.stack([ends - sizes, ends], axis=1), word_shapes(text, words, spellings)
        )

    def to_json(self) -> bytes:
        return str(self._subwords.to_str()).encode()

    def _look_up(self, word: str, after_space: bool) -> Sequence[int]:
        ids = self._encode(" " * after_space + unicodedata.normalize("NFC", word))
        return ids[:MAX_WORD_TOKENS] or self._unreadable

    def _encode(self, piece: str) -> list[int]:
        # A lone surrogate, which JSON allows, has no UTF-8 form for the tokenizer to read.
        piece = piece.encode(errors="replace").decode()
        return list(self._subwords.encode(piece, add_special_tokens=False).ids)
