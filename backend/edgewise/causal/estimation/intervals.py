"""95% intervals from each row's influence on an estimate, so that one method serves every model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.fft import dct
from scipy.special import stdtrit

from edgewise.causal.sample import Sample
from edgewise.causal.statistics.arrays import Flags, Floats, Ints

Errors = Literal["robust", "clustered", "autocorrelation_robust"]

_FEWEST_COSINES = 4


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float
    standard_error: float

    def times(self, unit: float) -> "Interval":
        return Interval(*(number * unit for number in self))

    def exp(self) -> "Interval":
        with np.errstate(over="ignore", invalid="ignore"):
            estimate, low, high = np.exp(self[:3]).tolist()
        return Interval(estimate, low, high, estimate * self.standard_error)


class Support(NamedTuple):
    """What the rows of a contrast's two levels leave uncertain, beyond what their residuals show."""

    df: float = np.inf
    unseen_variance: float = 0.0

    @classmethod
    def of(cls, sides: Sequence[Floats], binary: bool, noise: float) -> "Support":
        """`sides` are each level's outcomes, and `noise` is the variance that the model leaves.

        The degrees of freedom are Welch's. A level whose outcomes are all alike has no residuals to show
        its error, so it is given Agresti and Coull's variance, or else that of the noise.
        """
        sizes = np.array([len(side) for side in sides], dtype=float)
        df = (1 / sizes).sum() ** 2 / (1 / (sizes**2 * np.maximum(sizes - 1, 1))).sum()
        alike = sizes[[side.min() == side.max() for side in sides]]
        unseen = 2 * (alike + 2) / (alike + 4) ** 3 if binary else noise / alike
        return cls(float(df), float(unseen.sum()))


UNDEFINED = Interval(np.nan, np.nan, np.nan, np.nan)


@dataclass(frozen=True, eq=False)
class Dependence:
    """How the rows of a regression depend on one another."""

    errors: Errors
    cluster_of_row: Ints | None = None

    @classmethod
    def among(cls, sample: Sample, rows: Flags | slice = slice(None)) -> "Dependence":
        if sample.time_series:
            return cls("autocorrelation_robust")
        if sample.runs is not None:
            clusters, cluster_of_row = np.unique(sample.runs[rows], return_inverse=True)
            if len(clusters) > 1:
                return cls("clustered", cluster_of_row)
        return cls("robust")

    def interval(self, estimate: float, influence: Floats, residual_df: int, support: Support) -> Interval:
        """The estimate's error is about the sum of `influence`."""
        if self.errors == "autocorrelation_robust":
            variance, df = _long_run_variance(influence, len(influence) - residual_df)
        else:
            variance, df = float(influence @ influence), residual_df
        most_df, unseen = min(residual_df, support.df), support.unseen_variance
        interval = _t_interval(estimate, variance + unseen, min(df, most_df))
        if self.cluster_of_row is None:
            return interval
        sums = np.bincount(self.cluster_of_row, influence)
        clustered = _t_interval(estimate, len(sums) * sums.var(ddof=1) + unseen, min(len(sums) - 1, most_df))
        # The sums vanish where the exposure is the group itself, and can be small by chance in few groups.
        return max(clustered, interval, key=lambda each: each.high)


def _t_interval(estimate: float, variance: float, df: float) -> Interval:
    error = float(np.sqrt(variance))
    reach = error * float(stdtrit(df, 0.975))
    return Interval(estimate, estimate - reach, estimate + reach, error)


def _long_run_variance(influence: Floats, n_coefficients: int) -> tuple[float, int]:
    """The mean square of the slowest cosines, on as many degrees of freedom (Lazarus et al., 2018).

    Their rule takes 0.4 n^(2/3) cosines. A persistent series gets fewer, as only the slowest then see
    all of its autocorrelation.
    """
    n = len(influence)
    lag_1 = float(np.clip(influence[1:] @ influence[:-1] / max(float(influence @ influence), 1e-300), 0, 1))
    effective_n = n * (1 - lag_1) / (1 + lag_1)
    count = min(max(round(min(0.4 * n ** (2 / 3), effective_n / 6)), _FEWEST_COSINES), n - 1)
    cosines = dct(influence, norm="ortho")[1 : count + 1]
    # As in HC3, residuals are smaller than errors by their leverage, here among the effective rows.
    shrinkage = max((1 - n_coefficients / max(effective_n, 1)) / (1 - n_coefficients / n), 0.5)
    return float(n * np.mean(cosines**2)) / shrinkage**2, count
