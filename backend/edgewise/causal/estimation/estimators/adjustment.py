"""The default estimator: doubly robust and cross-fitted, unless the plain regression is seen to be enough.

The regression is enough where the rows are too few to learn more, or where score tests find nothing missing in
it or in the like model of the exposure. Its bias is then a product of two small terms, and it is more precise.
Wandering series get the regression too, with the bends that `lags` found.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from edgewise.causal.estimation.contrasts import Contrast, contrasts
from edgewise.causal.estimation.estimators.average_slope import AverageSlope
from edgewise.causal.estimation.estimators.doubly_robust import DoublyRobust
from edgewise.causal.estimation.estimators.regression import Logistic, Regression
from edgewise.causal.estimation.influence import Change, Fit, wald_test
from edgewise.causal.estimation.learners.exposure_model import (
    MOST_FLEXIBLE_LEVELS,
    ExposureModel,
    FlexibleExposureModel,
)
from edgewise.causal.estimation.learners.folds import folds_of
from edgewise.causal.estimation.learners.stack import Learning, Stack
from edgewise.causal.estimation.least_squares import Design, LeastSquares
from edgewise.causal.estimation.overlap import COLLAPSE
from edgewise.causal.estimation.problem import FEW_ROWS, Target
from edgewise.causal.statistics.arrays import Floats

_FEWEST_ROWS = 100
_TEST_LEVEL = 0.02
_MOST_LEVELS = 30
_ROWS_A_COLUMN = 4
_LEAST_FREE_SHARE = 1e-3
_SLOPES: tuple[Target, ...] = ("all", "overlap")


class Adjustment:
    """With no `target`, it is everybody; failing that the treated, if all have controls; failing that the overlap."""

    def __init__(self, regression: Regression, target: Target | None, *, plain: bool = False) -> None:
        self.problem = problem = regression.problem
        self._regression, self._plain_asked = regression, plain
        self.continuous = problem.exposure.variable.type == "continuous"
        self._plain = plain or not self._learnable
        self._fitted_slopes: dict[Target, AverageSlope] = {}
        self.exposure_model = self._lines = ExposureModel(problem)
        self.flexible = not self._plain and not self._straight()
        if self.flexible and problem.covariates:
            self.exposure_model = FlexibleExposureModel(self._lines)
        # Time tells before from after without fail, so only the regression's lines can bridge the two.
        if (problem.trended or problem.two_way) and any(map(self._no_overlap, contrasts(problem.exposure))):
            self._plain, self.flexible, self.exposure_model = True, False, self._lines
        self.target: Target = target or self._default_target()
        moved = self.target != "all" and not self.continuous
        self.doubly_robust = self.flexible or (moved and not plain and bool(problem.covariates))

    def _default_target(self) -> Target:
        if self._plain or self.supports("all"):
            return "all"
        two_levels = not self.continuous and len(self.problem.exposure.level_counts[0]) == 2
        return "treated" if two_levels and self.supports("treated") else "overlap"

    def supports(self, target: Target) -> bool:
        """Whether the target's weights keep enough of the effective sample size."""
        if not self.continuous:
            return self.exposure_model.propensities.supports(target)
        if target == "overlap" or not self.flexible:
            return True
        slope = next(contrasts(self.problem.exposure))
        of_all, of_overlap = (self._slopes(each).squared_weights(slope) for each in _SLOPES)
        return COLLAPSE * of_all <= of_overlap

    def _slopes(self, target: Target) -> AverageSlope:
        if target not in self._fitted_slopes:
            fit = AverageSlope(
                self.problem, self._outcome, self.exposure_model.expected, self._controls, target
            )
            self._fitted_slopes[target] = fit
        return self._fitted_slopes[target]

    def change(self, contrast: Contrast) -> Change | None:
        return None if self.why_not(contrast) else self._fit.change(contrast)

    def why_not(self, contrast: Contrast) -> str | None:
        """Why the rows cannot show this contrast's effect, if they cannot."""
        exposure = self.problem.exposure
        for level, side in zip(self._levels(contrast), contrast.sides, strict=True):
            if np.count_nonzero(side) < (1 if self._plain_asked else 2):
                count = "Only one row" if side.any() else "No row"
                return f"{count} has {exposure.name} at {level}, too few to tell an effect from chance"
        determined = f"What is adjusted for determines {exposure.name}"
        if alone := [each.name for each in self.problem.covariates if each.determines(exposure)]:
            determined += f" ({alone[0]} alone does)"
        if self._regression.gradient(contrast) is None:
            return f"{determined}: the columns are collinear, so no rows can be compared"
        if not self._no_overlap(contrast):
            return None
        if self.continuous:
            return f"{determined}, so no rows can be compared"
        level, reference = self._levels(contrast)
        return f"{determined}: no rows at {level} are comparable with rows at {reference} (no overlap)"

    def _levels(self, contrast: Contrast) -> list[str]:
        return [
            self.problem.exposure.variable.levels[int(each[0])]
            for each in contrast.settings
            if contrast.sides
        ]

    def _no_overlap(self, contrast: Contrast) -> bool:
        if self.continuous and self.flexible:
            free = np.var((self.problem.exposure.values - self.exposure_model.expected) / contrast.unit)
            return bool(free < _LEAST_FREE_SHARE * contrast.measure.var())
        if self._plain or not contrast.sides:
            return False
        level = int(contrast.settings[0][0])
        return any(each.propensities.separates(level) for each in (self._lines, self.exposure_model))

    def with_bends(self) -> Regression:
        """The regression with a spline for each covariate that the flexible models bend, if the rows can bear that."""
        problem = self.problem
        bent = set[str]().union(*(stack.bent for stack in self._stacks)) if self.flexible else ()
        covariates = tuple(each.bent() if each.name in bent else each for each in problem.covariates)
        if not bent or _ROWS_A_COLUMN * sum(each.encoding.width for each in covariates) > problem.n_rows:
            return self._regression
        return Regression(replace(problem, covariates=covariates))

    def curve(self) -> Fit:
        """The estimator of the mean outcome at a dose of a continuous exposure."""
        return AverageSlope(
            self.problem, self._outcome, self.exposure_model.expected, self._controls, "all", curve=True
        )

    @cached_property
    def _fit(self) -> Fit:
        if not self.doubly_robust:
            return self._regression if self.target == "all" else Regression(self.problem, self.target)
        if self.continuous:
            return self._slopes(self.target)
        return DoublyRobust(self._outcome, self.exposure_model.propensities, self._controls, self.target)

    @cached_property
    def _learnable(self) -> bool:
        problem = self.problem
        if problem.lagged or problem.n_rows < max(
            _FEWEST_ROWS, _ROWS_A_COLUMN * len(self._regression.design.matrix)
        ):
            return False
        if self.continuous:
            return True
        counts = problem.exposure.level_counts[1]
        return bool(problem.covariates) and len(counts) <= _MOST_LEVELS and np.sort(counts)[-2] >= FEW_ROWS

    def _straight(self) -> bool:
        if not self._outcome_learning.is_straight(_TEST_LEVEL):
            return False
        if not self.problem.covariates:
            return True
        if self.continuous:
            return self._lines.learning(None).is_straight(_TEST_LEVEL) and not self._effect_varies(
                self._lines.expected
            )
        present, counts = self.problem.exposure.level_counts
        commonest = [
            level for level in present[np.argsort(-counts)] if level != self.problem.exposure.reference
        ]
        return not any(
            not self._lines.learning(level).is_straight(_TEST_LEVEL)
            or self._effect_varies(self._lines.propensities.chances[level])
            for level in commonest[: MOST_FLEXIBLE_LEVELS - 1]
        )

    def _effect_varies(self, expected: Floats) -> bool:
        """Whether it varies with the expected exposure, the one way in which that misleads the regression."""
        problem, regression = self.problem, self._regression
        product = (
            problem.exposure.encoded * ((expected - expected.mean()) / max(expected.std(), 1e-300))[:, None]
        )
        design = Design([product, regression.design.matrix[1:].T], problem.weights)
        fit = Logistic(design, problem.response) if problem.binary else LeastSquares(design, problem.response)
        gradients = (design.gradient(each) for each in np.eye(product.shape[1]))
        slopes = [fit.estimate(gradient) for gradient in gradients if gradient is not None]
        return bool(slopes) and wald_test(slopes, problem.dependence).p_value < 0.05

    @cached_property
    def _outcome_learning(self) -> Learning:
        problem = self.problem
        return Learning(
            problem.predictors,
            problem.response,
            problem.weights,
            problem.dependence,
            binary=problem.binary,
            exposed=True,
        )

    @cached_property
    def _outcome(self) -> Stack:
        return Stack(self._outcome_learning, folds_of(self.problem), flexible=self.flexible)

    @property
    def _stacks(self) -> tuple[Stack, ...]:
        return (self._outcome, *self.exposure_model.stacks.values())

    @property
    def _controls(self) -> list[Floats]:
        """The covariates, and the terms that the model of either end chose (Belloni et al.'s double selection)."""
        terms = (stack.covariate_terms() for stack in self._stacks)
        return [*(each.encoded for each in self.problem.covariates), *terms]
