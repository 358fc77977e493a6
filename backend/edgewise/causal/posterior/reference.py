"""The reference graph: the best under the family model with its shapes, found by simulated annealing.

Its relations are straightened for the posterior (see `straightening`), and the chains start from it.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components
from scipy.special import betaln

from edgewise.causal.equivalence import cpdag
from edgewise.causal.graph import Graph
from edgewise.causal.posterior.arrays import DENSITY_PRIOR, Chain
from edgewise.causal.posterior.data import Data, Reference
from edgewise.causal.posterior.draws import unpacked
from edgewise.causal.posterior.model import Model
from edgewise.causal.posterior.sampler import Sampler
from edgewise.causal.posterior.straightening import straightened

SHAPE_ODDS = 1.7
"""The most that shapes may move the odds of any direction. On real pairs they are right about two times in three."""

SEARCHES = 3
STAGES = 10
COLDEST = 4.0
MOST_OVERRUN = 3
"""Where large families with many terms make even two sweeps this much too dear, one chain goes on, with no tilt."""
AGREEMENT = 0.5
"""In nats. Two chains that end so close have found the best graph, and spare the other two their search."""
HOTTEST_ROWS = 60
"""Annealing starts as if there were this many rows."""

CROWDED, BENT_SHARE = 2.25, 0.4
"""Edges for each variable, and the share of variables with terms. Simulated pooled tables had more of both."""


def with_reference(data: Data) -> Data:
    """The data, ready for sampling. Straight lines need no reference."""
    if not data.flexible:
        return data
    reference = _search(data)
    reference = reference._replace(looks_pooled=_looks_pooled(data, reference.edges))
    # A table cannot hold a number, so a child of one is fitted by regression.
    tabular = data.tabular & ~reference.edges[~data.tabular].any(axis=0)
    data = replace(data, tabular=tabular, reference=reference)
    unbounded = np.full(len(data.names), np.inf)
    return replace(data, matrix=straightened(data, reference), optional=(), noise=None, most_gain=unbounded)


def _search(data: Data) -> Reference:
    sampler, ends = Sampler(Model(data)), list[Chain]()
    for pair in (sampler.chains[:2], sampler.chains[2:]):
        sampler.chains = pair
        overrun = _anneal(sampler, data.n)
        ends += sampler.chains
        if np.ptp(list(map(_log_posterior, ends))) < AGREEMENT:
            break
    best = max(ends, key=_log_posterior)
    order, edges = best.order.copy(), unpacked(best.parents).T.astype(bool)
    score = _log_posterior(best)
    if overrun > MOST_OVERRUN:
        return Reference(order, edges, np.zeros(edges.shape), score)
    sampler.chains, sampler.work = [best, best], sampler.work / 8
    sure = (sampler.round().edges > 0.9) & ~np.outer(data.tabular, data.tabular)
    return Reference(order, edges, _tilt(edges, sure), score)


def _anneal(sampler: Sampler, n: float) -> float:
    """Cool a pair of chains, and give the last stage's work over its budget. A chain that goes on alone gets it all."""
    for coldness in (*np.geomspace(min(HOTTEST_ROWS / n, 1), 1, STAGES - 1), COLDEST):
        budget = sampler.work * SEARCHES / STAGES / len(sampler.chains)
        overrun = sampler.anneal(float(coldness), budget) / budget
        if overrun > MOST_OVERRUN:
            sampler.chains = [max(sampler.chains, key=_log_posterior)]
    return overrun


def _looks_pooled(data: Data, edges: NDArray[np.bool_]) -> bool:
    """Rows from several unrecorded conditions join most variables, and bend most relations."""
    model = data.family_model
    bent = [
        bool(model.terms(child, np.flatnonzero(parents).tolist())) for child, parents in enumerate(edges.T)
    ]
    return bool(edges.sum() > CROWDED * len(edges) and np.mean(bent) > BENT_SHARE)


def _log_posterior(chain: Chain) -> float:
    count, present = len(chain.order), int(np.bitwise_count(chain.parents).sum())
    prior = betaln(DENSITY_PRIOR[0] + present, DENSITY_PRIOR[1] + count * (count - 1) / 2 - present)
    return round(float(chain.local_scores.sum() + prior), 6)


def _tilt(edges: NDArray[np.bool_], sure: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Shape directs the edges that the family model is `sure` of and the equivalence class leaves open.

    Open edges that are connected turn together, so they share one allowance.
    """
    graph = Graph.of(map(str, range(len(edges))), ((str(x), str(y)) for x, y in np.argwhere(edges)))
    is_open = np.zeros_like(edges)
    for x, y in cpdag(graph).undirected:
        is_open[int(x), int(y)] = is_open[int(y), int(x)] = True
    shaped = is_open & edges & sure
    _, component = connected_components(is_open)
    sharing = np.bincount(component, shaped.sum(axis=1))[component]
    tilt = shaped * np.log(SHAPE_ODDS) / np.maximum(sharing, 1) / 2
    return np.asarray(tilt - tilt.T)
