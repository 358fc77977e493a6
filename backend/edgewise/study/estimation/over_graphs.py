"""The effect over the graphs that one respondent's answers leave plausible, and the question aimed at it."""

from collections.abc import Set
from dataclasses import dataclass
from math import isnan

from edgewise.causal.estimation.intervals import Interval
from edgewise.causal.estimation.over_graphs.aimed_question import aimed_question
from edgewise.causal.estimation.over_graphs.drawn_effects import DrawnEffects
from edgewise.causal.estimation.results import Result
from edgewise.causal.graph import Pair
from edgewise.problems import Invalid
from edgewise.study.estimation.beliefs import Beliefs
from edgewise.study.estimation.default_set import is_drawn_by_hand
from edgewise.study.estimation.estimands import EstimateQuery, chosen_ends
from edgewise.study.estimation.estimates import estimates_of
from edgewise.study.estimation.plans import Planned, plan_for
from edgewise.study.estimation.unconfirmed import unconfirmed
from edgewise.study.snapshot import Snapshot
from edgewise.wording import significant

MOST_VARIABLES_UNASKED = 25
"""For a larger graph that was drawn by hand, with no answers, drawing other graphs is not worth the wait."""

MOST_UNIDENTIFIED = 0.5


@dataclass(frozen=True)
class OverGraphs:
    """An interval for each contrast, or none if most graphs leave the effect `unidentified`.

    `no_effect` is the share of the others in which the exposure cannot affect the outcome.
    """

    intervals: list[Interval]
    unidentified: float
    is_headline: bool
    no_effect: float = 0.0


@dataclass(frozen=True)
class Aimed:
    """`settled` says that further answers would hardly move the effect."""

    x: str
    y: str
    why: str
    settled: bool


def over_graphs(snapshot: Snapshot, beliefs: Beliefs, planned: Planned, result: Result) -> OverGraphs | None:
    """In a guided session, for an estimate by adjustment."""
    if snapshot.state.loop.strategy != "guided" or planned.plan.further:
        return None
    hers_alone = is_drawn_by_hand(snapshot) and not beliefs.has_answers
    if hers_alone and len(snapshot.critic.names) > MOST_VARIABLES_UNASKED:
        return None
    drawn = _drawn(snapshot, beliefs, planned, result)
    if drawn.unidentified > MOST_UNIDENTIFIED:
        return OverGraphs([], drawn.unidentified, is_headline=False)
    intervals = [drawn.mixture(each.adjusted.contrast, each.adjusted.raw) for each in result.contrasts]
    return OverGraphs(intervals, drawn.unidentified, not hers_alone, float(1 - drawn.has_effect.mean()))


def aimed(snapshot: Snapshot, beliefs: Beliefs, closed: Set[Pair]) -> Aimed | None:
    """None if no effect is chosen, if it cannot be estimated by adjustment, or if no open pair is in doubt."""
    if not all(chosen_ends(snapshot)):
        return None
    try:
        planned = plan_for(snapshot, beliefs, EstimateQuery())
        if planned.plan.further:
            return None
        result = estimates_of(snapshot).effect(planned.plan)
        drawn = _drawn(snapshot, beliefs, planned, result)
    except Invalid:
        return None
    exposure, outcome = planned.plan.exposure, planned.plan.outcome
    first = result.first_effect
    found = aimed_question(
        beliefs.posterior(exposure, outcome),
        drawn,
        first.contrast,
        first.raw,
        (exposure, outcome),
        beliefs.respondent,
        closed,
    )
    effect = f"the effect of {exposure} on {outcome}"
    if (found is None or found.settled) and (
        check := unconfirmed(snapshot, beliefs, planned, result, closed)
    ):
        why = f"This bears on whether to adjust {effect} for {check.variable}. So far only the data decide that."
        return Aimed(check.variable, check.end, why, settled=False)
    if found is None:
        return None
    x, y = found.x, found.y
    cases = zip((f"{x} affects {y}", f"{y} affects {x}", "neither does"), found.effects, strict=True)
    shown = list(cases)[: 2 if {x, y} == {exposure, outcome} else 3]
    known = [(case, significant(size)) for case, size in shown if not isnan(size)]
    if found.settled:
        why = f"You could stop here: further answers would hardly move {effect}."
    elif len({size for _, size in known}) > 1:
        (case, size), *others = known
        why = f"If {case}, {effect} is about {size}; {'; '.join(f'if {each}, {other}' for each, other in others)}."
    elif {x, y} == {exposure, outcome}:
        why = f"This is the effect that you want to know, and the data alone leave open whether {exposure} has one."
    else:
        why = f"Of all pairs, this one bears most on {effect}."
    return Aimed(x, y, why, found.settled)


def _drawn(snapshot: Snapshot, beliefs: Beliefs, planned: Planned, result: Result) -> DrawnEffects:
    estimand, plan = planned.estimand, planned.plan
    kept, avoided = beliefs.common_causes(estimand), planned.chosen.avoided
    posterior = beliefs.posterior(estimand.exposure, estimand.outcome)
    return DrawnEffects.of(posterior, estimand, snapshot.critic.rows(), plan, result, kept, avoided)
