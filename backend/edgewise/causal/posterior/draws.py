"""The posterior as a set of drawn graphs, and what is read straight off them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from edgewise.causal.graph import Edge, Graph, pair
from edgewise.causal.posterior.arrays import ACCURACIES, DENSITY_PRIOR, FREE, Trace
from edgewise.causal.posterior.model import Model

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]

AGREEMENT = 0.15
DISAGREEING_SHARE = 0.01


def members(sets: NDArray[np.uint64], rows: Numbers, columns: Numbers) -> NDArray[np.uint8]:
    """[draw, i]: whether the set of variable rows[i] holds columns[i]."""
    octets = sets.view(np.uint8)
    return (octets[:, rows, columns >> 3] >> (columns & 7).astype(np.uint8)) & np.uint8(1)


def states(sets: NDArray[np.uint64], x: Numbers, y: Numbers) -> NDArray[np.uint8]:
    """[draw, state, pair]: x in the set of y, y in that of x, neither."""
    forward, backward = members(sets, y, x), members(sets, x, y)
    return np.stack([forward, backward, 1 - forward - backward], axis=1)


def unpacked(sets: NDArray[np.uint64]) -> NDArray[np.uint8]:
    """[..., owner of the set, member]"""
    return np.unpackbits(sets.view(np.uint8), axis=-1, count=sets.shape[-2], bitorder="little")


def _frequencies(sets: NDArray[np.uint64]) -> Floats:
    """[member, owner of the set]"""
    counts = np.zeros((sets.shape[1],) * 2)
    for start in range(0, len(sets), 250):
        counts += unpacked(sets[start : start + 250]).sum(axis=0, dtype=np.uint8)
    return counts.T / len(sets)


@dataclass(frozen=True, eq=False)
class Posterior:
    """Matrices are [cause, effect], in the order of `names`. The trace's halves come from different chains."""

    model: Model
    trace: Trace

    @property
    def names(self) -> tuple[str, ...]:
        return self.model.data.names

    @cached_property
    def _halves(self) -> Floats:
        return np.array([_frequencies(half) for half in np.split(self.trace.parents, 2)])

    @cached_property
    def edges(self) -> Floats:
        """The probability of each direct edge."""
        return np.asarray(self._halves.mean(axis=0))

    @cached_property
    def ancestry(self) -> Floats:
        """The probability that one variable affects another, directly or not."""
        return _frequencies(self.trace.ancestors)

    @cached_property
    def disagreeing_share(self) -> float:
        """Of the pairs: those on which two independent sets of chains disagree."""
        apart, count = np.abs(self._halves[0] - self._halves[1]) > AGREEMENT, len(self.names)
        return float((apart | apart.T).sum() / max(count * (count - 1), 1))

    @property
    def mixed(self) -> bool:
        return self.disagreeing_share <= DISAGREEING_SHARE

    def probability(self, edge: Edge) -> float:
        index = self.model.data.index
        return float(self.edges[index[edge[0]], index[edge[1]]])

    def affects(self, edge: Edge) -> float:
        """The probability that its source is an ancestor of its target."""
        index = self.model.data.index
        return float(self.ancestry[index[edge[0]], index[edge[1]]])

    def cost_of(self, edge: Edge) -> float:
        """What the edge adds to a graph's expected SHD, against leaving its pair unjoined."""
        return 1 - 2 * self.probability(edge) - self.probability(edge[::-1])

    def hidden_cause(self, x: str, y: str) -> float:
        """The probability that one joins the pair, which is 0 unless an expert has said so."""
        ends = np.array([self.model.data.index[x], self.model.data.index[y]])
        if not (self.model.drawn_confounded[tuple(ends)] or sorted(ends) in self.model.suspects.tolist()):
            return 0.0
        return float(members(self.trace.confounders, ends, ends[::-1]).sum(axis=1).mean())

    def accuracies(self, expert: str) -> Floats:
        """The chance that she knows an answer, in each draw. Before she has answered, it is the prior's mean."""
        experts = list(self.model.by_expert)
        if expert not in experts:
            return np.full(len(self.trace.score), ACCURACIES.mean())
        return np.asarray(ACCURACIES[self.trace.accuracy[:, experts.index(expert)]])

    @cached_property
    def proposal(self) -> Graph:
        """Each pair's likeliest state, which has the fewest expected errors; surest first.

        An edge that would close a cycle, or a path back in time, is turned round if the pair is probably joined.
        """
        edges, names = self.edges, self.names
        likeliest = (edges > 1 - edges - edges.T) & (edges >= edges.T)
        reaches = np.eye(len(names), dtype=bool) | self.model.earlier
        chosen = []
        for source, target in sorted(np.argwhere(likeliest).tolist(), key=lambda ends: -edges[tuple(ends)]):
            if reaches[target, source] and edges[source, target] + edges[target, source] > 0.5:
                source, target = target, source
            if not reaches[target, source] and self.model.allowed[source, target]:
                reaches |= np.outer(reaches[:, source], reaches[target])
                chosen.append((names[source], names[target]))
        suspects = ((names[x], names[y]) for x, y in self.model.suspects)
        bidirected = frozenset(pair(*ends) for ends in suspects if self.hidden_cause(*ends) > 0.5)
        return Graph(names, frozenset(chosen), bidirected)

    @cached_property
    def expected_shd(self) -> float:
        """The expected structural Hamming distance (SHD) from the proposal to the true graph."""
        return self.unseen_edges + sum(1 - self.probability(edge) for edge in sorted(self.proposal.edges))

    @cached_property
    def unseen_edges(self) -> float:
        """The part of the expected SHD that is edges which the proposal lacks: mostly those too weak to see."""
        joined = sum(
            self.probability(edge) + self.probability(edge[::-1]) for edge in sorted(self.proposal.edges)
        )
        return max(0.0, float(self.edges.sum()) - joined) + self._too_weak_for_tables()

    def _too_weak_for_tables(self) -> int:
        """A table's prior expects strong effects, so the draws hold too few weak edges. Extrapolate instead.

        Take strengths to be evenly spread near zero. Then as many edges lie under the threshold of visibility as lie
        between it and twice it, and those are the ones that a quarter of the rows would not show.
        """
        data, count = self.model.data, 0
        quarter = replace(data.tables, weight=data.tables.weight / 4)
        for child, names in self.proposal.parents.items():
            node = data.index[child]
            parents = [data.index[name] for name in names if data.tabular[[node, data.index[name]]].all()]
            for parent in parents:
                without = quarter.evidence(node, [other for other in parents if other != parent])
                count += self.model.edges[parent, node] == FREE and quarter.evidence(node, parents) < without
        return int(count)

    @property
    def density(self) -> float:
        """The posterior mean of the share of pairs that are joined."""
        pairs = len(self.names) * (len(self.names) - 1) / 2
        return float((self.edges.sum() + DENSITY_PRIOR[0]) / (pairs + sum(DENSITY_PRIOR)))

    @property
    def weakest_visible(self) -> float:
        """About the partial correlation r at which an edge has even odds.

        By BIC, with a share d of the pairs joined: -n log(1 - r^2) = log n + 2 log((1 - d) / d).
        """
        n, density = self.model.data.n, self.density
        return float(np.sqrt(-np.expm1(-(np.log(n) + 2 * max(np.log(1 / density - 1), 0)) / n)))
