"""The background: what is known of the entities before any new relation."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from handful.errors import HandfulError
from handful.formats.triples import Triple

Ids = NDArray[np.int64]


@dataclass(frozen=True)
class Graph:
    entities: Sequence[str]
    relations: Sequence[str]
    triples: Ids  # [triples, 3]

    @classmethod
    def of(cls, triples: Iterable[Triple], others: Iterable[str] = ()) -> "Graph":
        """`others` are entities that may have no edges."""
        distinct = sorted({*triples})
        entities = sorted({*others, *(entity for head, _, tail in distinct for entity in (head, tail))})
        relations = sorted({triple.relation for triple in distinct})
        entity, relation = ({name: n for n, name in enumerate(names)} for names in (entities, relations))
        numbered = [(entity[h], relation[r], entity[t]) for h, r, t in distinct]
        return cls(entities, relations, np.array(numbered, np.int64).reshape(-1, 3))

    @cached_property
    def edges(self) -> Ids:
        """The triples and their inverses, whose relations are numbered after the others."""
        inverses = self.triples[:, ::-1].copy()
        inverses[:, 1] += len(self.relations)
        return np.concatenate([self.triples, inverses])

    @cached_property
    def types(self) -> Ids:
        return _numbered(map(type_of, self.entities))

    @cached_property
    def namesakes(self) -> Ids:
        """The same for entities that have the same label."""
        return _numbered(label_of(name).casefold() for name in self.entities)

    @cached_property
    def words(self) -> Ids:
        """[uses, 2]: an entity, and a word of its label."""
        labels = [label_of(name).casefold().split() or [""] for name in self.entities]
        return np.column_stack(
            [np.repeat(range(len(labels)), [*map(len, labels)]), _numbered(chain(*labels))]
        )

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.entities)}

    def without(self, relations: Ids) -> "Graph":
        """The same entities, so what is known of their names is not worked out again."""
        rest = Graph(self.entities, self.relations, self.triples[~np.isin(self.triples[:, 1], relations)])
        vars(rest).update(types=self.types, namesakes=self.namesakes, words=self.words)
        return rest

    def like(self, entities: Ids) -> Ids:
        """All that share a type with one of them."""
        return np.flatnonzero(np.isin(self.types, self.types[entities]))

    def ids(self, names: Iterable[str], where: object = None) -> Ids:
        return np.array([self._ids[n] if n in self._ids else self._meant(n, where) for n in names], np.int64)

    @cached_property
    def _by_loose_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self.entities:
            for loose in {_loose(name), _loose(label_of(name))}:
                found[loose].append(name)
        return found

    def _meant(self, name: str, where: object) -> int:
        """A name may differ in case, or lack its type, if only one entity then fits."""
        if len(near := self._by_loose_name.get(_loose(name), [])) == 1:
            return self._ids[near[0]]
        close = [] if near else difflib.get_close_matches(_loose(label_of(name))[:100], self._by_loose_name)
        near = [
            *dict.fromkeys([*near, *(entity for loose in close for entity in self._by_loose_name[loose])])
        ]
        remedy = f"did you mean {' or '.join(map(repr, near[:5]))}?" if near else "no name is near it"
        raise HandfulError(f"the graph has no entity {name!r}; {remedy}", where=where)


def type_of(name: str) -> str:
    """All before the last colon, as in city:paris."""
    return "" if "/" in name else name.rpartition(":")[0]


def label_of(name: str) -> str:
    """The name as it would be said: without its type or address, and with spaces."""
    label = name.strip("<>").rpartition("/" if "://" in name else ":")[2].rpartition("#")[2]
    return label.replace("_", " ").strip() or name


def _numbered(names: Iterable[str]) -> Ids:
    numbers: dict[str, int] = {}
    return np.fromiter((numbers.setdefault(name, len(numbers)) for name in names), np.int64)


def _loose(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())
