"""The columns that hold an edge's other parents fixed, in the forms that the family model found."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from edgewise.causal.critic import Critic
from edgewise.causal.estimation.least_squares import Design, LeastSquares, typical_noises
from edgewise.causal.estimation.problem import Problem
from edgewise.causal.statistics.arrays import Floats

_ROWS_A_COLUMN = 2


class FamilyTerms:
    """For a problem whose predictors are the parents of its outcome."""

    def __init__(self, critic: Critic, problem: Problem) -> None:
        self._critic, self._problem, self._forms = critic, problem, critic.statistics.forms
        self._child = critic.index[problem.outcome.name]
        self._parents = [critic.index[each.name] for each in problem.predictors if not each.added]

    def controls(self, predictor: int) -> list[Floats]:
        """Blocks of [row, column], beyond the other parents' lines: their scales, and the terms that either end needs.

        With both ends' terms, the slope is that of partialling out, so the edge's own curve does not bias it.
        A problem with lags has its bends already.
        """
        source, model = self._parents[predictor], self._critic.model
        others = [each for each in self._parents if each != source]
        if self._problem.lagged or not (self._forms.flexible and others):
            return []
        found = (*model.terms(self._child, self._parents), *model.terms(source, others))
        terms = sorted({self._forms.terms.index(term) for term in found if source not in term.variables})
        bends = [self._columns(terms=terms)] if terms else []
        lines = [self._columns([each]) for each in self._rescaled(others)]
        if ends := self._rescaled([source, self._child]):
            scaled = Design([self._columns(others), *bends], self._problem.weights)
            lines += [self._expected(end, scaled) for end in ends]
        own = (each.encoding.width for each in self._problem.predictors)
        width = sum(own) + sum(each.shape[1] for each in lines + bends)
        return lines + bends if _ROWS_A_COLUMN * width <= self._problem.n_rows else []

    def _columns(self, lines: Sequence[int] = (), terms: Sequence[int] = ()) -> Floats:
        return self._critic.fits().columns(tuple(lines), tuple(terms), self._values).T

    def _rescaled(self, variables: Sequence[int]) -> list[int]:
        return [each for each in variables if self._forms.scales[each] != "own"]

    def _expected(self, end: int, design: Design) -> Floats:
        """What is straight on an end's scale is curved in its units. This is its mean there, by smearing."""
        rescaling = self._critic.fits().rescaling(end)
        scaled = rescaling.apply(self._values[end])
        residuals = LeastSquares(design, scaled).residuals
        fitted = (scaled - residuals).clip(scaled.min(), scaled.max())
        means = sum(rescaling.undo(fitted + noise) for noise in typical_noises(residuals))
        return np.asarray(means / (np.abs(means).max() or 1))[:, None]

    @cached_property
    def _values(self) -> Floats:
        """[variable, row]. A level beyond those of the rows that the forms were made on counts as their last."""
        sample, known = self._critic.rows(), self._critic.fits().values
        values = np.zeros((len(sample.variables), self._problem.n_rows))
        for at in (self._child, *self._parents):
            last = np.inf if sample.variables[at].type == "continuous" else np.fmax.reduce(known[at])
            values[at] = np.fmin(sample.values[:, at][self._problem.rows], last)
        return values
