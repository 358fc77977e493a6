"""The four ways in which rows hang together, and what follows from each."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil
from typing import Literal, Self

import numpy as np

from edgewise.causal.dependence.periods import keeps_time, periods_of
from edgewise.causal.dependence.variance import Variance, clustered_variance, long_run_variance, shared_sums
from edgewise.causal.sample import Sample, Variable
from edgewise.causal.statistics.arrays import Flags, Floats, Ints

Kind = Literal["independent", "clustered", "series", "panel"]
Errors = Literal["robust", "clustered", "autocorrelation_robust"]

_STRETCH_ROWS = 50
_ENOUGH_GROUPS = 8
"""With fewer, a panel is mainly a few series, and drawing whole groups would give only a few different tables."""


@dataclass(frozen=True, eq=False)
class Dependence:
    """How `n_rows` rows depend on one another.

    `group_of_row` numbers each row's cluster, or its subject in a panel, from 0 and without gaps. It is None
    unless there are two groups or more. Rows `in_time` are in the order of time within each group.
    A panel's `time_of_row`, where it is known, tells which rows of different groups may share a shock.

    >>> Dependence(6, group_of_row=np.array([0, 0, 1, 1, 2, 2])).kind
    'clustered'
    """

    n_rows: int
    in_time: bool = False
    group_of_row: Ints | None = None
    time_of_row: Floats | None = None

    @classmethod
    def among(cls, sample: Sample, rows: Flags | Ints | slice = slice(None)) -> Self:
        """The dependence among these rows of a sample, which must keep their order."""
        return cls(len(sample.values), sample.time_series, sample.runs, sample.times).take(rows)

    def take(self, rows: Flags | Ints | slice) -> Self:
        """The dependence among some of the rows, which must keep their order in each group."""
        if self.group_of_row is None:
            return type(self)(len(np.arange(self.n_rows)[rows]), self.in_time)
        groups, group_of_row = np.unique(self.group_of_row[rows], return_inverse=True)
        if len(groups) < 2:
            return type(self)(len(group_of_row), self.in_time)
        times = None if self.time_of_row is None else self.time_of_row[rows]
        return type(self)(len(group_of_row), self.in_time, group_of_row, times)

    @cached_property
    def period_of_row(self) -> Ints | None:
        """None but in a panel whose groups overlap in time."""
        if self.time_of_row is None or self.group_of_row is None:
            return None
        return periods_of(self.time_of_row, self.group_of_row)

    @cached_property
    def without_periods(self) -> Self:
        """As if no shock were shared. That is how a clock is tested: shocks are its signal, and not its noise."""
        return replace(self, time_of_row=None)

    @property
    def kind(self) -> Kind:
        if self.group_of_row is None:
            return "series" if self.in_time else "independent"
        return "panel" if self.in_time else "clustered"

    @cached_property
    def group_sizes(self) -> Ints:
        return np.array([self.n_rows]) if self.group_of_row is None else np.bincount(self.group_of_row)

    @property
    def n_groups(self) -> int:
        return len(self.group_sizes)

    @cached_property
    def by_group(self) -> Ints:
        """The rows, group after group."""
        if self.group_of_row is None:
            return np.arange(self.n_rows)
        return np.argsort(self.group_of_row, kind="stable")

    @cached_property
    def step_of_row(self) -> Ints:
        """Each row's place in its group, from 0."""
        steps, sizes = np.empty(self.n_rows, np.int64), self.group_sizes
        steps[self.by_group] = np.arange(self.n_rows) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return steps

    @cached_property
    def previous_row(self) -> Ints:
        """The row before each in its group, or -1 for a group's first."""
        previous = np.empty(self.n_rows, np.int64)
        previous[self.by_group] = np.roll(self.by_group, 1)
        return np.where(self.step_of_row > 0, previous, -1)

    def marks_groups(self, values: Floats) -> bool:
        """Whether a column of categories says which group a row is in, as the name of a clinic does."""
        return self.group_of_row is not None and _names(values, self.group_of_row)

    def is_clock(self, variable: Variable, values: Floats) -> bool:
        """Whether a column says which of a panel's periods a row is in, as the year or the wave does."""
        if self.time_of_row is None or self.group_of_row is None or self.period_of_row is None:
            return False
        if variable.type == "categorical":
            return _names(values, self.period_of_row)
        return keeps_time(values, self.time_of_row, self.group_of_row)

    def varies_within_periods(self, values: Floats) -> bool:
        """Whether a panel's groups differ in it at one time."""
        if self.time_of_row is None:
            return False
        return len(np.unique(self.time_of_row + 1j * values)) > len(np.unique(self.time_of_row))

    @property
    def errors(self) -> Errors:
        """The usual name of the standard errors that `variance` gives."""
        if self.in_time and self.n_groups < _ENOUGH_GROUPS:
            return "autocorrelation_robust"
        return "robust" if self.group_of_row is None else "clustered"

    def variance(
        self, terms: Floats, n_fitted: int = 1, *, added: float = 0.0, most_df: float = np.inf
    ) -> Variance:
        """The variance of the sum of `terms`. For that of their mean, divide the terms by their number.

        Parameters
        ----------
        terms : one for each row, about zero on average, such as each row's influence on an estimate.
        n_fitted : how many coefficients were fitted to make them.
        added : a variance that the terms cannot show.
        most_df : a limit on the degrees of freedom that is known from elsewhere.

        >>> Dependence(4).variance(np.array([1.0, -1, 2, -2]))
        Variance(value=10.0, df=3)
        """
        residual_df = self.n_rows - n_fitted
        as_series = self.errors == "autocorrelation_robust"
        found = [
            long_run_variance(terms, n_fitted) if as_series else Variance(float(terms @ terms), residual_df)
        ]
        if self.group_of_row is not None:
            clustered = clustered_variance(terms, self.group_of_row)
            # A few long series count as so few clusters only where they differ by more than their memory explains.
            if not as_series or clustered.value > 2 * found[0].value:
                found.append(clustered)
        # Cluster sums vanish where the exposure is the group itself, and can be small by chance in few groups.
        bounded = [Variance(value + added, min(df, residual_df, most_df)) for value, df in found]
        own = max(bounded, key=lambda each: each.margin)
        if self.period_of_row is None or not (shared := shared_sums(terms, self.period_of_row)).any():
            return own
        return own.plus(long_run_variance(shared, 1))

    def covariance(self, terms: Floats, n_fitted: int = 1) -> tuple[Floats, float]:
        """The covariance matrix of the sums of [row, estimate] terms, and its degrees of freedom.

        The diagonal is what `variance` gives, and the correlations are those of the rows', groups' and periods' terms.
        """
        variances = [self.variance(column, n_fitted) for column in terms.T]
        products = terms.T @ terms
        if self.kind != "independent":
            # A series counts as stretches that are long against its memory.
            count = ceil(min(each.df for each in variances)) + 1
            stretches = np.arange(self.n_rows) * count // self.n_rows
            unit = stretches if self.errors != "clustered" or self.group_of_row is None else self.group_of_row
            sums = np.array([np.bincount(unit, column) for column in terms.T])
            products = sums @ sums.T + products / sums.shape[1]
        if self.period_of_row is not None:
            shared = np.array([shared_sums(column, self.period_of_row) for column in terms.T])
            products += shared @ shared.T
        scale = np.sqrt([each.value for each in variances] / np.maximum(products.diagonal(), 1e-300))
        return products * np.outer(scale, scale), min(each.df for each in variances)

    def effective_n(self, terms: Floats) -> float:
        """The effective sample size: how many independent rows would give the mean of `terms` as precisely."""
        centred = terms - terms.mean()
        variance = self.variance(centred).value
        return self.n_rows * min(1.0, float(centred @ centred) / variance) if variance else self.n_rows

    def folds(self, count: int, rng: np.random.Generator) -> Ints:
        """Each row's fold for cross-fitting, from 0. Groups stay whole, and so do stretches of a series.

        With fewer groups than `count`, clusters give a fold each, and a panel is cut into stretches.
        """
        if self.group_of_row is not None and (self.n_groups >= count or not self.in_time):
            sizes = self.group_sizes
            largest_first = np.lexsort((rng.random(len(sizes)), -sizes))
            # Dealt forth and back, so that the folds are of like size.
            turn = np.argsort(largest_first) % (2 * count)
            return np.minimum(turn, 2 * count - 1 - turn)[self.group_of_row]
        if self.in_time:
            # Several stretches to a fold, so that no fold holds all of a season or a regime.
            stretches = count * int(np.clip(self.n_rows // (count * _STRETCH_ROWS), 1, 4))
            return np.arange(self.n_rows) * min(stretches, self.n_rows) // self.n_rows % count
        return rng.permutation(self.n_rows) % count

    def resample(self, rng: np.random.Generator, length: int = 1) -> tuple[Ints, Ints | None]:
        """Rows drawn with replacement, and the `Sample.runs` that they have.

        Groups are drawn whole (the cluster bootstrap), or if they are few, rows within each. A series is drawn
        in stretches of `length` rows, which wrap round its end (the circular block bootstrap).
        """
        count, group, sizes = self.n_rows, self.group_of_row, self.group_sizes
        if group is not None and self.n_groups >= _ENOUGH_GROUPS:
            members = np.split(self.by_group, np.cumsum(sizes)[:-1])
            rows = np.concatenate(
                [members[each] for each in np.sort(rng.integers(len(sizes), size=len(sizes)))]
            )
            return rows, group[rows]
        if group is not None and not self.in_time:
            return self.by_group[(np.cumsum(sizes) - sizes)[group] + rng.integers(sizes[group])], group
        if not self.in_time:
            return rng.integers(count, size=count), None
        starts = rng.integers(count, size=ceil(count / length))
        rows = (starts[:, None] + np.arange(length)).ravel()[:count] % count
        broken = np.diff(rows) != 1
        if self.group_of_row is not None:
            broken |= np.diff(self.group_of_row[rows]) != 0
        return rows, np.append(0, np.cumsum(broken))


def _names(values: Floats, unit_of_row: Ints) -> bool:
    """Whether each unit has a level of its own."""
    seen = ~np.isnan(values)
    units, (levels, level) = unit_of_row[seen], np.unique(values[seen], return_inverse=True)
    return len(np.unique(units * len(levels) + level)) == len(np.unique(units)) == len(levels)
