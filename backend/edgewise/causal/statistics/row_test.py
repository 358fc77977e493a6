"""The test for a pair with an ordinal or categorical end, which has to read rows.

With t the sum over rows of rx ⊗ ry, and V the sum of Cov(x) ⊗ Cov(y), t'V⁻¹t is chi-squared. A category's
Cov comes from its fitted probabilities, because its residuals estimate it far too roughly. Within strata this is
the generalised Cochran-Mantel-Haenszel test.
"""

from functools import lru_cache, partial

import numpy as np

from edgewise.causal.dependence.design_effect import EffectiveSize, effective_size_of_rows
from edgewise.causal.statistics.arrays import Floats, Ints
from edgewise.causal.statistics.pair_ends import End, residual_products, triangle
from edgewise.causal.statistics.patterns import Patterns
from edgewise.causal.statistics.residuals import Design, ResidualFits
from edgewise.causal.statistics.significance import (
    beyond_chance,
    line_or_bends,
    log_p_of_chi_squared,
    log_p_of_f,
    stronger,
)

_LEAST_INFORMATION = 0.5
"""In expected rows. A contrast with less, as between levels that cannot occur together, is not tested."""
_MANY_CONTRASTS = 64
_CHUNK = 4096


class RowTest:
    def __init__(self, fits: ResidualFits) -> None:
        self._fits = fits
        self._new_end = partial(End, fits)
        self._end = lru_cache(maxsize=fits.cache_entries)(self._new_end)
        # With nothing held fixed, an end serves all its pairs, and has no number for each row.
        self._marginal_end = lru_cache(maxsize=4 * len(fits.variables))(self._new_end)

    def __call__(self, x: int, y: int, given: tuple[int, ...]) -> Floats:
        """EFFECT, LOG_P, ROWS and EFFECTIVE_ROWS. An end that may act through bends is tried with them too."""
        fits = self._fits
        design = fits.design(x, y, given)
        line, bent = np.array([self._test(x, y, design)]), None
        for source, target in ((x, y), (y, x)):
            terms = fits.acting(source, target, given)
            if fits.variables[source].type != "continuous":
                terms = tuple(each for each in terms if fits.forms.terms[each].kind == "levels")
            if terms:
                found = np.array([self._test(source, target, design, terms)])
                bent = found if bent is None else stronger(bent, found)
        result: Floats = (line if bent is None else line_or_bends(line, bent))[0]
        return result

    def _end_of(self, position: int, other: int, given: Design, terms: tuple[int, ...] = ()) -> End:
        if self._fits.has_gaps[other]:
            return self._new_end(position, other, given, terms)
        return (self._end if given.variables else self._marginal_end)(position, position, given, terms)

    def _test(
        self, x: int, y: int, given: Design, terms: tuple[int, ...] = ()
    ) -> tuple[float, float, float, float]:
        """`terms` are those through which x acts."""
        fits, patterns = self._fits, self._fits.patterns(given)
        n, rank = len(fits.shared_rows(x, y, given.variables)), patterns.rank
        untestable = np.nan, np.nan, n, n
        if n < 2 * rank + 3:
            return untestable
        if (
            not (first := self._end_of(x, y, given, terms)).varies
            or not (second := self._end_of(y, x, given)).varies
        ):
            return untestable

        products = residual_products(first, second)
        many = fits.forms.flexible and products.size > _MANY_CONTRASTS and len(first.counts) > 1
        statistic, df = (_rao_scott if many else _wald)(
            first, second, first.units.T @ products @ second.units
        )
        if not df:
            return untestable
        if not patterns.are_strata:
            statistic *= (n - rank) / n
        weights_share = self._weights_share(first, second)
        canonical = first.axes.T @ products @ second.axes / n
        explained = float(np.vdot(canonical, canonical)) / min(canonical.shape)
        with_number = fits.forms.flexible and "continuous" in (fits.variables[x].type, fits.variables[y].type)
        if fits.dependence.kind == "independent" and not with_number:
            statistic *= (share := weights_share)
            log_p = log_p_of_chi_squared(statistic, df)
        else:
            found = self._effective_size(x, y, first, second, patterns).times(np.array([weights_share]))
            share = float(found.rows[0]) / (n - rank)
            statistic *= share
            # Pillai's F. The statistic cannot exceed the rows, so with few of them it is far from chi-squared.
            residual_df = found.df * min(canonical.shape)
            ratio = statistic / max(1 - explained, 1e-12) / residual_df
            log_p = float(log_p_of_f(1 / (1 + ratio), np.array([float(df)]), residual_df)[0])

        size = float(beyond_chance(np.asarray(explained), np.asarray(statistic), np.asarray(float(df))))
        sign = np.sign(products[0, 0]) if products.size == 1 else 1
        return sign * min(size, 1.0), log_p, n, n * min(share + (df + 1) / n, 1)

    def _weights_share(self, first: End, second: End) -> float:
        """One over the mean design effect of sampling weights: Rao and Scott's first-order correction.

        A row that comes m times adds m² to the true variance and m to V, each times the size of its products.
        """
        if self._fits.origins is None:
            return 1.0
        origins = self._fits.origins[first.rows]
        sizes = first.distances * second.distances + 1e-12
        return float(sizes.sum() / (np.bincount(origins)[origins] @ sizes))

    def _effective_size(self, x: int, y: int, first: End, second: End, patterns: Patterns) -> EffectiveSize:
        fits, rows = self._fits, first.rows
        if fits.dependence.kind == "independent":
            df = len(rows) - patterns.rank - max(first.units.shape[1], second.units.shape[1])
            return EffectiveSize(*np.full((2, 1), max(df, 1.0)))
        # A repeated row would pass for dependence, and `_weights_share` has allowed for it already.
        once = slice(None) if fits.origins is None else np.unique(fits.origins[rows], return_index=True)[1]
        held = patterns.design[1:, patterns.of_row[rows[once]]]
        of_groups = fits.marks_groups(x) or fits.marks_groups(y)
        among = fits.dependence.without_periods if fits.is_clock(x) or fits.is_clock(y) else fits.dependence
        found = effective_size_of_rows(
            among.take(rows[once]), held, first.left[:, once], second.left[:, once], of_groups
        )
        return found.times(np.array([len(rows) / held.shape[1]]))


def _wald(first: End, second: End, products: Floats) -> tuple[float, float]:
    """t'V⁻¹t over the contrasts that have enough information, and their number."""
    if len(first.counts) == 1:
        # With one pattern, as in a plain cross-table, V is one Kronecker product, and so are its eigenvectors.
        (a, of_first), (b, of_second) = first.spectrum, second.spectrum
        return _by_contrast(
            first.weights(second)[0] * np.outer(a, b).ravel(), (of_first.T @ products @ of_second).ravel()
        )
    variance = np.take(_packed_variance(first, second), _places_in_packed(*products.shape))
    information, contrasts = np.linalg.eigh(variance)
    return _by_contrast(information, products.ravel() @ contrasts)


def _rao_scott(first: End, second: End, products: Floats) -> tuple[float, float]:
    """Pearson's sum of squares, scaled to the chi-squared that has its mean and variance, and the df of that.

    This second-order correction (Rao and Scott 1981) needs no inverse of V, which in a large table is both dear
    and, with few rows in a cell, unreliable.
    """
    variance = _packed_variance(first, second, np.float32).astype(float)
    x, y = map(triangle, products.shape)
    cells = variance[np.ix_(x.places.diagonal(), y.places.diagonal())]
    if (total := cells.sum()) < _LEAST_INFORMATION:
        return 0, 0
    # No cell counts as expecting less than one row.
    of_x, of_y = (1 / np.maximum(cells.sum(axis=axis) / np.sqrt(total), 1) for axis in (1, 0))
    twice_x, twice_y = (
        weights[each.row] * weights[each.column] * (2 - (each.row == each.column))
        for weights, each in ((of_x, x), (of_y, y))
    )
    mean, half_variance = of_x @ cells @ of_y, twice_x @ variance**2 @ twice_y
    return float(of_x @ products**2 @ of_y * mean / half_variance), float(mean**2 / half_variance)


def _packed_variance(first: End, second: End, precision: type = float) -> Floats:
    """V as [upper triangle of Cov(x), upper triangle of Cov(y)]. Rows of one pattern share a fitted Cov."""
    weights: Floats = first.weights(second).astype(precision)
    parts = [slice(start, start + _CHUNK) for start in range(0, len(first.counts), _CHUNK)]
    return np.asarray(
        sum(
            (first.covariance(part, precision) * weights[part]) @ second.covariance(part, precision).T
            for part in parts
        )
    )


def _by_contrast(information: Floats, along: Floats) -> tuple[float, int]:
    tested = information > _LEAST_INFORMATION
    return float(along[tested] ** 2 @ (1 / information[tested])), int(np.count_nonzero(tested))


@lru_cache(maxsize=16)
def _places_in_packed(first: int, second: int) -> Ints:
    """From [upper triangle of Cov(x), upper triangle of Cov(y)] to the layout of their Kronecker product."""
    a, b = triangle(first).places, triangle(second).places
    places = a[:, None, :, None] * len(triangle(second).row) + b[None, :, None, :]
    return np.asarray(places.reshape(first * second, -1))
