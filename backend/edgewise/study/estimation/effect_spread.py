"""How the chosen effect varies over the graphs that the data and the answers leave plausible."""

from collections.abc import Callable
from dataclasses import replace

from pydantic import BaseModel, Field

from edgewise.causal.graph import Edge
from edgewise.causal.identification.doubts import sets_across
from edgewise.causal.identification.estimand import Variables
from edgewise.causal.posterior.draws import Posterior
from edgewise.causal.posterior.plausible_graphs import plausible_graphs
from edgewise.problems import Invalid
from edgewise.study.estimation.beliefs import Beliefs
from edgewise.study.estimation.default_set import set_for
from edgewise.study.estimation.estimands import EstimateQuery
from edgewise.study.estimation.estimates import estimates_of
from edgewise.study.estimation.plans import plan_for
from edgewise.study.estimation.sentences import contrast_label
from edgewise.study.estimation.views import IntervalView
from edgewise.study.snapshot import Snapshot

MOST_SETS = 8


class PlausibleEstimate(BaseModel):
    share: float = Field(description="Of the plausible graphs")
    adjusted: Variables
    contrasts: dict[str, IntervalView]


class EffectSpread(BaseModel):
    """The shares sum to 1. Each plausible graph keeps the session's hidden causes, but no edge for being drawn."""

    revision: int
    estimates: list[PlausibleEstimate] = Field(description="One for each adjustment set, commonest first")
    no_effect: float = Field(description="The share of graphs in which the exposure has no such effect")
    unidentified: float = Field(
        description="The share in which hidden causes leave no valid set, or the rows no estimate"
    )
    unlisted: float = Field(description=f"The share that needs a set past the {MOST_SETS} commonest")


def effect_spread(
    snapshot: Snapshot, beliefs: Beliefs, draw: Callable[[Edge], Posterior], query: EstimateQuery
) -> EffectSpread:
    query = query.filled(snapshot)
    estimand, preferred = query.estimand(snapshot), set_for(snapshot, beliefs, query).adjusted or ()
    plan = plan_for(snapshot, beliefs, query.model_copy(update={"adjust": preferred})).plan
    if plan.further:
        raise Invalid("adjustment_only", "The spread is over adjustment sets. Leave out the other route.")
    posterior = draw((plan.exposure, plan.outcome))
    shares, no_effect, unidentified = sets_across(plausible_graphs(posterior), estimand, preferred)
    commonest = sorted(shares, key=lambda adjusted: -shares[adjusted])
    estimates = []
    for adjusted in commonest[:MOST_SETS]:
        try:
            found = estimates_of(snapshot).effect(replace(plan, adjusted=adjusted))
        except Invalid:
            unidentified += shares[adjusted]
            continue
        contrasts = {
            contrast_label(snapshot, plan.exposure, each.adjusted.contrast): IntervalView.of(
                each.adjusted.raw
            )
            for each in found.contrasts
        }
        estimates.append(PlausibleEstimate(share=shares[adjusted], adjusted=adjusted, contrasts=contrasts))
    return EffectSpread(
        revision=snapshot.revision,
        estimates=estimates,
        no_effect=no_effect,
        unidentified=unidentified,
        unlisted=sum(shares[adjusted] for adjusted in commonest[MOST_SETS:]),
    )
