"""A Gaussian mixture whose clusters differ only in their means, fitted by EM, with as many clusters as BIC chooses.

The clusters are those of some `numbers` beyond what the `given` columns explain. Rescaling or mixing the columns of
either changes nothing.
"""

from typing import NamedTuple

import numpy as np

from edgewise.causal.statistics.arrays import Floats, thinned
from edgewise.causal.statistics.encoding import whitening
from edgewise.checkpoints import checkpoint

MOST_CLUSTERS = 12
MOST_STEPS = 60
TOLERANCE = 0.3
"""In nats."""
RIDGE = 1e-4


class Mixture(NamedTuple):
    """`memberships` [cluster, row] are probabilities. `gain` is in nats over one cluster, less BIC's price."""

    memberships: Floats
    gain: float


def best_mixture(numbers: Floats, given: Floats) -> Mixture:
    """Both are [column, row]. It begins with too many clusters, and each time drops the one that is missed least."""
    rows, given = numbers.shape[1], _white(given)
    numbers = _white(numbers - numbers @ given.T @ given / rows)
    seeds = numbers[:, thinned(rows, MOST_CLUSTERS)].T
    closeness = seeds @ numbers - (seeds**2).sum(axis=1, keepdims=True) / 2
    memberships = np.eye(len(seeds))[:, closeness.argmax(axis=0)]
    best = Mixture(np.ones((1, rows)), 0.0)
    while len(memberships) > 1:
        checkpoint()
        memberships, gain = _fitted(np.vstack([numbers, given]), given, memberships)
        gain -= (len(memberships) - 1) * (len(numbers) + 1) * np.log(rows) / 2
        if gain > best.gain:
            best = Mixture(memberships, gain)
        missed = -np.log1p(1e-12 - memberships).sum(axis=1) + rows * np.log1p(
            1e-12 - memberships.mean(axis=1)
        )
        memberships = np.delete(memberships, missed.round(6).argmin(), axis=0) + 1e-12
        memberships /= memberships.sum(axis=0)
    return best


def means(columns: Floats, memberships: Floats) -> Floats:
    """[cluster, column]"""
    return np.asarray(memberships @ columns.T / (memberships.sum(axis=1, keepdims=True) + 1e-9))


def _white(columns: Floats) -> Floats:
    centred = columns - columns.mean(axis=1, keepdims=True)
    return np.asarray(whitening(centred @ centred.T / centred.shape[1]).T @ centred)


def _fitted(joint: Floats, given: Floats, memberships: Floats) -> tuple[Floats, float]:
    gain = -np.inf
    for _ in range(MOST_STEPS):
        logs = _log_densities(joint, memberships) - _log_densities(given, memberships)
        logs += np.log(memberships.mean(axis=1, keepdims=True) + 1e-12)
        top = logs.max(axis=0)
        weights = np.exp(logs - top)
        totals = weights.sum(axis=0)
        memberships, before, gain = weights / totals, gain, float((top + np.log(totals)).sum())
        if gain - before < TOLERANCE:
            break
    return memberships, gain


def _log_densities(white: Floats, memberships: Floats) -> Floats:
    """[cluster, row], over one cluster's. The part that all clusters share is averaged over the rows.

    The covariance within clusters is I - M'WM for their means M and shares W, so Woodbury's identity leaves only
    a matrix of clusters to invert.
    """
    centres, count = means(white, memberships), len(memberships)
    within = np.eye(count) - centres @ centres.T * memberships.mean(axis=1) * (1 - RIDGE)
    inverse = np.linalg.inv(within)
    slopes = inverse @ centres
    shared = np.linalg.slogdet(within)[1] + np.trace(inverse) - count
    return np.asarray(slopes @ white - ((slopes * centres).sum(axis=1, keepdims=True) + shared) / 2)
