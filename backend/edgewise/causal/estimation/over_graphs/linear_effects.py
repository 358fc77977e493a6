"""An effect under many adjustment sets at once, from one covariance matrix.

A flexible estimate for every drawn graph would be too dear. These show how far each set moves it.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from scipy.special import chdtrc

from edgewise.causal.estimation.contrasts import contrasts
from edgewise.causal.estimation.least_squares import Design, LeastSquares
from edgewise.causal.estimation.problem import Column, Problem, inestimable
from edgewise.causal.estimation.results import Result
from edgewise.causal.estimation.trend import steps_of
from edgewise.causal.sample import Sample
from edgewise.causal.statistics.arrays import Floats, Ints, thinned
from edgewise.causal.statistics.encoding import encode, whitening

_MOST_ROWS = 20_000
_KNOTS = 5
_BEND_LEVEL = 1e-4


class LinearEffects:
    """For a problem with no covariates. A gap in a covariate counts as its mean, so that all sets share their rows.

    They allow for time as the full `result` did, with first differences standing for its lags.
    """

    def __init__(self, sample: Sample, problem: Problem, covariates: Collection[str], result: Result) -> None:
        if problem.exposure.encoding.constant:
            raise inestimable(f"{problem.exposure.name} does not vary in the rows that can be used")
        some, encoding = thinned(problem.n_rows, _MOST_ROWS), problem.exposure.encoding

        def ends_at(rows: Ints) -> Floats:
            return np.column_stack([encoding.columns(problem.exposure.values[rows]), problem.response[rows]])

        if result.lagged:
            previous = problem.dependence.previous_row
            some = some[previous[some] >= 0]
            steps = problem.rows[np.append(previous[some], some)]
            blocks = [ends_at(some) - ends_at(previous[some])]
            blocks += [_changes(Column.of(sample, name, steps)) for name in covariates]
        else:
            blocks = [ends := ends_at(some)]
            blocks += [_columns(Column.of(sample, name, problem.rows[some]), ends) for name in covariates]
        columns, weights = np.hstack(blocks), problem.weights[some]
        if result.trended:
            time = Design([steps_of(sample, problem)[some, None] / problem.n_rows], weights / weights.mean())
            columns = np.column_stack([LeastSquares(time, each).residuals for each in columns.T])
        self._covariance = np.cov(columns, rowvar=False, aweights=weights, ddof=0)
        places = np.split(np.arange(len(self._covariance)), np.cumsum([each.shape[1] for each in blocks]))
        self._ends, self._places = places[0], dict(zip(covariates, places[1:], strict=False))
        self._n_rows, changes = problem.n_rows, list(contrasts(problem.exposure))
        self.contrasts = [each.label for each in changes]
        moves = [
            each.weights @ [encoding.columns(at).mean(axis=0) for at in each.settings] for each in changes
        ]
        self._changes = np.array(moves) * [[problem.unit / each.unit] for each in changes]

    def given(self, adjusted: Collection[str]) -> tuple[Floats, Floats]:
        """Each contrast's estimate and its classical standard error. They are NaN if the set determines it."""
        held = [place for name in adjusted for place in self._places[name]]
        links = self._covariance[np.ix_(self._ends, held)] @ whitening(self._covariance[np.ix_(held, held)])
        left = self._covariance[np.ix_(self._ends, self._ends)] - links @ links.T
        axes = whitening(left[:-1, :-1])
        slopes, directions = left[-1, :-1] @ axes, self._changes @ axes
        noise = max(left[-1, -1] - slopes @ slopes, 0) / max(self._n_rows - len(held) - len(left), 1)
        shown = np.isclose(
            directions @ axes.T @ left[:-1, :-1], self._changes, 1e-4, 1e-6 * np.abs(self._changes).max()
        )
        undefined = np.where(shown.all(axis=1), 1, np.nan)
        return directions @ slopes * undefined, np.sqrt(noise) * np.linalg.norm(
            directions, axis=1
        ) * undefined


def _changes(covariate: Column) -> Floats:
    """From the first half of its rows to the second. Across a gap there is none."""
    earlier, later = np.split(encode(covariate.variable, covariate.values).columns(covariate.values), 2)
    return np.nan_to_num(later - earlier)


def _columns(covariate: Column, ends: Floats) -> Floats:
    """With its bends, if they go with the exposure or the outcome."""
    seen = ~np.isnan(covariate.values)
    present = covariate.take(seen)
    own = present.encoded
    if covariate.variable.type == "continuous" and not present.encoding.constant:
        spline = encode(replace(covariate.variable, curved=True), present.values, _KNOTS).columns(
            present.values
        )
        scores = (
            spline[:, 1:].T
            @ (ends[seen] - ends[seen].mean(axis=0))
            / np.maximum(ends[seen].std(axis=0), 1e-300)
        )
        bent = (
            spline.shape[1] > 1
            and chdtrc(len(scores), (scores**2).sum(axis=0).max() / len(own)) < _BEND_LEVEL
        )
        own = spline if bent else own
    columns = np.zeros((len(seen), own.shape[1]))
    columns[seen] = own
    return columns
