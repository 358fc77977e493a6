"""The doubly robust slope of a continuous exposure (Chernozhukov, Newey & Singh, 2022).

m(x, z) is the cross-fitted outcome and e(z) the cross-fitted exposure. Everybody's effect is the mean slope of m in x,
plus a correction. For that, the residuals y - m are regressed on some controls and on each term t(x, z) of m that
holds the exposure, with t(x, z) - E[t | z] as its instrument. The overlap's effect is that of partialling out
(Robinson, 1988): the slope of y - E[y | z] on x - e(z).
"""

from dataclasses import replace

import numpy as np

from edgewise.causal.estimation.contrasts import Contrast
from edgewise.causal.estimation.influence import Change, Estimate
from edgewise.causal.estimation.learners.stack import Stack
from edgewise.causal.estimation.least_squares import TwoStage, typical_noises
from edgewise.causal.estimation.problem import Problem, Target
from edgewise.causal.statistics.arrays import Floats
from edgewise.causal.statistics.encoding import encode

_CURVE_KNOTS = 5


class AverageSlope:
    """`expected` is e(z). With `curve`, the correction has a spline of the exposure, for a dose-response curve."""

    def __init__(
        self,
        problem: Problem,
        outcome: Stack,
        expected: Floats,
        controls: list[Floats],
        target: Target,
        *,
        curve: bool = False,
    ) -> None:
        self._problem, self._outcome = problem, outcome
        exposure = problem.exposure
        self._partialling = target == "overlap"
        self._terms = [] if self._partialling else outcome.exposure_terms
        curved = (curve or exposure.variable.curved) and not self._partialling
        self._encoding = encode(replace(exposure.variable, curved=curved), exposure.values, _CURVE_KNOTS)
        # The exposures that a row might have had, given its covariates.
        noise = typical_noises(exposure.values - expected)
        others = [expected + each for each in noise - noise.mean()]
        columns = self._columns(exposure.values)
        instruments = columns - sum(map(self._columns, others)) / len(others)
        residuals = problem.response - outcome.fitted
        if self._partialling:
            # Only y - E[y | z] is needed, but a first slope taken out of it keeps the errors of e(z) second-order.
            unexpected = problem.response - sum(map(outcome.at, others)) / len(others)
            surprise = instruments[:, 0]
            self._first_slope = float(surprise @ unexpected / (surprise @ surprise))
            residuals = unexpected - self._first_slope * surprise
        self._correction = TwoStage(columns, instruments, controls, residuals, problem.weights)

    def _columns(self, exposure: Floats) -> Floats:
        learning = self._outcome.learning
        values = learning.values(np.arange(self._problem.n_rows), exposure)
        return np.hstack([self._encoding.columns(values[0]), learning.basis.columns(self._terms, values)])

    def _moved(self, contrast: Contrast) -> tuple[Floats, Floats | None]:
        """How the contrast changes each row's columns, and the gradient of their mean in the correction."""
        problem = self._problem
        moved = np.tensordot(contrast.weights, [self._columns(each) for each in contrast.settings], 1)
        if total := contrast.weights.sum():
            moved -= total * self._columns(problem.exposure.values)
        return moved, self._correction.design.gradient(problem.weights @ moved / problem.n_rows)

    def squared_weights(self, contrast: Contrast) -> float:
        """The mean square of the rows' weights in the correction. The effective sample size is inverse to it."""
        gradient = self._moved(contrast)[1]
        return np.inf if gradient is None else float(gradient @ gradient)

    def change(self, contrast: Contrast) -> Change | None:
        weights, correction = self._problem.weights, self._correction
        (moved, gradient), total = self._moved(contrast), float(contrast.weights.sum())
        if gradient is None:
            return None
        gradient[0] = total
        if self._partialling:
            predicted = self._first_slope * moved[:, 0]
        else:
            predicted = contrast.weights @ np.array([self._outcome.at(each) for each in contrast.settings])
        corrected = correction.estimate(gradient)
        by_row = moved @ correction.slopes(0)
        if total:
            by_row += total * (self._problem.response - self._outcome.fitted - correction.residuals)
        spread = Estimate(0.0, Estimate.mean(by_row, weights).influence)
        return Change(Estimate.mean(predicted, weights) + corrected + spread)
