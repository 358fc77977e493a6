"""What the covariates say of the exposure: its expected value, or the propensities of its levels."""

from functools import cached_property

import numpy as np

from edgewise.causal.estimation.learners.folds import folds_of
from edgewise.causal.estimation.learners.stack import Learning, Stack
from edgewise.causal.estimation.least_squares import Design, LeastSquares
from edgewise.causal.estimation.overlap import Propensities
from edgewise.causal.estimation.problem import FEW_ROWS, Problem
from edgewise.causal.statistics.arrays import Floats, largest
from edgewise.causal.statistics.logit import class_probabilities

MOST_FLEXIBLE_LEVELS = 4
"""With more levels, the propensities are logistic in the covariates. The outcome's model is flexible still."""


class ExposureModel:
    """Linear or logistic in the covariates."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.stacks: dict[int | None, Stack] = {}

    def learning(self, level: int | None) -> Learning:
        """Of a continuous exposure, or of one level among the rows of it and the reference."""
        problem, values = self.problem, self.problem.exposure.values
        if level is None:
            return Learning(problem.covariates, values, problem.weights, problem.dependence, binary=False)
        target = (values == level).astype(float)
        return Learning(problem.covariates, target, self._weights(level), problem.dependence, binary=True)

    @cached_property
    def expected(self) -> Floats:
        """For a continuous exposure."""
        values = self.problem.exposure.values
        size = largest(values)
        return values - LeastSquares(self._covariates, values / size).residuals * size

    @cached_property
    def propensities(self) -> Propensities:
        return Propensities.from_odds(self.problem, self.against_reference)

    @cached_property
    def against_reference(self) -> dict[int, Floats]:
        """Each row's probability of each level rather than the reference."""
        exposure = self.problem.exposure
        levels = zip(*exposure.level_counts, strict=True)
        return {level: self._logistic(level, count) for level, count in levels if level != exposure.reference}

    def _logistic(self, level: int, count: int) -> Floats:
        """A rare level of many gets its frequency."""
        exposure = self.problem.exposure
        rare = count < FEW_ROWS and len(exposure.level_counts[0]) > 2
        counts = self._weights(level) * np.array([exposure.values != level, exposure.values == level])
        return np.asarray(class_probabilities(self._covariates.matrix[: 1 if rare else None], counts)[1])

    def _weights(self, level: int) -> Floats:
        exposure = self.problem.exposure
        return self.problem.weights * np.isin(exposure.values, (level, exposure.reference))

    @cached_property
    def _covariates(self) -> Design:
        return Design([each.encoded for each in self.problem.covariates], self.problem.weights)


class FlexibleExposureModel(ExposureModel):
    """With cross-fitted `stacks`: a continuous exposure's own, or one for each level that is common enough."""

    def __init__(self, straight: ExposureModel) -> None:
        super().__init__(problem := straight.problem)
        self._straight = straight
        levels: list[int | None] = [None]
        if problem.exposure.variable.type != "continuous":
            present, counts = problem.exposure.level_counts
            common = present[(counts >= FEW_ROWS) & (present != problem.exposure.reference)]
            levels = common.tolist() if len(present) <= MOST_FLEXIBLE_LEVELS else []
        self.stacks = {level: Stack(self.learning(level), folds_of(problem)) for level in levels}

    @cached_property
    def expected(self) -> Floats:
        return self.stacks[None].fitted

    @cached_property
    def against_reference(self) -> dict[int, Floats]:
        flexible = {level: stack.fitted for level, stack in self.stacks.items() if level is not None}
        return self._straight.against_reference | flexible
