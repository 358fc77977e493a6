"""Regression adjustment: the outcome regressed on its predictors, and each one's effect averaged over the rows.

A number or an ordinal outcome gets least squares. A category gets a logistic model of one of its levels,
so its effects are differences in probability. Errors are HC3, or stronger where rows are dependent.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from edgewise.causal.estimation.contrasts import Contrast
from edgewise.causal.estimation.influence import Change, Estimate
from edgewise.causal.estimation.intervals import Support
from edgewise.causal.estimation.least_squares import Design, LeastSquares
from edgewise.causal.estimation.problem import Problem, Target
from edgewise.causal.statistics.arrays import Floats
from edgewise.causal.statistics.logit import class_probabilities


class Logistic:
    """A logistic regression of 0 or 1 on a design, with a ridge that only keeps separated rows finite."""

    def __init__(self, design: Design, response: Floats) -> None:
        matrix, weights = design.matrix, design.weights
        self.design = design
        chances = class_probabilities(matrix, weights * np.array([1 - response, response]))
        logs, information = np.log(np.maximum(chances, 1e-300)), weights * chances[0] * chances[1]
        self.coefficients = matrix @ (weights * (logs[1] - logs[0])) / design.n_rows
        self.chances = chances[1]
        self._inverse_information = np.linalg.pinv((matrix * information) @ matrix.T, hermitian=True)
        leverage = information * np.einsum("pn,pn->n", self._inverse_information @ matrix, matrix)
        self._scores = weights * (response - self.chances) / np.maximum(1 - leverage, 0.01)

    def estimate(self, gradient: Floats) -> Estimate:
        """The linear function of the coefficients that has this gradient."""
        influence = gradient @ self._inverse_information @ self.design.matrix
        influence *= self._scores
        return Estimate(float(gradient @ self.coefficients), influence, len(gradient))


class Regression:
    """The estimator of `problem`'s exposure, which can give the effect of any other predictor too.

    `controls` are further blocks of [row, column] to hold fixed.
    """

    def __init__(self, problem: Problem, target: Target = "all", controls: Sequence[Floats] = ()) -> None:
        self.problem, self._target = problem, target
        blocks = [*(each.encoded for each in problem.predictors), *controls]
        self.design = Design(blocks, problem.weights, problem.fixed_groups)
        self.linear = LeastSquares(self.design, problem.response)
        self.logistic = Logistic(self.design, problem.response) if problem.binary else None

    def change(self, contrast: Contrast, predictor: int = 0) -> Change | None:
        settings, population = self._settings(contrast, predictor), self._population(contrast)
        if (gradient := self.gradient(contrast, predictor)) is None:
            return None
        if self.logistic:
            estimate = self._mean(predictor, contrast.weights, settings, population)
        else:
            estimate = self.linear.estimate(gradient)
            if len(settings[0]) > 1:
                by_row = np.tensordot(contrast.weights, settings, 1) @ self.linear.slopes(predictor)
                estimate += Estimate.mean(by_row - estimate.value, population)
        has_ratio = contrast.sides and (self.problem.binary or self.problem.counts)
        baseline = self._mean(predictor, np.ones(1), settings[1:], population) if has_ratio else None
        return Change(estimate.within(self.support(contrast)), baseline)

    def gradient(self, contrast: Contrast, predictor: int = 0) -> Floats | None:
        """That of the contrast's mean change of the linear predictor. None if the other predictors determine it."""
        moved = np.tensordot(contrast.weights, self._settings(contrast, predictor), 1)
        weights = self._population(contrast) if len(moved) > 1 else None
        return self.design.gradient(np.average(moved, axis=0, weights=weights), predictor)

    def support(self, contrast: Contrast) -> Support:
        sides = [self.problem.response[side] for side in contrast.sides]
        return Support.of(sides, self.problem.binary, self.linear.unexplained) if sides else Support()

    def _settings(self, contrast: Contrast, predictor: int) -> list[Floats]:
        encoding = self.problem.predictors[predictor].encoding
        # In a straight line, any step from any row gives the slope.
        straight = not self.logistic and encoding.width == 1
        return [encoding.columns(each[:1] if straight else each) for each in contrast.settings]

    def _population(self, contrast: Contrast) -> Floats:
        problem = self.problem
        if self._target == "overlap":
            others = Design([each.encoded for each in problem.covariates], problem.weights)
            return problem.weights * LeastSquares(others, contrast.measure).residuals ** 2
        treated = self._target == "treated" and contrast.sides
        return problem.weights * contrast.sides[0] if treated else problem.weights

    def _mean(self, predictor: int, weights: Floats, settings: list[Floats], population: Floats) -> Estimate:
        """The mean of a weighted sum of predictions. Its error comes from the coefficients and from the rows."""
        design, fit = self.design, self.logistic or self.linear
        own_whitening = design.whitening[design.spans[predictor]]
        observed = self.problem.predictors[predictor].encoded
        fitted, shares = fit.coefficients @ design.matrix, population / population.sum()
        by_row, gradient = np.zeros(design.n_rows), np.zeros(len(design.matrix))
        for weight, setting in zip(weights, settings, strict=True):
            shift = setting - observed
            predicted, slope = fitted + shift @ (own_whitening @ fit.coefficients[1:]), weight * shares
            if self.logistic:
                predicted = expit(predicted)
                slope *= predicted * (1 - predicted)
            by_row += weight * predicted
            gradient += design.matrix @ slope + np.append(0.0, slope @ shift @ own_whitening)
        averaged = Estimate.mean(by_row, population)
        return Estimate(averaged.value, averaged.influence + fit.estimate(gradient).influence, len(gradient))
