"""A DAG that knows what each of its neighbours would gain in BIC."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from edgewise.causal.path_counts import acyclic_moves, count_paths_through
from edgewise.causal.statistics.arrays import Floats
from edgewise.discovery.local_score import LocalScore
from edgewise.discovery.search_problem import Marks

TIE = 1e-4
"""Gains this close are equal: x -> y and y -> x differ only by rounding, which must not choose."""


Parents = tuple[int, ...]


class Turn(NamedTuple):
    """What reversing an edge gains, and the parents that its old source and target then have."""

    gain: float
    of_source: Parents
    of_target: Parents


class Climber:
    """Matrices are [source, target]. `cost` is BIC, but for a constant."""

    def __init__(self, costs: LocalScore, allowed: Marks, required: Marks) -> None:
        size = len(allowed)
        self._required = required
        self.edges: Marks = np.zeros((size, size), dtype=bool)
        self.parents: list[Parents] = [()] * size
        self._additions = lru_cache(maxsize=30_000)(costs.additions)
        self._family = lru_cache(maxsize=100_000)(costs.cost_and_removals)
        self._pruned = lru_cache(maxsize=100_000)(self._prune)
        self._turned = lru_cache(maxsize=100_000)(self._turn)
        self._costs = [self._family(child, ())[0] for child in range(size)]
        self._paths = np.eye(size, dtype=np.int64)
        self._toggles = np.empty((size, size))
        self._stale = set(range(size))
        self.allow(allowed)
        self.adopt({child: tuple(np.flatnonzero(required[:, child]).tolist()) for child in range(size)})

    @property
    def cost(self) -> float:
        return sum(self._costs)

    def allow(self, allowed: Marks) -> None:
        self._allowed, self._free = allowed, np.ascontiguousarray(allowed & ~self._required)
        self._turned.cache_clear()

    def adopt(self, families: Mapping[int, Parents]) -> None:
        """Give these children other parents. Edges go before others come, so no cycle arises on the way."""
        changed = {child: new for child, new in families.items() if new != self.parents[child]}
        for child, new in changed.items():
            for parent in set(self.parents[child]).difference(new):
                self._count_paths(parent, child, -1)
        for child, new in changed.items():
            for parent in set(new).difference(self.parents[child]):
                self._count_paths(parent, child, 1)
            self.parents[child], self._costs[child] = new, self._family(child, new)[0]
        self._stale.update(changed)

    def redirect(self, order: list[int]) -> None:
        """Lay the edges anew, from earlier to later in `order`, less those that the knowledge does not allow."""
        place = np.argsort(order)
        wanted = (self.edges | self.edges.T) & (place[:, None] < place) & self._free
        self.adopt(
            {child: tuple(np.flatnonzero(each).tolist()) for child, each in enumerate(self._required.T)}
        )
        for source, target in np.argwhere(wanted).tolist():
            if not self._paths[target, source]:
                self.move(source, target)

    def _count_paths(self, source: int, target: int, sign: int) -> None:
        self.edges[source, target] = sign > 0
        count_paths_through(self._paths, source, target, sign)

    def moves(self) -> Floats:
        """The gain of adding or removing each edge; where its opposite is present, of reversing that."""
        toggles = self._toggles
        while self._stale:
            parents = self.parents[child := self._stale.pop()]
            toggles[:, child] = self._additions(child, parents)
            toggles[:, child].put(parents, self._family(child, parents)[1])
        return acyclic_moves(toggles, self._paths, self.edges, self._free)

    def move(self, source: int, target: int) -> None:
        without = tuple(parent for parent in self.parents[source] if parent != target)
        self.adopt(
            {source: without, target: tuple(sorted({source}.symmetric_difference(self.parents[target])))}
        )

    def turn(self, source: int, target: int) -> Turn | None:
        """Reverse an edge and let each end keep what it needs of the parents of both. None if illegal.

        One wrong direction draws in extra edges that then hold it in place; no single edit undoes that.
        """
        if not (
            self.edges[source, target] and self._allowed[target, source] and self._paths[source, target] == 1
        ):
            return None
        return self._turned(source, target, self.parents[source], self.parents[target])

    def _turn(self, source: int, target: int, of_source: Parents, of_target: Parents) -> Turn:
        pool = sorted({*of_source, *of_target, target} - {source})
        gain, chosen = 0.0, []
        for child, parents in ((source, of_source), (target, of_target)):
            allowed = self._allowed[:, child]
            chosen.append(self._pruned(child, tuple([parent for parent in pool if allowed[parent]])))
            gain += self._family(child, parents)[0] - self._family(child, chosen[-1])[0]
        return Turn(gain, *chosen)

    def _prune(self, child: int, parents: Parents) -> Parents:
        most, worst = 0.0, None
        for parent, gain in zip(parents, self._family(child, parents)[1], strict=True):
            if gain > most + TIE and not self._required[parent, child]:
                most, worst = gain, parent
        return parents if worst is None else self._pruned(child, tuple([p for p in parents if p != worst]))


def best_move(moves: Floats) -> tuple[int, int]:
    return divmod(int((moves >= moves.max() - TIE).argmax()), len(moves))
