"""The one set that an effect is adjusted for, unless the user names her own."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from edgewise.causal.dependence import Dependence
from edgewise.causal.estimation.gappy_covariates import sparing_rows
from edgewise.causal.estimation.over_graphs.drawn_effects import known_to_be_later
from edgewise.causal.identification.adjustment import is_valid, optimal_set
from edgewise.causal.identification.estimand import Estimand, Variables
from edgewise.causal.identification.likely_set import PlausibleEstimands
from edgewise.causal.posterior.draws import Posterior
from edgewise.causal.posterior.plausible_graphs import plausible_graphs
from edgewise.study.estimation.beliefs import Beliefs
from edgewise.study.estimation.estimands import AdjustedQuery
from edgewise.study.snapshot import Snapshot

_VALIDITY_FOR_ROWS = 0.1
"""How much of its probability a set may lose to spare rows. In so few graphs an edge is weak, and so is its bias."""


@dataclass(frozen=True)
class ChosenSet:
    """`adjusted` is None if no set is valid. `validity` is its probability, where the graph is a learned one.

    `affirmed` are the variables that were added on the respondent's word, and `avoided` those left out for their gaps.
    """

    adjusted: Variables | None
    validity: float | None = None
    affirmed: Variables = ()
    avoided: Variables = ()


def is_drawn_by_hand(snapshot: Snapshot) -> bool:
    """Whether a missing edge is somebody's claim. In a learned graph it says only that the data showed too little."""
    origins = {edge.origin for edge in snapshot.edges.values()}
    return not snapshot.has_data or (bool(origins) and origins <= {"drawn", "knowledge"})


def is_learned(snapshot: Snapshot, beliefs: Beliefs) -> bool:
    """Whether an edge came from a proposal or a start, or the answers' proposal has yet to be accepted."""
    if not snapshot.has_data:
        return False
    if snapshot.graph.edges - snapshot.knowledge.required:
        return any(edge.origin == "algorithm" for edge in snapshot.edges.values())
    return snapshot.state.loop.strategy == "guided" and beliefs.has_answers


def set_for(snapshot: Snapshot, beliefs: Beliefs, query: AdjustedQuery) -> ChosenSet:
    """The query's own set, or else the default."""
    estimand, own = query.estimand(snapshot), query.own_set(snapshot)
    if own is None:
        return default_set(snapshot, beliefs, estimand)
    plausible = _plausible(snapshot, beliefs, estimand)
    return ChosenSet(own, plausible.validity(own) if plausible else None)


def default_set(snapshot: Snapshot, beliefs: Beliefs, estimand: Estimand) -> ChosenSet:
    """For a learned graph, the set that is most probably valid, with affirmed common causes and a panel's time.

    Any other graph keeps its optimal set. Either does without covariates that are not worth their gaps.
    """
    plausible = _plausible(snapshot, beliefs, estimand)
    best = plausible.likeliest_set if plausible else None
    if best is None and (best := optimal_set(estimand)) is None:
        return ChosenSet(None)
    if plausible is None:
        adjusted = _sparing_rows(snapshot, estimand, best, partial(is_valid, estimand))
        return ChosenSet(adjusted, avoided=estimand.in_order({*best} - {*adjusted}))
    causes = beliefs.common_causes(estimand)
    affirmed = tuple(name for name in causes if name not in best and not plausible.follows(name))
    clocks = (name for name in _clocks(snapshot, estimand) if not plausible.follows(name))
    best = estimand.in_order({*best, *affirmed, *clocks})

    def will_do(names: Collection[str]) -> bool:
        keeps_causes = all(name in names for name in causes if name in best)
        return keeps_causes and plausible.validity(names) >= validity - _VALIDITY_FOR_ROWS

    validity = plausible.validity(best)
    adjusted = _sparing_rows(snapshot, estimand, best, will_do)
    avoided = estimand.in_order({*best} - {*adjusted})
    return ChosenSet(
        adjusted, validity if adjusted == best else plausible.validity(adjusted), affirmed, avoided
    )


def _clocks(snapshot: Snapshot, estimand: Estimand) -> list[str]:
    """The variables that tell a panel's time, unless all groups have one exposure at a time.

    A search looks for a year's line or curve, and so misses what each year does to all groups.
    """
    critic = snapshot.critic
    clocks = [name for name in estimand.adjustable if critic.statistics.clocks[critic.index[name]]]
    if not clocks:
        return []
    sample = critic.rows()
    exposure = sample.values[:, critic.index[estimand.exposure]]
    seen = ~np.isnan(exposure)
    return clocks if Dependence.among(sample, seen).varies_within_periods(exposure[seen]) else []


def _sparing_rows(
    snapshot: Snapshot, estimand: Estimand, adjusted: Variables, will_do: Callable[[Collection[str]], bool]
) -> Variables:
    measured = snapshot.has_data and not estimand.graph.latent & {estimand.exposure, estimand.outcome}
    if measured and any(each.n_missing and each.name in adjusted for each in snapshot.variables):
        return sparing_rows(snapshot.critic, estimand, adjusted, will_do)
    return adjusted


def _plausible(snapshot: Snapshot, beliefs: Beliefs, estimand: Estimand) -> PlausibleEstimands | None:
    if estimand.graph.latent & {estimand.exposure, estimand.outcome} or not is_learned(snapshot, beliefs):
        return None
    return _in_draws(beliefs.posterior(estimand.exposure, estimand.outcome), estimand)


@lru_cache(maxsize=4)
def _in_draws(posterior: Posterior, estimand: Estimand) -> PlausibleEstimands:
    return PlausibleEstimands(estimand, plausible_graphs(posterior), known_to_be_later(posterior, estimand))
