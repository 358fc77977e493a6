"""An effect within each level of a modifier, or each quarter of a number, with a test of the differences."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from edgewise.causal.estimation.effects import Effect
from edgewise.causal.estimation.estimators.difference_in_differences import DifferenceInDifferences
from edgewise.causal.estimation.influence import Estimate, wald_test
from edgewise.causal.estimation.plan import Fitted, Plan
from edgewise.causal.estimation.problem import Column, inestimable
from edgewise.causal.sample import Sample
from edgewise.causal.statistics.arrays import Flags
from edgewise.problems import Invalid

MOST_SUBGROUPS = 30


@dataclass(frozen=True)
class Subgroup:
    """`missing` says why it has no effects, and `supported` whether its overlap bears the target out."""

    level: str
    n_rows: int
    effects: list[Effect]
    missing: str | None = None
    supported: bool = True


@dataclass(frozen=True)
class Subgroups:
    """`p_values` are, by contrast, those of Wald's test that the effect is the same in all."""

    groups: list[Subgroup]
    p_values: dict[str, float]


def subgroups(sample: Sample, plan: Plan, modifier: str) -> Subgroups:
    """The plan's estimator, fitted anew in each subgroup. Give the plan a target, or each would choose its own."""
    problem = plan.problem(sample)
    groups, estimates, dependence = [], dict[str, list[Estimate]](), problem.dependence
    for level, rows in rows_by_level(Column.of(sample, modifier, problem.rows)).items():
        try:
            fitted = Fitted(plan, problem.take(rows))
        except Invalid as refusal:
            groups.append(Subgroup(level, int(rows.sum()), [], refusal.detail))
            continue
        if isinstance(fitted.fit, DifferenceInDifferences):
            dependence = dependence.without_periods
        supported = fitted.adjustment is None or fitted.adjustment.supports(fitted.adjustment.target)
        groups.append(Subgroup(level, int(rows.sum()), fitted.effects, supported=supported))
        for contrast, change in zip(fitted.contrasts, fitted.changes, strict=True):
            if change:
                estimate = change.estimate.among(rows).times(1 / contrast.unit)
                estimates.setdefault(contrast.label, []).append(estimate)
    p_values = {}
    for label, (first, *others) in estimates.items():
        size = max(np.abs(each.influence).max() for each in (first, *others)) or 1
        if differences := [(each - first).times(1 / size) for each in others]:
            p_values[label] = wald_test(differences, dependence).p_value
    return Subgroups(groups, p_values)


def rows_by_level(modifier: Column) -> dict[str, Flags]:
    """Each subgroup's rows, by its name."""
    values, variable = modifier.values, modifier.variable
    seen = np.unique(values[~np.isnan(values)])
    if len(seen) < 2:
        raise inestimable(
            f"{modifier.name} does not vary in the rows that can be used", "Choose another modifier."
        )
    if variable.type != "continuous":
        if len(seen) > MOST_SUBGROUPS:
            raise inestimable(
                f"{modifier.name} has over {MOST_SUBGROUPS} levels", "Merge some, or choose another."
            )
        return {variable.levels[int(level)]: values == level for level in seen}
    cuts = np.unique([-np.inf, *np.nanquantile(values, [0.25, 0.5, 0.75], method="lower"), np.inf])
    quarters = (rows for low, high in pairwise(cuts) if (rows := (values > low) & (values <= high)).any())
    return {f"{values[rows].min():.6g} to {values[rows].max():.6g}": rows for rows in quarters}
