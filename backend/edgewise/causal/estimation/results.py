"""An effect with all that a referee asks of it: the unadjusted estimate, overlap, balance and sensitivity.

>>> from edgewise.causal.graph import Graph
>>> from edgewise.causal.simulation import simulate
>>> graph = Graph.of("zxy", [("z", "x"), ("z", "y"), ("x", "y")])
>>> sample = simulate(graph, 5000, np.random.default_rng(1), lambda rng, count: np.full(count, 0.5))
>>> round(estimate(sample, Plan("x", "y", ("z",))).contrasts[0].adjusted.raw.estimate, 1)
0.5
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from edgewise.causal.dependence import Errors
from edgewise.causal.estimation.contrasts import Contrast
from edgewise.causal.estimation.effects import Effect, effect_of, odds_ratio
from edgewise.causal.estimation.estimators.adjustment import Adjustment
from edgewise.causal.estimation.estimators.difference_in_differences import DifferenceInDifferences
from edgewise.causal.estimation.estimators.front_door import FrontDoor
from edgewise.causal.estimation.estimators.instrumental import Instrumental
from edgewise.causal.estimation.estimators.regression import Regression
from edgewise.causal.estimation.intervals import Interval
from edgewise.causal.estimation.learners.double_selection import Shapes
from edgewise.causal.estimation.overlap import Balance, Side, correlations
from edgewise.causal.estimation.plan import Fitted, Method, Plan
from edgewise.causal.estimation.problem import Target
from edgewise.causal.estimation.sensitivity import (
    BenchmarkCovariate,
    Sensitivity,
    sensitivity,
    strongest_covariate,
)
from edgewise.causal.sample import Sample


@dataclass(frozen=True)
class ContrastResult:
    """`unadjusted` is on the same rows. `sides` are the two levels that are compared, the reference last."""

    adjusted: Effect
    unadjusted: Effect
    odds_ratio: Interval | None = None
    sensitivity: Sensitivity = Sensitivity()  # noqa: RUF009
    sides: tuple[Side, ...] = ()
    balance: tuple[Balance, ...] = ()


@dataclass(frozen=True)
class Result:
    """It holds no rows, so that it is cheap to keep.

    `method` is the one that was used. `supported` says whether the overlap bears the target out, `weighted`
    whether the rows have sampling weights, and `reweighted` for which variables' gaps they are weighted.
    `shapes` are those that an instrumental or front-door estimate allowed for. If the series wander, the step before
    is held fixed, and `first_steps` counts the rows that have none. `trended` says that the time is held fixed, and
    `in_differences` that the regression is a difference in differences.
    """

    contrasts: list[ContrastResult]
    method: Method
    binary: bool
    errors: Errors
    n_rows: int
    weighted: bool
    reweighted: tuple[str, ...]
    first_steps: int
    trended: bool
    target: Target = "all"
    supported: bool = True
    in_differences: bool = False
    benchmark: BenchmarkCovariate | None = None
    first_stage_f: float | None = None
    shapes: Shapes = Shapes()  # noqa: RUF009

    @property
    def lagged(self) -> bool:
        return self.first_steps > 0

    @property
    def first_effect(self) -> Effect:
        """That of the first contrast that could be estimated."""
        return next(each.adjusted for each in self.contrasts if not each.adjusted.missing)

    @property
    def denies_zero(self) -> bool:
        """Whether any contrast is not 0, with Bonferroni's allowance for their number."""
        widening = ndtri(0.025 / len(self.contrasts)) / ndtri(0.025)
        intervals = (each.adjusted.raw for each in self.contrasts)
        return any(abs(each.estimate) > widening * (each.high - each.estimate) for each in intervals)


def estimate(sample: Sample, plan: Plan) -> Result:
    """Estimate each contrast of the exposure. The same rows and plan always give the same result.

    Raises `Invalid`, with the reason, if no contrast can be estimated.
    """
    problem = plan.problem(sample)
    fitted = Fitted(plan, problem)
    crude = Regression(replace(problem, covariates=())) if problem.covariates else fitted.regression
    contrasts = [
        ContrastResult(effect, effect_of(problem, contrast, crude.change(contrast)))
        for contrast, effect in zip(fitted.contrasts, fitted.effects, strict=True)
    ]
    stages = problem.reweighting.stages if problem.reweighting else ()
    result = Result(
        contrasts,
        plan.method,
        problem.binary,
        problem.dependence.errors,
        problem.n_rows,
        sample.weights is not None,
        tuple(name for stage in stages for name in stage.lacking),
        problem.dependence.n_groups if problem.lagged else 0,
        problem.trended,
    )
    if isinstance(fitted.fit, Instrumental | FrontDoor):
        result = replace(result, shapes=Shapes.of(fitted.fit.terms))
    if isinstance(fitted.fit, Instrumental):
        return replace(result, first_stage_f=fitted.fit.first_stage.test.f)
    if isinstance(fitted.fit, DifferenceInDifferences):
        return replace(result, method="regression", target="treated", in_differences=True)
    if (adjustment := fitted.adjustment) is None:
        return result
    linear = adjustment.with_bends()
    benchmark = strongest_covariate(linear)
    return replace(
        result,
        contrasts=[
            replace(
                _with_overlap(found, contrast, adjustment),
                odds_ratio=odds_ratio(fitted.regression, contrast),
                sensitivity=sensitivity(linear, contrast, found.adjusted, benchmark),
            )
            for contrast, found in zip(fitted.contrasts, contrasts, strict=True)
        ],
        method="doubly_robust" if adjustment.doubly_robust else "regression",
        target=adjustment.target,
        supported=adjustment.supports(adjustment.target),
        benchmark=benchmark,
    )


def _with_overlap(found: ContrastResult, contrast: Contrast, adjustment: Adjustment) -> ContrastResult:
    problem = adjustment.problem
    if not problem.covariates or found.adjusted.missing:
        return found
    if adjustment.continuous:
        exposure = np.array(
            [problem.exposure.values, problem.exposure.values - adjustment.exposure_model.expected]
        )
        return replace(found, balance=tuple(correlations(problem, exposure / contrast.unit)))
    if not contrast.sides:
        return found
    asked = (int(contrast.settings[0][0]), adjustment.target)
    propensities = adjustment.exposure_model.propensities
    return replace(
        found, sides=tuple(propensities.sides(*asked)), balance=tuple(propensities.balance(*asked))
    )
