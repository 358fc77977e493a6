"""From a test statistic to its log p-value, and to an effect that chance does not inflate."""

import numpy as np
from scipy.special import betainc, betaln

from edgewise.causal.precompiled import array_of, compiled_for
from edgewise.causal.statistics.arrays import Floats

EFFECT, LOG_P, ROWS, EFFECTIVE_ROWS = range(4)
"""The columns of a test's result."""

LEVEL_FOR_BENDS = 0.1
_NOTABLY_LARGER = 1.1
_SMALLEST_P = 1e-280
_FRACTION_TERMS = 8


def log_p_of_f(left: Floats, df: Floats, residual_df: Floats) -> Floats:
    """ln p of an F test whose `df` columns leave the share `left` of the variance. It never underflows."""
    a, b = residual_df / 2, df / 2
    p = betainc(a, b, left)
    log_p: Floats = np.log(np.maximum(p, _SMALLEST_P))
    if (far := p < _SMALLEST_P).any():
        log_p[far] = _far_tail(a[far], b[far], left[far]) - betaln(a[far], b[far])
    return log_p


def log_p_of_chi_squared(statistic: float, df: float) -> float:
    """The F test's limit for many residual degrees of freedom."""
    many = np.array([1e9])
    return float(log_p_of_f(many / (many + statistic), np.array([float(df)]), many)[0])


def line_or_bends(line: Floats, bent: Floats) -> Floats:
    """One result for each pair, from the test of its straight line and the best test with bends or products.

    This is Bonferroni's rule with weights. Most relations rise or fall, so the line gets most of the level.
    The effect stays the line's partial correlation unless the bends make it notably larger.
    """
    line, bent = line.copy(), bent.copy()
    line[:, LOG_P] -= np.log(1 - LEVEL_FOR_BENDS)
    bent[:, LOG_P] -= np.log(LEVEL_FOR_BENDS / 2)  # either end may bend
    results = np.where(bent[:, [LOG_P]] < line[:, [LOG_P]], bent, line)
    alike = np.abs(bent[:, EFFECT]) < _NOTABLY_LARGER * np.abs(line[:, EFFECT])
    results[alike, EFFECT] = line[alike, EFFECT]
    results[:, LOG_P] = np.minimum(results[:, LOG_P], 0)
    return results


def stronger(first: Floats, second: Floats) -> Floats:
    """Of two results for each pair, the one with the lower p. The second may be NaN, and so may the first."""
    return np.where((second[:, [LOG_P]] < first[:, [LOG_P]]) | np.isnan(first[:, [LOG_P]]), second, first)


@compiled_for(*[array_of(np.float64, 1)] * 3)
def _far_tail(a: Floats, b: Floats, x: Floats) -> Floats:
    """ln of the incomplete beta function, by its continued fraction, which converges at once this far out."""
    logs = np.empty(len(x))
    for test in range(len(x)):
        p, q, at, fraction = a[test], b[test], x[test], 1.0
        for m in range(_FRACTION_TERMS, 0, -1):
            even = m * (q - m) * at / ((p + 2 * m - 1) * (p + 2 * m))
            odd = (p + m - 1) * (p + q + m - 1) * at / ((p + 2 * m - 2) * (p + 2 * m - 1))
            fraction = 1 - odd / (1 + even / fraction)
        logs[test] = p * np.log(at) + q * np.log1p(-at) - np.log(p * fraction)
    return logs


def beyond_chance(squared: Floats, statistic: Floats, df: Floats) -> Floats:
    """A correlation, less the part of its square that each degree of freedom after the first gives for free."""
    effect: Floats = np.sqrt(squared * np.maximum(0, 1 - (df - 1) / np.maximum(statistic, 1e-300)))
    return effect
