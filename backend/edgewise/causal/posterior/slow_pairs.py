"""Pairs with few effective rows, such as two slow series or two traits of clusters, whose association may be chance.

A heavy penalty on such a pair's edge would not make the association go away. The score would explain it by other
edges and colliders instead, whatever an expert says of those. So the edge pays none, and may only stand for
chance, as others may for a hidden cause. The pair's own test, which allows for dependent rows, says how likely that is.
"""

from dataclasses import replace

import numpy as np
from scipy.special import chdtri, expit, logit

from edgewise.causal.critic import Critic
from edgewise.causal.posterior.data import Data
from edgewise.causal.posterior.model import Model
from edgewise.causal.posterior.reference import with_reference
from edgewise.causal.posterior.sampler import Sampler

MOST_PENALTY = 3.0
"""In nats. A pair whose edge would pay more is slow."""

WORTH_A_TEST = 0.02
"""A pair that is joined less often than this counts as showing nothing."""


def with_slow_pairs_tested(critic: Critic, data: Data) -> Data:
    """The data with its reference graph. Each edge is tested given its target's other parents in the likeliest graph.

    By BIC, the log odds that it is real are (z^2 - ln n) / 2 + logit(d), for the test's normal deviate z and the
    share d of pairs that are joined.
    """
    slow = data.pair_penalty > MOST_PENALTY
    np.fill_diagonal(slow, False)
    data = with_reference(replace(data, pair_penalty=np.where(slow, 0, data.pair_penalty)))
    if not slow.any():
        return data
    posterior, p_values = Sampler(Model(data)).round(), np.ones(slow.shape)
    graph, names = posterior.proposal, data.names
    for x, y in np.argwhere(np.triu(slow & (posterior.edges + posterior.edges.T >= WORTH_A_TEST))):
        source, target = (names[y], names[x]) if graph.path(names[y], names[x]) else (names[x], names[y])
        found = critic.test(source, target, [each for each in graph.parents[target] if each != source])
        p_values[x, y] = p_values[y, x] = np.nan_to_num(found.p_value, nan=1)
    log_odds = (chdtri(1, p_values) - np.log(data.n)) / 2 + logit(posterior.density)
    return replace(data, by_chance=slow * expit(-log_odds).round(6))
