"""Difference in differences, for a panel whose groups take up the exposure and keep it.

Group and period then tell the exposed rows from the rest, so no weights can balance them. Instead the outcome is
regressed on group, period and covariates in the unexposed rows, and the effect on the treated is what they have
beyond its prediction (the imputation estimator). One regression on all rows, with two-way fixed effects, would take
groups that were exposed early as controls of later ones, and be biased where the effect grows with time.

Its interval is clustered by group alone. What a period does to all groups is fitted, and what is left in a period's
sum is how the effect changes with time, which is no error.
"""

from typing import NamedTuple

import numpy as np

from edgewise.causal.estimation.contrasts import Contrast
from edgewise.causal.estimation.influence import Change, Estimate
from edgewise.causal.estimation.least_squares import Design, LeastSquares
from edgewise.causal.estimation.problem import Problem

_MOST_CELLS = 50_000_000
"""Of the periods' indicators."""


class DifferenceInDifferences(NamedTuple):
    found: Change

    def change(self, contrast: Contrast) -> Change | None:
        return self.found


def difference_in_differences(problem: Problem) -> DifferenceInDifferences | None:
    """None unless group and time are adjusted for, and the unexposed rows can predict some exposed ones."""
    group, period = problem.dependence.group_of_row, problem.dependence.period_of_row
    if group is None or period is None or period.max() * len(period) > _MOST_CELLS:
        return None
    if (first := _first_level(problem)) is None or not problem.two_way:
        return None
    controls = problem.exposure.values == first
    treated = ~controls & np.isin(group, group[controls]) & np.isin(period, period[controls])
    if not treated.any():
        return None
    columns = np.hstack(
        [period[:, None] == np.unique(period), *(each.encoded for each in problem.covariates)]
    )
    weights, population = problem.weights[controls], problem.weights * treated
    design = Design([columns[controls]], weights / weights.mean(), group[controls])
    gradient = design.gradient(np.average(columns, 0, population) - design.means)
    if gradient is None or len(design.matrix) >= design.n_rows:
        return None
    fit, gradient[0] = LeastSquares(design, problem.response[controls]), 1
    predicted = fit.coefficients[0] + (columns - design.means) @ fit.slopes(0)
    error = Estimate(0.0, fit.estimate(gradient).among(controls).influence, len(gradient))
    effect = Estimate.mean(problem.response - predicted, population) - error
    if len(own := np.unique(group[treated])) == 1:
        # One group cannot show its own error. It is taken to err as the others do.
        influence = -error.influence * (group != own) * np.sqrt(problem.dependence.n_groups)
        effect = Estimate(effect.value, influence, effect.n_fitted)
    if first != problem.exposure.reference:
        return DifferenceInDifferences(Change(effect.times(-1), Estimate.mean(problem.response, population)))
    return DifferenceInDifferences(Change(effect, Estimate.mean(predicted, population) + error))


def _first_level(problem: Problem) -> int | None:
    """The one of two levels that groups leave and never go back to. It need not be the reference."""
    exposure, previous = problem.exposure, problem.dependence.previous_row
    if problem.binary or exposure.variable.type == "continuous" or len(exposure.level_counts[0]) != 2:
        return None
    before = exposure.values[previous]
    left = np.unique(before[(before != exposure.values) & (previous >= 0)])
    return int(left[0]) if len(left) == 1 else None
