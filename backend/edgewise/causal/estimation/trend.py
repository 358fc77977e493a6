"""An effect between series, with what time alone does to them held fixed: a trend, and the step before.

Two series that both rise agree whatever the cause. Time follows nothing, so adjusting for it leaves a valid set valid.
"""

from dataclasses import replace

import numpy as np

from edgewise.causal.dependence import Dependence
from edgewise.causal.estimation.influence import wald_test
from edgewise.causal.estimation.lags import determines_exposure, lagged_if_wandering, regression_of
from edgewise.causal.estimation.problem import Column, Problem
from edgewise.causal.sample import Sample, Variable
from edgewise.causal.statistics.arrays import Floats

_TREND_LEVEL = 0.02
_ROWS_A_COLUMN = 3


def allowing_for_time(sample: Sample, problem: Problem, *, wanders: bool = False) -> Problem:
    """The problem itself unless it is of one series or a few. Many count as clusters.

    An order that is not time may follow the outcome, and so may a row's neighbour. Neither is safe to adjust for.
    """
    if (
        sample.only_autocorrelated
        or problem.dependence.errors != "autocorrelation_robust"
        or problem.n_rows < _ROWS_A_COLUMN * (problem.width + 1)
    ):
        return problem
    trend = Column(Variable("time"), steps_of(sample, problem), added="trend")
    trended = replace(problem, covariates=(trend, *problem.covariates))
    if determines_exposure(trended):
        return lagged_if_wandering(problem, wanders=wanders)
    trended = lagged_if_wandering(trended, wanders=wanders)
    fit = regression_of(trended)
    gradient = fit.design.gradient(np.ones(1), 1)
    needed = (
        gradient is not None
        and wald_test([fit.estimate(gradient)], trended.dependence).p_value < _TREND_LEVEL
    )
    others = trended.covariates[1:]
    return replace(trended, covariates=(*others, trended.covariates[0]) if needed else others)


def steps_of(sample: Sample, problem: Problem) -> Floats:
    """The time of the problem's rows. It goes on through those that were left out for their gaps."""
    steps = uneven_steps(sample)
    return (Dependence.among(sample).step_of_row if steps is None else steps)[problem.rows].astype(float)


def uneven_steps(sample: Sample) -> Floats | None:
    """Each row's time, in average steps, if its place in its series does not tell it: a year may be absent."""
    dependence, times = Dependence.among(sample), sample.times
    if times is None or dependence.errors != "autocorrelation_robust" or not np.ptp(times) > 0:
        return None
    steps = (times - times.min()) / np.ptp(times) * dependence.step_of_row.max()
    return steps if np.abs(steps - dependence.step_of_row).max() > 0.5 else None
