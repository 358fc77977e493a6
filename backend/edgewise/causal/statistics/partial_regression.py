"""The regressions behind tests of numbers, from a covariance matrix, and their robust variance, from a few rows.

A t test supposes that the sizes of the two residuals are unrelated. Where both grow with a common cause, the sum of
their products varies more than that. The generalised covariance measure (Shah and Peters 2020) divides it by the
root of the sum of the squared products instead. A few rows give the ratio of the two variances.

The code is compiled because an edit makes a hundred small regressions, each of its own size. In both entries
`columns` is [test, column]: `n_held` that are held fixed, then those tested, and last the response. The matrix's last
column pads them.
"""

import numpy as np
from numpy.typing import NDArray

from edgewise.causal.precompiled import INTEGER, array_of, compiled_for, vectorised
from edgewise.causal.statistics.arrays import Floats, Ints

Singles = NDArray[np.float32]

JITTER = 1e-12
"""Lets a Cholesky factor pass through collinear columns."""
REDUNDANT = 1e-10
"""A squared pivot below this marks a column that the earlier ones determine."""
_LEAST_FACTOR = 0.5
"""A direction in which the kept rows hardly vary, as for a rare level, has no variance of its own to go by."""


@vectorised
def _factored(covariance: Floats, padded: Ints, n_held: int) -> tuple[Ints, int, Floats]:
    """One test's columns without the padding, how many of them are held fixed, and their Cholesky factor."""
    columns, size, first = np.empty(len(padded), np.int64), 0, 0
    for place, column in enumerate(padded):
        if column < len(covariance) - 1:
            columns[size] = column
            size += 1
            first += place < n_held
    block = np.empty((size, size))
    for row in range(size):
        for other in range(row + 1):
            block[row, other] = block[other, row] = covariance[columns[row], columns[other]]
        block[row, row] += JITTER
    factor: Floats = np.linalg.cholesky(block)  # type: ignore[assignment]
    return columns[:size], first, factor


@compiled_for(array_of(np.float64, 2), array_of(np.int64, 2), INTEGER)
def regressions(covariance: Floats, columns: Ints, n_held: int) -> Floats:
    """[5, test]: the ranks of the held and the tested columns, what those explain and leave, and the first's sign."""
    results = np.zeros((5, len(columns)))
    rank, df, explained, left, sign = results[0], results[1], results[2], results[3], results[4]
    for test in range(len(columns)):
        _, first, factor = _factored(covariance, columns[test], n_held)
        for column in range(len(factor) - 1):
            if factor[column, column] ** 2 <= REDUNDANT:
                continue
            if column < first:
                rank[test] += 1
            else:
                df[test] += 1
                explained[test] += factor[-1, column] ** 2
        left[test], sign[test] = factor[-1, -1] ** 2, -1 if factor[-1, first] < 0 else 1
    return results


@vectorised
def _residual_weights(factor: Floats, first: int, tested: list[int]) -> Floats:
    """[residual, column]: the weights that make each tested column's whitened residual, and last the response's."""
    weights = np.zeros((len(tested) + 1, len(factor)))
    for residual, column in enumerate(tested):
        weights[residual, column] = 1
    for column in range(first, len(factor)):
        weights[-1, column] = factor[-1, column]
    for own in weights:
        for column in range(len(factor) - 1, -1, -1):
            own[column] = weight = own[column] / factor[column, column]
            for earlier in range(column):
                own[earlier] -= weight * factor[column, earlier]
    return weights


@vectorised
def _combined(kept: Singles, columns: Ints, weights: Floats) -> Singles:
    """`weights @ kept[columns]` without the copy, which would take longer. Four columns share each pass."""
    sums, four, last = (
        np.zeros((len(weights), kept.shape[1]), np.float32),
        np.zeros(4, np.float32),
        len(columns) - 1,
    )
    for start in range(0, len(columns), 4):
        a, b = kept[columns[start]], kept[columns[min(start + 1, last)]]
        c, d = kept[columns[min(start + 2, last)]], kept[columns[min(start + 3, last)]]
        for residual in range(len(weights)):
            for step in range(4):
                four[step] = weights[residual, start + step] if start + step <= last else 0
            own, of_a, of_b, of_c, of_d = sums[residual], four[0], four[1], four[2], four[3]
            for row in range(len(own)):
                own[row] += of_a * a[row] + of_b * b[row] + of_c * c[row] + of_d * d[row]
    return sums


@vectorised
def _variance_ratios(residuals: Singles) -> Floats:
    """The covariance of the products of the last residual with each other one, over what a t test supposes."""
    tested, response, squares = residuals[:-1], residuals[-1], 0.0
    for one in range(len(tested)):
        own = tested[one]
        squares += own @ own
        for row in range(len(own)):
            own[row] *= response[row]
    supposed = squares * (response @ response) / tested.size
    return (tested @ tested.T).astype(np.float64) / max(supposed, 1e-300)


@compiled_for(array_of(np.float64, 2), array_of(np.float32, 2), array_of(np.int64, 2), INTEGER)
def robustly_explained(covariance: Floats, kept: Singles, columns: Ints, n_held: int) -> Floats:
    """What the tested columns explain, each direction divided by its ratio of variances. Some must not be redundant.

    `kept` is [column, row], centred. Single precision is ample for a ratio of variances, and twice as fast.
    """
    explained = np.zeros(len(columns))
    for test in range(len(columns)):
        real, first, factor = _factored(covariance, columns[test], n_held)
        tested = [each for each in range(first, len(real) - 1) if factor[each, each] ** 2 > REDUNDANT]
        residuals = _combined(kept, real, _residual_weights(factor, first, tested))
        ratios, axes = np.linalg.eigh(_variance_ratios(residuals))
        for axis, ratio in enumerate(ratios):
            along = 0.0
            for place, column in enumerate(tested):
                along += factor[-1, column] * axes[place, axis]
            explained[test] += along**2 / max(ratio, _LEAST_FACTOR)
    return explained
