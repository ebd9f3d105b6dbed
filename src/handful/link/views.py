"""The ways in which two entities can be alike or tied together, each as a table of numbers."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse

from handful.encoding.batching import text_pools
from handful.encoding.encoder import Encoder
from handful.encoding.spec import EncoderSpec
from handful.link.graph import Graph, Ids, label_of
from handful.link.matcher import Example
from handful.progress import counted

Table = NDArray[np.float32]
View = Callable[[Ids], Callable[[Ids], Table]]  # Given columns, and then rows.

_NAME_WIDTH = 128
_MOST_PATHS = 20


def name_vectors(graph: Graph, encoder_name: str, device: torch.device) -> torch.Tensor:
    """The main axes of what a text encoder makes of the entities' labels."""
    encoder = Encoder(EncoderSpec(name=encoder_name), device=str(device))
    labels, owners = np.unique([label_of(name)[:100] for name in graph.entities], return_inverse=True)
    pools = text_pools(counted("Encoding names", labels.tolist(), len(labels)), len)
    vectors = torch.cat([encoder.means(pool) for pool in pools])
    vectors -= vectors.mean(0)
    axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -_NAME_WIDTH:]
    return (vectors @ axes).half()[owners]


class Views:
    def __init__(self, graph: Graph, dense: Sequence[NDArray[Any]]) -> None:
        head, relation, tail = graph.edges.T
        count, everyone = len(graph.entities), np.arange(len(graph.entities))
        self._edges, self._count = graph.edges[relation.argsort(kind="stable")], count
        self._bounds = np.searchsorted(self._edges[:, 1], np.arange(2 * len(graph.relations) + 1))
        self._steps: dict[int, Any] = {}
        self._kinds = _marks(head, relation * count + tail, count, 2 * len(graph.relations) * count)
        self.degrees = np.log1p(np.bincount(head, minlength=count), dtype=np.float32)

        neighbours, itself = _marks(head, tail, count, count), _marks(everyone, everyone, count, count)
        words: dict[str, int] = {}
        uses = [
            (entity, words.setdefault(word, len(words)))
            for entity, name in enumerate(graph.entities)
            for word in label_of(name).casefold().split()
        ]
        profiles = (
            neighbours,
            _marks(head, relation, count, 2 * len(graph.relations)),
            _marks(*np.array(uses).reshape(-1, 2).T, count, len(words)),
        )
        self.all: list[View] = [
            *(_cosines(table) for table in dense),
            *(_products(weighed, weighed) for weighed in map(_by_rarity, profiles)),
            _products(neighbours, itself),
            _same(graph.types),
            _same(everyone),
        ]

    def walks(self, example: Example, heads: Ids, tails: Ids) -> Iterator[Table]:
        """The chance of reaching each tail from each head by the example's paths: of one edge, of two."""
        first, last = (
            {*zip(*divmod(self._kinds[[end]].indices, self._count), strict=True)} for end in example
        )
        inverse = (len(self._bounds) - 1) // 2
        back: dict[int, list[int]] = {}
        for relation, middle in last:
            back.setdefault(middle, []).append((relation + inverse) % (2 * inverse))
        short = {(relation,) for relation, middle in first if middle == example[1]}
        long = {(relation, then) for relation, middle in first for then in back.get(middle, ())}
        for paths in (sorted(short), sorted(long)[:_MOST_PATHS]):
            total = np.zeros((len(heads), len(tails)), np.float32)
            for relation, *rest in paths:
                reached = self._step(relation)[heads]
                total += (reached @ self._step(rest[0]) if rest else reached)[:, tails].toarray() / len(paths)
            yield total

    def _step(self, relation: int) -> Any:
        if relation not in self._steps:
            head, _, tail = self._edges[self._bounds[relation] : self._bounds[relation + 1]].T
            shares = (1 / np.bincount(head)[head]).astype(np.float32)
            self._steps[relation] = sparse.csr_array((shares, (head, tail)), (self._count, self._count))
        return self._steps[relation]


def _marks(rows: Ids, columns: Ids, height: int, width: int) -> Any:
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), (height, width)).sign()


def _by_rarity(marks: Any) -> Any:
    """Rows of unit length, in which a column that few have counts for more."""
    weighed = marks * np.log1p(marks.shape[0] / marks.sum(0).clip(min=1))
    lengths = np.sqrt((weighed**2).sum(1)).clip(min=1e-6)
    return sparse.csr_array(weighed / lengths[:, None], dtype=np.float32)


def _products(left: Any, right: Any) -> View:
    def against(columns: Ids) -> Callable[[Ids], Table]:
        chosen = right[columns]
        return lambda rows: (chosen @ left[rows].T).T.toarray()

    return against


def _cosines(table: NDArray[Any]) -> View:
    units = torch.nn.functional.normalize(torch.tensor(table, dtype=torch.float32), dim=1)

    def against(columns: Ids) -> Callable[[Ids], Table]:
        chosen = units[columns].T
        return lambda rows: (units[rows] @ chosen).numpy()

    return against


def _same(classes: Ids) -> View:
    return lambda columns: lambda rows: (classes[rows, None] == classes[columns]).astype(np.float32)
