"""The regressions behind tests of numbers, from a covariance matrix, and their robust variance, from a few rows.

A t test supposes that the sizes of the two residuals are unrelated. Where both grow with a common cause, the sum of
their products varies more than that. The generalised covariance measure (Shah and Peters 2020) divides it by the
root of the sum of the squared products instead. A few rows give the ratio of the two variances.

The code is compiled because an edit makes a hundred small regressions, each of its own size.
"""

import numpy as np

from edgewise.causal.precompiled import INTEGER, array_of, compiled_for, vectorised
from edgewise.causal.statistics.arrays import Flags, Floats, Ints, Singles

JITTER = 1e-12
"""Lets a Cholesky factor pass through collinear columns."""
REDUNDANT = 1e-10
"""A squared pivot below this marks a column that the earlier ones determine."""
_LEAST_FACTOR = 0.5
"""A direction in which the kept rows hardly vary, as for a rare level, has no variance of its own to go by."""
_CACHE_LINE = 64


@compiled_for(INTEGER, INTEGER)
def aligned_zeros(count: int, length: int) -> Singles:
    """Sums over rows take half as long where these begin on a cache line."""
    room = np.zeros(count * length + _CACHE_LINE, np.float32)
    start = -np.int64(room.ctypes.data) % _CACHE_LINE // room.itemsize
    return room[start : start + count * length].reshape(count, length)


@vectorised
def _factored(covariance: Floats, padded: Ints, n_held: int) -> tuple[Ints, int, Floats]:
    """One test's columns without the padding, how many of them are held fixed, and their Cholesky factor."""
    columns, size, first = np.empty(len(padded), np.int64), 0, 0
    for place, column in enumerate(padded):
        if column < len(covariance) - 1:
            columns[size] = column
            size += 1
            first += place < n_held
    # Written out, since at these sizes the call to LAPACK costs as much as the arithmetic.
    factor = np.zeros((size, size))
    for column in range(size):
        source, scale = covariance[columns[column]], 0.0
        for row in range(column, size):
            left = source[columns[row]]
            for earlier in range(column):
                left -= factor[row, earlier] * factor[column, earlier]
            if row == column:
                left = max(left, 0) + JITTER
                scale = 1 / np.sqrt(left)
            factor[row, column] = left * scale
    return columns[:size], first, factor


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
        aligned_zeros(len(weights), kept.shape[1]),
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


@vectorised
def _robustly_explained(kept: Singles, columns: Ints, first: int, factor: Floats, tested: list[int]) -> float:
    """What the tested columns explain, each direction divided by its ratio of variances."""
    ratios = _variance_ratios(_combined(kept, columns, _residual_weights(factor, first, tested)))
    ratios, axes = np.linalg.eigh(ratios) if len(tested) > 1 else (ratios[0], np.ones((1, 1)).T)
    explained = 0.0
    for axis, ratio in enumerate(ratios):
        along = 0.0
        for place, column in enumerate(tested):
            along += factor[-1, column] * axes[place, axis]
        explained += along**2 / max(ratio, _LEAST_FACTOR)
    return explained


@compiled_for(
    array_of(np.float64, 2), array_of(np.float32, 2), array_of(np.int64, 2), INTEGER, array_of(np.bool_, 1)
)
def regressions(covariance: Floats, kept: Singles, columns: Ints, n_held: int, robust: Flags) -> Floats:
    """Regress each test's response on the columns held fixed, and then on those tested.

    Parameters
    ----------
    kept : [column, row], centred. Single precision is ample for a ratio of variances, and twice as fast.
    columns : [test, column]: `n_held` that are held fixed, those tested, and the response. The last column of
        `covariance` pads them.
    robust : the tests that get a robust variance.

    Returns
    -------
    [6, test]: the rank of the held columns; that of the tested ones; the variance that these explain; the same,
    robustly if asked; the variance that they leave; and the sign of the first one's slope.
    """
    results = np.zeros((6, len(columns)))
    for test in range(len(columns)):
        real, first, factor = _factored(covariance, columns[test], n_held)
        counted = [each for each in range(len(real) - 1) if factor[each, each] ** 2 > REDUNDANT]
        tested, explained = [each for each in counted if each >= first], 0.0
        for column in tested:
            explained += factor[-1, column] ** 2
        own = results[:, test]
        own[0], own[1], own[2], own[3] = len(counted) - len(tested), len(tested), explained, explained
        own[4], own[5] = factor[-1, -1] ** 2, -1 if factor[-1, first] < 0 else 1
        if robust[test] and len(tested):
            own[3] = _robustly_explained(kept, real, first, factor, tested)
    return results
