"""An effect between wandering series, with the step before held fixed.

Where a regression's residuals wander as a random walk does, its slope does not settle however long the series is
(spurious regression). Adjusting for every variable's previous value cures that: the autoregressive distributed lag
model. It has first differences as a special case, and leaves a valid set valid, since the past is never a mediator.
"""

from dataclasses import replace

import numpy as np
from scipy.special import fdtrc

from edgewise.causal.dependence.strata import variance_factors
from edgewise.causal.estimation.least_squares import Design, LeastSquares
from edgewise.causal.estimation.problem import FEW_ROWS, Column, Problem
from edgewise.causal.sample import Variable
from edgewise.causal.statistics.arrays import Floats

_ROWS_A_COLUMN = 3
_BEND_LEVEL = 0.02


def lagged_if_wandering(problem: Problem, *, wanders: bool = False) -> Problem:
    """The problem itself if its series are stationary or cointegrated, unless it is known that it `wanders`."""
    if problem.binary or not (
        (wanders or _wanders(problem)) and _has_room(problem) and _keeps_moving(problem)
    ):
        return problem
    lagged = _with_lags(problem)
    if determines_exposure(lagged):
        return problem
    straight = regression_of(lagged)
    exposure, *covariates = (
        each.bent() if _needs_bends(each, problem, lagged, straight) else each for each in problem.predictors
    )
    bent = replace(problem, exposure=exposure, covariates=tuple(covariates))
    return _with_lags(bent) if _has_room(bent) else lagged


def regression_of(problem: Problem, *controls: Floats) -> LeastSquares:
    blocks = [*(each.encoded for each in problem.columns), *controls]
    return LeastSquares(Design(blocks, problem.weights), problem.response)


def _wanders(problem: Problem) -> bool:
    """As in Engle and Granger's test of cointegration, the residuals wander unless they plainly do not."""
    fit, dependence = regression_of(problem), problem.dependence.without_periods
    residuals = fit.residuals
    if (group := dependence.group_of_row) is not None:
        residuals = residuals - (np.bincount(group, residuals) / dependence.group_sizes)[group]
    if residuals.std() < 1e-9:
        return False
    effective_rows = (
        problem.n_rows / variance_factors(dependence, [residuals[None]], [residuals[None]]).item()
    )
    # The 99th percentile among simulated random walks.
    by_chance = 4 + 4 * dependence.n_groups + 6 * len(fit.coefficients)
    return bool(effective_rows < min(by_chance, problem.n_rows / 2))


def _has_room(problem: Problem) -> bool:
    return problem.n_rows - problem.dependence.n_groups >= _ROWS_A_COLUMN * 2 * problem.width


def _keeps_moving(problem: Problem) -> bool:
    """With lags, the effect of a law that came in once would rest on a single step."""
    previous, exposure = problem.dependence.previous_row, problem.exposure.values
    moved = (exposure != exposure[previous])[previous >= 0]
    return bool(moved.sum() >= min(FEW_ROWS, len(moved) / 2))


def _with_lags(problem: Problem) -> Problem:
    previous = problem.dependence.previous_row
    outcome = Column(Variable(problem.outcome.name), problem.response)
    lags = tuple(each.at_step_before(previous) for each in (outcome, *problem.columns) if not each.added)
    return replace(problem, covariates=problem.covariates + lags).take(previous >= 0)


def determines_exposure(problem: Problem) -> bool:
    """As the time or the step before does for a year."""
    design = regression_of(problem).design
    return any(design.gradient(each) is None for each in np.eye(problem.exposure.encoding.width))


def _needs_bends(column: Column, problem: Problem, lagged: Problem, straight: LeastSquares) -> bool:
    """By the F test of their changes. A bend without its lag explains nothing, so forward selection would miss it."""
    if column.variable.type != "continuous" or column.variable.straight or column.added:
        return False
    previous, bends = problem.dependence.previous_row, column.bent().encoded[:, 1:]
    fit = regression_of(lagged, (bends - bends[previous])[previous >= 0])
    added, left = len(fit.coefficients) - len(straight.coefficients), lagged.n_rows - len(fit.coefficients)
    gain = straight.unexplained / max(fit.unexplained, 1e-300) - 1
    return bool(added and fdtrc(added, left, gain * left / added) < _BEND_LEVEL)
