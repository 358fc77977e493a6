"""Whole graphs from the posterior: a handful of different good ones, or a fair sample."""

from collections import Counter

import numpy as np

from edgewise.causal.critic import Critic
from edgewise.causal.equivalence import cpdag
from edgewise.causal.graph import Graph, pair
from edgewise.causal.knowledge import Knowledge
from edgewise.causal.posterior.draws import Posterior, unpacked
from edgewise.causal.posterior.inference import data_of, sampler_of
from edgewise.causal.posterior.model import Model
from edgewise.causal.statistics.arrays import thinned

BEST_SHARE = 0.1


def drawn_graph(posterior: Posterior, draw: int) -> Graph:
    names, trace = posterior.names, posterior.trace
    edges, bidirected = (
        [(names[parent], names[child]) for child, parent in np.argwhere(unpacked(sets[draw]))]
        for sets in (trace.parents, trace.confounders)
    )
    return Graph(names, frozenset(edges), frozenset(pair(*ends) for ends in bidirected))


def plausible_graphs(posterior: Posterior, draws: int = 200) -> list[tuple[Graph, float]]:
    """The different graphs among so many draws, each with its share, commonest first."""
    chosen = thinned(len(posterior.trace.score), draws)
    counts = Counter(drawn_graph(posterior, draw) for draw in chosen)
    return [(graph, count / len(chosen)) for graph, count in counts.most_common()]


def diverse_graphs(critic: Critic, knowledge: Knowledge, count: int = 5) -> list[Graph]:
    """The best graph drawn; then, of the best tenth, each time the one furthest from those chosen.

    No two are of one equivalence class, so there may be fewer than `count`.
    """
    posterior = sampler_of(Model(data_of(critic), knowledge)).round()
    parents, density = posterior.trace.parents, posterior.density
    sizes = np.bitwise_count(parents).sum(axis=(1, 2))
    scores = posterior.trace.score + sizes * np.log(density / (1 - density))
    ranked = np.argsort(-scores.round(6), kind="stable")
    firsts = np.sort(np.unique(parents[ranked], axis=0, return_index=True)[1])
    best = ranked[firsts[: max(4 * count, int(BEST_SHARE * len(firsts)))]]

    by_class: dict[object, Graph] = {}
    distance = np.full(len(best), np.inf)
    while len(by_class) < count and distance.max() > 0:
        draw = best[np.argmax(distance)]
        graph = Graph(critic.names, drawn_graph(posterior, draw).edges)
        by_class.setdefault(cpdag(graph), graph)
        distance = np.minimum(distance, np.bitwise_count(parents[best] ^ parents[draw]).sum(axis=(1, 2)))
    return sorted(by_class.values(), key=critic.bic)
