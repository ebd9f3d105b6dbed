"""Word-by-word tokenising, so that no subword crosses a word boundary."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from handful.words import Offsets, WordRule, split_words

# A longer word, such as a DNA sequence, is read from its first subwords. Its span is still whole.
MAX_WORD_TOKENS = 24
_MAX_WORD_CHARACTERS = 100


@dataclass(frozen=True, slots=True)
class Tokenised:
    text: str
    words: Offsets  # [words, 2] in characters
    ids: NDArray[np.int64]  # [tokens]
    word_tokens: Offsets  # [words, 2] in tokens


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
        word_tokens = np.empty_like(words)
        ids: list[int] = []
        previous_end = 0
        for index, (start, end) in enumerate(words.tolist()):
            gap = text[previous_end:start]
            if index and ("\n" in gap or "\r" in gap):
                ids += self._line_break
            first = len(ids)
            ids += self._word_ids(text[start:end][:_MAX_WORD_CHARACTERS], index == 0 or gap != "")
            word_tokens[index] = first, len(ids)
            previous_end = end
        return Tokenised(text, words, np.array(ids, np.int64), word_tokens)

    def to_json(self) -> bytes:
        return str(self._subwords.to_str()).encode()

    def _look_up(self, word: str, after_space: bool) -> Sequence[int]:
        ids = self._encode(" " * after_space + unicodedata.normalize("NFC", word))
        return ids[:MAX_WORD_TOKENS] or self._unreadable

    def _encode(self, piece: str) -> list[int]:
        # A lone surrogate, which JSON allows, has no UTF-8 form for the tokenizer to read.
        piece = piece.encode(errors="replace").decode()
        return list(self._subwords.encode(piece, add_special_tokens=False).ids)
