"""Tagging a stream of texts, in memory that does not grow with the stream, whatever computes the scores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise, starmap, tee

import numpy as np

from handful.document import FULLY_LABELLED, Document, Link, Span
from handful.encoding.batching import text_pools
from handful.encoding.tokeniser import Tokenised, Tokeniser
from handful.encoding.windows import Window, cut_windows
from handful.ner.blueprint import Blueprint
from handful.ner.links.linker import Arrow, Linker
from handful.tagging.decoding import Scores
from handful.tagging.scheme import Mention

# Spans and links as plain values, which workers send and journals keep.
Found = tuple[Sequence[tuple[int, int, str, float]], Sequence[Arrow]]


@dataclass(frozen=True)
class Runtime:
    blueprint: Blueprint
    tokeniser: Tokeniser
    score: Callable[[Sequence[Window]], Iterator[Scores]]  # The core of each window, in order.
    decode: Callable[[Sequence[Scores]], list[list[Mention]]]
    link: Linker

    def tag(self, documents: Iterable[Document]) -> Iterator[Document]:
        ahead, behind = tee(documents)
        return map(with_found, behind, self.find(document.text for document in ahead))

    def find(self, texts: Iterable[str]) -> Iterator[Found]:
        # A pool is begun before the one before it is finished, so that a runtime's threads never wait.
        begun = map(self._begin, text_pools(texts, len))
        for pool, _ in pairwise(chain(begun, [iter(())])):
            yield from pool

    def windows(self, text: Tokenised) -> list[Window]:
        spec = self.blueprint.encoder
        return list(cut_windows(text, self.tokeniser, spec.max_tokens, by_sentence=spec.by_sentence))

    def _begin(self, texts: Sequence[str]) -> Iterator[Found]:
        tokenised = [self.tokeniser(text) for text in texts]
        windows = [self.windows(text) for text in tokenised]
        return self._finish(tokenised, [*map(len, windows)], self.score([*chain.from_iterable(windows)]))

    def _finish(
        self, texts: Sequence[Tokenised], window_counts: Sequence[int], scores: Iterator[Scores]
    ) -> Iterator[Found]:
        decoded = iter(self.decode([np.concatenate([*islice(scores, n)]) for n in window_counts if n]))
        labels = self.blueprint.labels
        for text, count in zip(texts, window_counts, strict=True):
            starts, ends = text.words.T.tolist()
            spans = [
                (starts[start], ends[stop - 1], labels[kind], round(score, 4))
                for start, stop, kind, score in (next(decoded) if count else ())
            ]
            yield spans, self.link(text.text, [span[:3] for span in spans])


def with_found(document: Document, found: Found) -> Document:
    spans = tuple(Span(s, e, label, score, text=document.text[s:e]) for s, e, label, score in found[0])
    return replace(document, spans=spans, links=tuple(starmap(Link, found[1])), labelled=FULLY_LABELLED)
