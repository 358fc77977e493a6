"""The variables that bear on an effect, and whose place before or after the exposure nobody has stated.

On real tables the plausible graphs can agree on a wrong direction, and then no answer seems worth asking for. So the
expert is asked about each such variable before she is told to stop.
"""

from collections.abc import Set
from typing import NamedTuple

import numpy as np

from edgewise.causal.estimation.over_graphs.aimed_question import SMALL_MOVE
from edgewise.causal.estimation.over_graphs.linear_effects import LinearEffects
from edgewise.causal.estimation.problem import Problem
from edgewise.causal.estimation.results import Result
from edgewise.causal.graph import Graph, Pair, pair
from edgewise.causal.statistics.arrays import largest_first
from edgewise.study.estimation.beliefs import Beliefs
from edgewise.study.estimation.plans import Planned
from edgewise.study.snapshot import Snapshot

MOST_ASKED = 16
"""Pairs with the exposure or the outcome. After so many, the rest is left to the data."""


class Unconfirmed(NamedTuple):
    variable: str
    end: str
    """The exposure or the outcome: what it is to be asked about with."""


def unconfirmed(
    snapshot: Snapshot, beliefs: Beliefs, planned: Planned, result: Result, closed: Set[Pair]
) -> Unconfirmed | None:
    """Of those that move the effect, or that the data make direct effects of the exposure, the one that moves it most.

    One that is said to affect the exposure, and is not adjusted for, is asked about with the outcome, if it moves
    the effect or the data make it a direct cause of the outcome.
    """
    plan, posterior = planned.plan, beliefs.posterior(planned.plan.exposure, planned.plan.outcome)
    model = posterior.model
    x, y, index = plan.exposure, plan.outcome, model.data.index
    if sum(not each.isdisjoint((x, y)) for each in closed) >= MOST_ASKED:
        return None
    stated = Graph.of(snapshot.graph.nodes, beliefs.affects)
    before, after = stated.ancestors([x]), stated.descendants([x, y])
    ends = {}
    for name in index.keys() - {x, y, *planned.estimand.original_ends} - after:
        if name in before:
            if name not in plan.adjusted and model.allowed[index[name], index[y]]:
                ends[name] = y
        elif model.allowed[index[x], index[name]] and model.allowed[index[name], index[x]]:
            ends[name] = x
    if not (names := [name for name in index if name in ends and pair(name, ends[name]) not in closed]):
        return None

    sample, adjusted = snapshot.critic.rows(), set(plan.adjusted)
    problem, contrast = Problem.of(sample, x, y, (), plan.level), result.first_effect.contrast
    linear = LinearEffects(sample, problem, sorted(adjusted.union(names)), result)
    if contrast not in linear.contrasts:
        return None
    sets = [adjusted, *(adjusted ^ {name} for name in names)]
    estimates = np.array([linear.given(sorted(each))[0][linear.contrasts.index(contrast)] for each in sets])
    moves = np.abs(estimates[1:] - estimates[0])
    for at in largest_first(moves):
        name = names[at]
        linked = posterior.probability((x, name) if ends[name] == x else (name, y)) > 0.5
        if linked or moves[at] > SMALL_MOVE * result.first_effect.raw.standard_error:
            return Unconfirmed(name, ends[name])
    return None
