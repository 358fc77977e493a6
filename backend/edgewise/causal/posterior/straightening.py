"""Straight lines in place of curves and products, so that shape tells which edges there are and not their directions.

y = x^2 + noise fits far better than its reverse, but on real data such shapes point the wrong way about one time in
three. So the posterior does not see them. Each variable of the reference graph is rebuilt from its own residual
e under the family model, as

    v' = sum over parents p of b_p p' + e,

with each b_p as strong as p's whole effect is, bends and products included. The rebuilt variables have the same
independences, and the residuals keep whatever the reference graph missed. Their Gaussian score is the same for
Markov equivalent graphs. Data that need no bend or product come out unchanged.
"""

import numpy as np

from edgewise.causal.posterior.data import RIDGE, Data, Reference, whitened
from edgewise.causal.statistics.arrays import Floats, Ints
from edgewise.causal.statistics.family_model import FamilyModel


def straightened(data: Data, reference: Reference) -> Floats:
    """The correlation matrix of the rebuilt variables."""
    matrix, own, model = data.matrix, data.columns, data.family_model
    # Each rebuilt column, as a combination of the columns of the data.
    rebuilt = np.eye(data.spans[-1, 1], len(matrix))
    for child in reference.order.tolist():
        parents = np.flatnonzero(reference.edges[:, child]).tolist()
        if not parents:
            continue
        given, lines = model.columns(child, parents), model.lines(parents)
        slopes = np.asarray(np.linalg.solve(matrix[np.ix_(given, given)], matrix[np.ix_(given, own[child])]))
        rebuilt[np.ix_(own[child], given)] -= slopes.T
        slopes, causes, noise = slopes[: len(lines)], rebuilt[lines], rebuilt[own[child]]
        if len(given) > len(lines) or not np.allclose(causes, np.eye(len(matrix))[lines]):
            strengths = [_strength(model, data.n, child, parents, parent) for parent in parents]
            owners = np.repeat(np.arange(len(parents)), [len(own[parent]) for parent in parents])
            slopes = _rescaled(
                slopes, owners, strengths, causes @ matrix @ causes.T, noise @ matrix @ noise.T
            )
        rebuilt[own[child]] += slopes.T @ causes
    return whitened(rebuilt @ matrix @ rebuilt.T, own)


def _strength(model: FamilyModel, n: float, child: int, parents: list[int], parent: int) -> float:
    """Cohen's f^2 of one parent, less BIC's price for its terms: the variance it alone explains, over the noise's."""

    def log_variance(given: list[int]) -> float:
        further = model.coefficients(child, given) - len(model.responses[child]) * len(model.lines(given))
        return 2 * model.log_spread(child, given) + further * float(np.log(n)) / n

    gain = log_variance([each for each in parents if each != parent]) - log_variance(parents)
    # A category that its parents determine gains in every column, and would be scaled past all precision.
    return float(np.expm1(np.clip(gain, 0, -np.log(RIDGE))))


def _rescaled(slopes: Floats, owners: Ints, strengths: list[float], causes: Floats, noise: Floats) -> Floats:
    """The slopes, with each parent's scaled to its strength under these covariances of the causes and the noise."""
    # Along a chain of determined variables, the rebuilt ones become collinear to the last digit.
    precision, slopes = np.linalg.inv(causes + RIDGE**2 * np.diag(causes.diagonal())), slopes.copy()
    for parent, strength in enumerate(strengths):
        own = owners == parent
        explained = slopes[own].T @ np.linalg.solve(precision[np.ix_(own, own)], slopes[own])
        slopes[own] *= np.sqrt(strength / max(np.trace(np.linalg.solve(noise, explained)), 1e-300))
    return slopes
