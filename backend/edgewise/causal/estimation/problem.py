"""The rows that an effect is estimated on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, Self

import numpy as np

from edgewise.causal.dependence import Dependence
from edgewise.causal.estimation.intervals import Interval
from edgewise.causal.sample import Sample, Variable
from edgewise.causal.statistics.arrays import Flags, Floats, Ints, largest
from edgewise.causal.statistics.encoding import Encoding, encode
from edgewise.problems import Invalid
from edgewise.wording import counted, listing

if TYPE_CHECKING:
    from edgewise.causal.estimation.calibration import Reweighting
    from edgewise.causal.estimation.influence import Estimate

Target = Literal["all", "treated", "overlap"]
"""Whose effect: everybody's, that of the exposed rows, or that of rows which might have had either exposure."""

FEW_ROWS = 20
_SPARE_ROWS = 3


def is_binary(outcome: Variable) -> bool:
    """Whether its effects are changes in the probability of one level."""
    return outcome.type == "categorical" or len(outcome.levels) == 2


def inestimable(cause: str, advice: str = "Adjust for other variables, or add rows.") -> Invalid:
    return Invalid("not_estimable", f"{cause}. {advice}")


@dataclass(frozen=True, eq=False)
class Column:
    """A variable, with its values in the problem's rows. Unlike in a test, no level is pooled with another.

    One that was `added` is no variable of the table, but the time or some previous values.
    """

    variable: Variable
    values: Floats
    chosen_reference: int | None = None
    added: Literal["trend", "lag"] | None = None

    @classmethod
    def of(cls, sample: Sample, name: str, rows: Flags | Ints) -> Self:
        at = sample.names.index(name)
        variable = sample.variables[at]
        if sample.relations == "linear":
            variable = replace(variable, straight=True)
        return cls(variable, sample.values[:, at][rows])

    @property
    def name(self) -> str:
        return self.variable.name

    @cached_property
    def level_counts(self) -> tuple[Ints, Ints]:
        """The levels that occur, and how often."""
        counts = np.bincount(self.values.astype(np.int64))
        return np.flatnonzero(counts), counts[counts > 0]

    @property
    def reference(self) -> int:
        """The level that the others are set against: the first or, where it is a rare one of many, the commonest."""
        if self.chosen_reference is not None:
            return self.chosen_reference
        present, counts = self.level_counts
        rare = len(present) > 2 and counts[0] < min(FEW_ROWS, max(2, len(self.values) // 25))
        return int(present[np.argmax(counts) if rare else 0])

    def numbers_of(self, values: Floats) -> Floats:
        """The numbers that an ordinal variable's levels stand for, such as 0, 5 and 20 cigarettes."""
        return np.take(self.variable.numbers, values.astype(np.int64)) if self.variable.numbers else values

    @cached_property
    def encoding(self) -> Encoding:
        """A standardised number, its spline if it is marked as curved, or a standardised indicator a level."""
        if self.variable.type == "continuous" or not len(self.values):
            return encode(self.variable, self.values)
        present, counts = self.level_counts
        if len(present) == 1:
            return Encoding(lambda values: np.zeros((len(values), 1)), 1, constant=True)
        others = np.arange(len(present)) != np.argmax(counts)
        shares = counts[others] / counts.sum()
        table = (np.arange(len(self.variable.levels))[:, None] == present[others]) - shares
        table /= np.sqrt(shares * (1 - shares))
        return Encoding(lambda values: table[values.astype(np.int64)], len(shares))

    @property
    def encoded(self) -> Floats:
        """[row, column]"""
        return self.encoding.columns(self.values)

    def determines(self, other: "Column") -> bool:
        """Whether the other is constant in each level, or only rises or falls with the number."""
        order = np.argsort(self.values)
        steps, tied = np.diff(other.values[order]), np.diff(self.values[order]) == 0
        monotone = not ((steps > 0).any() and (steps < 0).any())
        return not steps[tied].any() and (monotone or bool(self.variable.levels))

    def bent(self) -> Self:
        """As if it were marked as curved."""
        return replace(self, variable=replace(self.variable, curved=True))

    def at_step_before(self, previous_row: Ints) -> "Column":
        variable = replace(self.variable, name=f"previous {self.name}")
        return Column(variable, self.values[previous_row], added="lag")

    def take(self, rows: Flags) -> Self:
        return replace(self, values=self.values[rows])


@dataclass(frozen=True, eq=False)
class Problem:
    """`response` is the outcome divided by `unit`, so that its squares stay finite. `weights` average 1.

    `further` holds what an estimator needs besides: an instrument, or mediators. `rows` says which of the
    sample's rows these are. With `reweighting`, the weights let them stand for incomplete rows too.
    """

    outcome: Variable
    response: Floats
    unit: float
    exposure: Column
    covariates: tuple[Column, ...]
    further: tuple[Column, ...]
    weights: Floats
    dependence: Dependence
    rows: Ints
    reweighting: "Reweighting | None" = None

    @classmethod
    def of(
        cls,
        sample: Sample,
        exposure: str,
        outcome: str,
        adjusted: Sequence[str],
        level: int | None = None,
        further: Sequence[str] = (),
    ) -> Self:
        """On the rows that are complete. `level` is the index of a category's level, by default the last."""
        rows = np.flatnonzero(complete_rows(sample, (outcome, exposure, *adjusted, *further)))
        measured = Column.of(sample, outcome, rows)
        response = measured.numbers_of(measured.values)
        if is_binary(measured.variable):
            chosen = len(measured.variable.levels) - 1 if level is None else level
            response = (measured.values == chosen).astype(float)
        unit = largest(response) if response.any() else 1.0
        return (
            cls(
                measured.variable,
                response / unit,
                unit,
                Column.of(sample, exposure, rows),
                tuple(Column.of(sample, name, rows) for name in adjusted),
                tuple(Column.of(sample, name, rows) for name in further),
                np.ones(len(rows)),
                Dependence.among(sample, rows),
                rows,
            )
            ._checked()
            .weighted(None if sample.weights is None else sample.weights[rows])
        )

    def _checked(self) -> Self:
        names = [each.name for each in self.columns]
        if self.n_rows < self.width + _SPARE_ROWS:
            present = listing([self.outcome.name, *names])
            raise inestimable(f"{present} are all present in only {counted(self.n_rows, 'row')}")
        if self.response.min() == self.response.max():
            raise inestimable(f"{self.outcome.name} does not vary in the rows that have {listing(names)}")
        return self

    @property
    def n_rows(self) -> int:
        return len(self.response)

    @property
    def binary(self) -> bool:
        return is_binary(self.outcome)

    @cached_property
    def counts(self) -> bool:
        """Whether the outcome is a count: a whole number, never negative."""
        values = self.response * self.unit
        numeric = self.outcome.type == "continuous" or bool(self.outcome.numbers)
        return (
            numeric and not self.binary and values.min() >= 0 and np.allclose(values, values.round(), 0, 1e-6)
        )

    @property
    def predictors(self) -> tuple[Column, ...]:
        return (self.exposure, *self.covariates)

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*self.predictors, *self.further)

    @property
    def width(self) -> int:
        """The number of coefficients in the outcome's regression on all `columns`."""
        return 1 + sum(each.encoding.width for each in self.columns)

    @property
    def lagged(self) -> bool:
        """Whether the step before is held fixed."""
        return any(each.added == "lag" for each in self.covariates)

    @property
    def trended(self) -> bool:
        """Whether the time is held fixed, though it is no variable."""
        return any(each.added == "trend" for each in self.covariates)

    @cached_property
    def _holds_groups(self) -> bool:
        return any(
            self.dependence.marks_groups(each.values) for each in self.covariates if each.variable.levels
        )

    @property
    def fixed_groups(self) -> Ints | None:
        """Each row's cluster, if the clusters are adjusted for (fixed effects)."""
        return (
            self.dependence.group_of_row
            if self.dependence.errors == "clustered" and self._holds_groups
            else None
        )

    @cached_property
    def two_way(self) -> bool:
        """Whether a panel's groups and its time are both adjusted for."""
        return self._holds_groups and any(
            self.dependence.is_clock(each.variable, each.values) for each in self.covariates
        )

    def interval(self, estimate: "Estimate") -> Interval:
        if self.reweighting:
            return self.reweighting.interval(estimate, self.rows)
        return estimate.interval(self.dependence)

    def without_shared_shocks(self) -> Self:
        """With intervals that are clustered by group alone."""
        weighting = self.reweighting
        reweighting = weighting and weighting._replace(dependence=weighting.dependence.without_periods)
        return replace(self, dependence=self.dependence.without_periods, reweighting=reweighting)

    def weighted(self, weights: Floats | None) -> Self:
        """With the rows' weights multiplied by these."""
        if weights is None:
            return self
        product = self.weights * weights
        return replace(self, weights=product / product.mean())

    def take(self, rows: Flags) -> Self:
        """The same problem in some of its rows, with the same reference level."""
        exposure = self.exposure
        if exposure.variable.type != "continuous":
            exposure = replace(exposure, chosen_reference=exposure.reference)
        return (
            replace(
                self,
                response=self.response[rows],
                exposure=exposure.take(rows),
                covariates=tuple(each.take(rows) for each in self.covariates),
                further=tuple(each.take(rows) for each in self.further),
                weights=np.ones(np.count_nonzero(rows)),
                dependence=self.dependence.take(rows),
                rows=self.rows[rows],
            )
            ._checked()
            .weighted(self.weights[rows])
        )


def complete_rows(sample: Sample, names: Sequence[str]) -> Flags:
    """The rows that have all these variables, and a weight above 0."""
    rows = np.ones(len(sample.values), dtype=bool) if sample.weights is None else sample.weights > 0
    for name in names:
        rows &= ~np.isnan(sample.values[:, sample.names.index(name)])
    return rows
