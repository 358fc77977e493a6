"""The test between two numbers, from moments: a partial correlation's t test, or a curve's F test.

Under flexible relations the terms of both ends are held fixed too, and uneven variables get a robust variance.
"""

from functools import partial

import numpy as np

from edgewise.causal.dependence.design_effect import effective_size
from edgewise.causal.statistics.arrays import Flags, Floats, Ints, padded_indices
from edgewise.causal.statistics.cautions import FEWEST_SHARED_ROWS
from edgewise.causal.statistics.partial_regression import JITTER, REDUNDANT, aligned_zeros, regressions
from edgewise.causal.statistics.significance import (
    LEVEL_FOR_BENDS,
    LOG_P,
    beyond_chance,
    line_or_bends,
    log_p_of_f,
    stronger,
)
from edgewise.causal.statistics.sufficient_statistics import SufficientStatistics
from edgewise.checkpoints import checkpoint

_BATCH_CELLS, _COMPILED_CELLS = 2_000_000, 20_000_000
_SMALL = 24
"""Up to this many columns, padding a test costs less than another batch."""


class MomentTest:
    def __init__(self, statistics: SufficientStatistics) -> None:
        self._statistics = statistics
        self._kept = aligned_zeros(*statistics.kept.shape)
        self._kept[:] = statistics.kept
        self._padding = len(statistics.covariance) - 1
        self._first = np.cumsum(statistics.widths) - statistics.widths
        self._curved = np.array([each.curved and each.type == "continuous" for each in statistics.variables])
        self._apart = statistics.together < FEWEST_SHARED_ROWS
        self._n_strata = len(statistics.strata.sizes) if statistics.strata else 1
        self._pads = bool(statistics.strata or statistics.unknown.size)
        """Whether the effective sample sizes are worked out, on matrices padded to the size of the batch's largest."""
        self._forms = statistics.forms
        self._term_widths = np.array([len(term.columns) for term in self._forms.terms], np.int64)
        self._uneven = np.isin(np.arange(len(self._first)), self._forms.uneven)

    def __call__(self, x: Ints, y: Ints, given: Flags) -> Floats:
        """[test, EFFECT or LOG_P or ROWS or EFFECTIVE_ROWS], with `given` as [test, variable]."""
        results = self._of_lines(x, y, given)
        if not self._forms.terms:
            return results
        # Either end may act on the other through terms.
        source, target, held = np.append(x, y), np.append(y, x), np.vstack([given, given])
        terms = self._forms.acting(source, target, held)
        bent, widths = np.full((len(source), 4), np.nan), terms @ self._term_widths
        # Bends that are far from beating the line as they stand will lose to it, whatever their variance.
        hopeless = np.tile(np.nan_to_num(results[:, LOG_P]), 2) + np.log(LEVEL_FOR_BENDS)
        if len(some := np.flatnonzero(widths)):
            columns = padded_indices(np.repeat(terms[some], self._term_widths, 1), -1)
            columns = np.where(columns < 0, self._padding, columns + len(self._statistics.owners))
            acting = np.hstack([self._acting(source[some]), columns])
            bent[some] = self.regress(acting, target[some], held[some], hopeless[some])
        tried = widths.reshape(2, -1).any(axis=0)
        results[tried] = line_or_bends(results[tried], stronger(bent[: len(x)], bent[len(x) :])[tried])
        return results

    def _of_lines(self, x: Ints, y: Ints, given: Flags) -> Floats:
        """A variable that is marked as curved acts through its spline. If both are, p is doubled."""
        if not self._curved.any():
            return self.regress(self._first[x, None], y, given)
        swap = self._curved[y] & ~self._curved[x]
        x, y = np.where(swap, y, x), np.where(swap, x, y)
        results = self.regress(self._acting(x), y, given)
        both = np.flatnonzero(self._curved[x] & self._curved[y])
        if len(both):
            forth, back = results[both], self.regress(self._acting(y[both]), x[both], given[both])
            results[both] = np.where(back[:, [LOG_P]] < forth[:, [LOG_P]], back, forth)
            results[both, LOG_P] = np.minimum(0, results[both, LOG_P] + np.log(2))
        return results

    def _acting(self, x: Ints) -> Ints:
        widths = np.where(self._curved[x], self._statistics.widths[x], 1)[:, None]
        steps = np.arange(widths.max())
        return np.where(steps < widths, self._first[x, None] + steps, self._padding)

    def regress(self, acting: Ints, y: Ints, given: Flags, hopeless: Floats | None = None) -> Floats:
        """Test the padded columns `acting` against each y, in batches of like size.

        A test whose plain ln p is above `hopeless` gets no robust variance.
        """
        statistics, hopeless = self._statistics, np.ones(len(y)) if hopeless is None else hopeless
        sizes = np.einsum("tv,v->t", given, statistics.widths) + (acting != self._padding).sum(axis=1) + 1
        terms = (
            self._forms.held(statistics.owners[acting[:, 0]], y, given) if self._forms.terms else given[:, :0]
        )
        sizes += np.einsum("tv,v->t", terms, self._term_widths)
        order = np.argsort(-sizes, kind="stable")
        results = np.empty((len(y), 4))
        while len(order):
            checkpoint()
            cells = _BATCH_CELLS // self._n_strata if self._pads else _COMPILED_CELLS
            count = max(1, min(2048, cells // sizes[order[0]] ** 2))
            if self._pads and sizes[order[0]] > _SMALL:
                count = min(count, np.count_nonzero(sizes[order] > 0.7 * sizes[order[0]]))
            batch, order = order[:count], order[count:]
            used = acting[batch][:, (acting[batch] != self._padding).any(axis=0)]
            results[batch] = self._batch(used, y[batch], given[batch], terms[batch], hopeless[batch])
        return results

    def _batch(self, acting: Ints, y: Ints, given: Flags, terms: Flags, hopeless: Floats) -> Floats:
        statistics, n = self._statistics, self._statistics.n_rows
        x = statistics.owners[acting[:, 0]]
        fixed = given.take(statistics.owners, axis=1)
        if terms.any():
            fixed = np.hstack([fixed, np.repeat(terms, self._term_widths, axis=1)])
        held = padded_indices(fixed, self._padding)
        count = held.shape[1]
        columns = np.ascontiguousarray(np.hstack([held, acting, self._first[y, None]]))
        regress = partial(regressions, statistics.covariance, self._kept)
        uneven = self._uneven[x] | self._uneven[y]
        at_once = uneven & (hopeless > 0)
        rank, df, explained, robustly, left, sign = regress(columns, count, at_once)
        total = explained + left

        rows = statistics.together[x, y]
        # Kish's share is only a first guess at what weights cost. The robust variance measures it for each pair.
        kish = statistics.weights_share or 1
        share = np.full(len(y), kish, float)
        if statistics.unknown.size:
            share *= self._known_share(columns, count, x, y)
        scale = residual_df = (n - rank) * share - df - 1
        testable = (df > 0) & (total > REDUNDANT) & (residual_df >= 1)
        if strata := statistics.strata:
            found = effective_size(strata, held, acting, self._first[y, None])
            if statistics.clock_strata and (timed := statistics.clocks[x] | statistics.clocks[y]).any():
                ends = acting[timed], self._first[y[timed], None]
                found.rows[timed], found.df[timed] = effective_size(
                    statistics.clock_strata, held[timed], *ends
                )
            scale, residual_df = found.times(share)
            share = np.minimum(1, (scale + df + 1) / np.maximum(n - rank, 1))
        if statistics.unknown.size:
            testable &= ~self._apart[x, y] & ~((self._apart[x] | self._apart[y]) & given).any(axis=1)
        residual_df = np.where(testable, residual_df, np.nan)
        effect = sign * beyond_chance(
            explained / total, np.where(testable, explained / left * scale, np.nan), df
        )

        def log_p() -> Floats:
            return log_p_of_f(left / (left + robustly * (scale / kish / residual_df)), df, residual_df)

        if (later := uneven & ~at_once).any() and (later := later & (log_p() < hopeless)).any():
            robustly[later] = regress(columns[later], count, later[later])[3]
        return np.column_stack([effect, log_p(), rows, n * share])

    def _known_share(self, columns: Ints, count: int, x: Ints, y: Ints) -> Floats:
        """Each test's effective sample size over n, after the missing values in the two residuals."""
        statistics, ends = self._statistics, [count, -1]
        cells = columns[:, :, None] * len(statistics.covariance) + columns[:, None, :]
        covariance = statistics.covariance.take(cells)
        np.einsum("tii->ti", covariance)[:] += JITTER
        weights = np.zeros((len(x), 2, covariance.shape[1]))
        slopes = np.linalg.solve(covariance[:, :count, :count], covariance[:, :count, ends])
        weights[:, :, :count] = -slopes.swapaxes(1, 2)
        weights[:, [0, 1], ends] = 1
        forms = (weights[..., None] * weights[..., None, :]).reshape(len(x), 2, -1)

        def of_residuals(matrices: Floats) -> Floats:
            return forms @ matrices.reshape(len(x), forms.shape[2], -1)

        known = 1 - of_residuals(statistics.unknown.take(cells)) / of_residuals(covariance)
        together = statistics.together
        # The product supposes that the two ends are missing independently; the overlap corrects for that.
        overlap = together[x, y] * statistics.n_rows / np.maximum(together[x, x] * together[y, y], 1)
        return np.asarray(np.minimum(1, np.clip(known, 0, 1).prod(axis=(1, 2)) * overlap))
