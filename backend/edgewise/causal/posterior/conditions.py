"""Rows pooled from conditions that no variable records, such as sites or batches.

A condition that shifts several variables is their hidden common cause, and joins them all. So the conditions are
sought as clusters of the rows, and held fixed. Skew, curves and heavy tails make clusters too, but holding those fixed
explains no associations away, or the reference graph with its curves explains the rows better.
"""

from dataclasses import replace

import numpy as np

from edgewise.causal.critic import Critic
from edgewise.causal.posterior.data import Conditions, Data, whitened, whitening_of_blocks
from edgewise.causal.posterior.mixture import MOST_CLUSTERS, Mixture, best_mixture, means
from edgewise.causal.posterior.noise import NoiseRows, uniforms
from edgewise.causal.posterior.reference import with_reference
from edgewise.causal.statistics.arrays import Floats, largest_first
from edgewise.causal.statistics.family_model import log_det

LEAST_ROWS, LEAST_NUMBERS = 200, 3
EDGES_LEFT = 0.85
"""Holding the conditions fixed may leave at most this share of the reference graph's edges."""

SHIFTED = 0.25
"""A variable is named as shifted if the conditions explain this much of what they do of the most shifted one."""

ALIKE, UNLIKE = 0.3, 0.15
"""Lag-1 correlations: some variable's over all rows, and every variable's within the conditions."""


def within_conditions(critic: Critic, data: Data, pooled: Data) -> Data | None:
    """The critic's `data` with the conditions held fixed, if there are any. `pooled` has its reference graph."""
    if not (data.noise and (mixture := _clusters(data, data.noise))):
        return None
    rival = pooled
    if critic.statistics.strata:
        # A file that lists one batch after another passes for a series.
        if not _explains_order(data.noise.rows[data.spans[:, 0]], mixture.memberships):
            return None
        rival = with_reference(data := Data.of(critic, independent=True))
    assert data.noise and rival.reference
    own = data.noise.rows[: data.spans[-1, 1]]
    within = _held_fixed(data, data.noise._replace(rows=own), mixture.memberships)
    before, after = whitened(np.cov(own), data.columns), within.matrix
    # This is quick, and spares most tables a second search.
    if _associations(after, within.n) > _associations(before, within.n):
        return None
    within = with_reference(within)
    assert within.reference
    # A row's log likelihood: the mixture's is that of a complete graph, from which the reference graph differs.
    fit = mixture.gain / own.shape[1] + (log_det(after) - log_det(before)) / 2
    fit += within.reference.score / within.n
    is_sparser = within.reference.edges.sum() <= EDGES_LEFT * rival.reference.edges.sum()
    if not is_sparser or fit <= rival.reference.score / rival.n:
        return None
    between = (mixture.memberships.mean(axis=1) @ means(own, mixture.memberships) ** 2)[data.spans[:, 0]]
    shifted = tuple(data.names[at] for at in largest_first(between) if between[at] >= SHIFTED * between.max())
    return replace(within, conditions=Conditions(shifted, pooled))


def _clusters(data: Data, noise: NoiseRows) -> Mixture | None:
    """Beyond the table's own categories, and its numbers with values so common that they could be clusters."""
    numbers, given = [], [noise.rows[:0]]
    for is_number, (start, end) in zip(noise.numbers, data.spans, strict=True):
        column = noise.rows[start].round(9)
        values, counts = np.unique(column, return_counts=True)
        common = values[counts * MOST_CLUSTERS >= len(column)]
        if is_number and not len(common):
            numbers.append(column)
        else:
            given += [noise.rows[start:end], column == common[:, None]]
    if len(numbers) < LEAST_NUMBERS or noise.rows.shape[1] < LEAST_ROWS:
        return None
    mixture = best_mixture(np.array(numbers), np.vstack(given))
    return mixture if mixture.gain > 0 else None


def _explains_order(columns: Floats, memberships: Floats) -> bool:
    def likeness(centred: Floats) -> float:
        return float(
            ((centred[:, 1:] * centred[:, :-1]).sum(axis=1) / ((centred**2).sum(axis=1) + 1e-9)).max()
        )

    within = columns - means(columns, memberships).T @ memberships
    return likeness(columns) > ALIKE and likeness(within) < UNLIKE


def _held_fixed(data: Data, noise: NoiseRows, memberships: Floats) -> Data:
    """Straight lines, with the covariances expected within clusters. For its noise, a row gets a cluster by lot."""
    rows, count = noise.rows, noise.rows.shape[1]
    centres = means(rows, memberships)
    covariance = rows @ rows.T / count - centres.T * memberships.mean(axis=1) @ centres
    drawn = (memberships.cumsum(axis=0)[:-1] < uniforms(count, seed=1)).sum(axis=0)
    whitening, n = whitening_of_blocks(covariance, data.columns), min(data.n, count)
    dither = noise.dither * whitening.diagonal()[data.spans[:, :1]]
    return replace(
        data,
        matrix=whitened(covariance, data.columns),
        n=n,
        optional=(),
        tables=replace(data.tables, weight=data.tables.weight * n / data.n),
        most_gain=data.most_gain * n / data.n,
        noise=NoiseRows(whitening @ (rows - centres[drawn].T), dither, noise.numbers),
        gains=np.zeros_like(data.gains),
    )


def _associations(matrix: Floats, n: float) -> int:
    """The pairs of columns whose partial correlation, given all others, is worth BIC's price."""
    precision = np.linalg.inv(matrix)
    squares = precision**2 / np.outer(precision.diagonal(), precision.diagonal())
    return int(np.triu(n * squares > np.log(n), 1).sum())
