"""How strong a hidden confounder would have to be to undo an effect (Cinelli & Hazlett, 2020).

Strength is the share of residual variance that it would explain, its partial R², in the exposure (d) and in the
outcome (y). In a linear model it biases an estimate by at most scale × sqrt(y d / (1 − d)), where the scale is the
standard error times the root of the degrees of freedom. An estimate of any estimator is set against that bias.
"""

from typing import NamedTuple

import numpy as np

from edgewise.causal.estimation.contrasts import Contrast
from edgewise.causal.estimation.effects import Effect
from edgewise.causal.estimation.estimators.regression import Regression
from edgewise.causal.estimation.intervals import Interval
from edgewise.causal.statistics.arrays import Floats

_ALL_OF_EXPOSURE = 0.99
"""Near 1 the bound grows without limit, and says nothing."""


class BenchmarkCovariate(NamedTuple):
    """The most that a confounder as strong as this measured covariate could explain: the paper's bound of 4.4."""

    variable: str
    of_exposure: float
    of_outcome: float


class Sensitivity(NamedTuple):
    """The robustness values, at which a confounder brings the estimate or its interval to zero.

    `benchmarked` is the estimate, moved towards zero and perhaps past it by the most that the benchmark allows.
    """

    to_zero: float = np.nan
    to_insignificant: float = np.nan
    benchmarked: float = np.nan


class EValue(NamedTuple):
    """The risk ratio with both ends that explains away the estimate, or its interval (VanderWeele & Ding, 2017)."""

    estimate: float
    interval: float


def sensitivity(
    regression: Regression, contrast: Contrast, effect: Effect, benchmark: BenchmarkCovariate | None
) -> Sensitivity:
    if effect.missing or (gradient := regression.gradient(contrast)) is None:
        return Sensitivity()
    scale = np.linalg.norm(gradient) * np.sqrt(max(regression.linear.unexplained, 1e-300))
    scale *= regression.problem.unit / contrast.unit
    estimate, reach = effect.raw.estimate, effect.raw.high - effect.raw.estimate
    benchmarked = np.nan
    if benchmark and benchmark.of_exposure < _ALL_OF_EXPOSURE:
        bias = scale * np.sqrt(benchmark.of_outcome * benchmark.of_exposure / (1 - benchmark.of_exposure))
        benchmarked = estimate - np.copysign(bias, estimate)
    sizes = abs(estimate), max(abs(estimate) - reach, 0)
    to_zero, to_insignificant = (float(2 * size / (size + np.hypot(size, 2 * scale))) for size in sizes)
    return Sensitivity(to_zero, to_insignificant, float(benchmarked))


def e_value(risk_ratio: Interval) -> EValue:
    """
    >>> round(e_value(Interval(3.9, 1.8, 8.7, 0)).estimate, 2)
    7.26
    """

    def of(ratio: float) -> float:
        away = max(ratio, 1 / ratio) if ratio > 0 else np.nan
        return float(away + np.sqrt(away * (away - 1)))

    return EValue(of(risk_ratio.estimate), of(float(np.clip(1, risk_ratio.low, risk_ratio.high))))


def strongest_covariate(regression: Regression) -> BenchmarkCovariate | None:
    """None if nothing is adjusted for, or if the exposure takes more than one column."""
    design, problem = regression.design, regression.problem
    own, *spans = design.spans
    if own.stop - own.start > 1:
        return None
    spread = np.sqrt(np.cov(problem.response, aweights=problem.weights, ddof=0))
    cross = design.covariance @ design.whitening @ regression.linear.coefficients[1:] / spread
    with_outcome = np.block([[design.covariance, cross[:, None]], [cross, 1]])
    among_causes, among_all = (np.linalg.pinv(m, hermitian=True) for m in (design.covariance, with_outcome))
    benchmarks = [
        _bound(covariate.name, _partial_r2(among_causes, own.start, span), _partial_r2(among_all, -1, span))
        for covariate, span in zip(problem.covariates, spans, strict=True)
        if not covariate.added
    ]
    return max(benchmarks, key=lambda each: each.of_exposure * each.of_outcome, default=None)


def _bound(name: str, of_exposure: float, of_outcome: float) -> BenchmarkCovariate:
    """From the covariate's own partial R².

    Those understate it: the confounder's share is of what the covariate leaves, and holding the exposure fixed
    makes the two dependent, which hides part of the covariate's effect on the outcome.
    """
    odds = of_exposure / max(1 - of_exposure, 1e-12)
    if odds >= 1:
        return BenchmarkCovariate(name, 1.0, float(of_outcome > 0))
    widening = (1 + odds) / (1 - odds)
    return BenchmarkCovariate(name, odds, min(widening * of_outcome / max(1 - of_outcome, 1e-12), 1.0))


def _partial_r2(precision: Floats, column: int, span: slice) -> float:
    link = precision[column, span]
    return float(link @ np.linalg.pinv(precision[span, span]) @ link / max(precision[column, column], 1e-300))
