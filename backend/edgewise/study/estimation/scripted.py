"""The chosen effect as an exported script needs it."""

from dataclasses import replace

import numpy as np

from edgewise.causal.dependence import Dependence
from edgewise.causal.estimation.contrasts import contrasts
from edgewise.causal.estimation.effects import Effect
from edgewise.causal.estimation.learners.folds import hides_levels
from edgewise.causal.estimation.problem import Column, Problem
from edgewise.causal.estimation.subgroups import Subgroup, rows_by_level
from edgewise.formats.scripts import TIME, ScriptedContrast, ScriptedEffect, ScriptedStage, ScriptedSubgroup
from edgewise.problems import Invalid
from edgewise.study.estimation.beliefs import Beliefs
from edgewise.study.estimation.estimands import EstimateQuery, chosen_ends
from edgewise.study.estimation.estimates import estimates_of
from edgewise.study.estimation.plans import plan_for
from edgewise.study.snapshot import Snapshot

_MOST_MODIFIER_LEVELS = 5


def scripted_effect(snapshot: Snapshot, beliefs: Beliefs) -> ScriptedEffect | str | None:
    """Or the reason why it cannot be estimated; None with no data or no chosen effect."""
    if not (snapshot.has_data and all(chosen_ends(snapshot))):
        return None
    query, estimates = EstimateQuery().filled(snapshot), estimates_of(snapshot)
    try:
        planned = plan_for(snapshot, beliefs, query)
        result = estimates.effect(plan := planned.plan)
        groups = estimates.subgroups(replace(plan, target=result.target), query.by).groups if query.by else []
    except Invalid as refusal:
        return refusal.detail
    problem = plan.problem(sample := snapshot.critic.rows())
    with_levels = problem.exposure.variable.type != "continuous"
    columns, bent = [each for each in problem.columns if not each.added], result.shapes.curved
    covariates = [each for each in problem.covariates if not each.added]
    if bent and result.method == "front_door":
        bent += (plan.exposure,)
    return ScriptedEffect(
        kind=planned.estimand.effect,
        exposure=plan.exposure,
        outcome=plan.outcome,
        adjusted=list(plan.adjusted),
        further=list(plan.further),
        method="difference_in_differences" if result.in_differences else result.method,
        target="compliers" if result.method == "instrumental" else result.target,
        level=plan.level,
        reference=problem.exposure.reference if with_levels else None,
        contrasts=_contrasts(problem, [found.adjusted for found in result.contrasts]),
        errors=result.errors,
        grouped=sample.runs is not None,
        periods=problem.dependence.period_of_row is not None
        and Dependence.among(sample).period_of_row is not None,
        lagged=result.lagged,
        trended=result.trended,
        fixed_groups=result.in_differences
        or (result.method == "regression" and not result.binary and problem.fixed_groups is not None),
        whole_groups=not hides_levels(problem),
        weighted=result.weighted,
        curved=[
            each.name for each in columns if each.variable.curved or (each.name in bent and _is_smooth(each))
        ],
        smooth=[each.name for each in covariates if _is_smooth(each)] + [TIME] * result.trended,
        modifiers=[each.name for each in covariates if len(each.variable.levels) <= _MOST_MODIFIER_LEVELS],
        products=list(map(list, result.shapes.products)),
        stages=[
            ScriptedStage(list(each.lacking), list(each.predictors), list(map(list, each.products)))
            for each in (problem.reweighting.stages if problem.reweighting else ())
        ],
        by=query.by,
        subgroups=_subgroups(problem, Column.of(sample, query.by, problem.rows), groups) if query.by else [],
    )


def _is_smooth(column: Column) -> bool:
    """A spline's knots lie at quantiles, which must differ."""
    knots = np.quantile(column.values, np.linspace(0, 1, 13))
    return column.variable.type == "continuous" and bool(np.diff(knots).all())


def _contrasts(problem: Problem, effects: list[Effect]) -> list[ScriptedContrast]:
    """Those that the session could estimate. A script makes a continuous exposure's by itself."""
    if problem.exposure.variable.type == "continuous":
        return []
    return [
        ScriptedContrast(each.label, [int(level[0]) for level in each.settings], each.weights.tolist())
        for each, effect in zip(contrasts(problem.exposure), effects, strict=False)
        if not effect.missing
    ]


def _subgroups(problem: Problem, modifier: Column, groups: list[Subgroup]) -> list[ScriptedSubgroup]:
    return [
        ScriptedSubgroup(
            group.level,
            float(modifier.values[rows].min()),
            float(modifier.values[rows].max()),
            _contrasts(problem.take(rows), group.effects),
        )
        for group, rows in zip(groups, rows_by_level(modifier).values(), strict=True)
        if not group.missing
    ]
