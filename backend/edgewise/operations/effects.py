"""From the graph to an effect: identifying it, and estimating it."""

from functools import partial

from edgewise.operations.table import Operations
from edgewise.study.caller import Caller
from edgewise.study.estimation import (
    adjustment_check,
    coefficients,
    effect_spread,
    effects,
    identification,
    parts,
)
from edgewise.study.estimation.estimands import AdjustedQuery, EstimateQuery
from edgewise.study.estimation.views import EffectView
from edgewise.study.loop.posteriors import beliefs_of, posterior_without_edges
from edgewise.study.snapshot import Snapshot

operations = Operations("effects")


@operations.read("/adjustment-sets")
def get_adjustment_sets(snapshot: Snapshot, query: identification.SetsQuery) -> identification.AdjustmentSets:
    """Give all minimal adjustment sets and the optimal one, or say why there is none."""
    return identification.adjustment_sets(snapshot, query)


@operations.read("/identification")
def get_identification(
    snapshot: Snapshot, caller: Caller, query: identification.SetsQuery
) -> identification.Identification:
    """Give the adjustment sets, with the causal paths, instruments and front-door sets."""
    return identification.identification_in(snapshot, beliefs_of(snapshot, caller.id), query)


@operations.read("/adjustment-check")
def check_adjustment(
    snapshot: Snapshot, caller: Caller, query: AdjustedQuery
) -> adjustment_check.AdjustmentCheck:
    """Say whether a set is valid, and give the biasing paths that it leaves open."""
    return adjustment_check.check_set(snapshot, beliefs_of(snapshot, caller.id), query)


@operations.read("/adjustment-doubts")
def get_doubts(snapshot: Snapshot, caller: Caller, query: AdjustedQuery) -> adjustment_check.Doubts:
    """Check a set again with edges reversed, associations as hidden causes, and pruned edges restored."""
    return adjustment_check.read_doubts(snapshot, beliefs_of(snapshot, caller.id), query)


@operations.read("/separation")
def get_separation(snapshot: Snapshot, query: identification.SeparationQuery) -> identification.Separation:
    """Say whether the graph d-separates two variables given others."""
    return identification.separation(snapshot, query)


@operations.read("/equivalence-class")
def get_equivalence_class(snapshot: Snapshot) -> identification.EquivalenceClass:
    """Split the edges into those that all equivalent graphs share and those that could be reversed."""
    return identification.equivalence_class(snapshot)


@operations.read("/effect")
def get_effect(snapshot: Snapshot, caller: Caller, query: EstimateQuery) -> EffectView:
    """Estimate an effect, with overlap, balance and sensitivity. By default it is doubly robust and cross-fitted."""
    return effects.effect_in(snapshot, beliefs_of(snapshot, caller.id), query)


@operations.read("/mediation")
def get_mediation(snapshot: Snapshot, caller: Caller, query: EstimateQuery) -> parts.MediationView:
    """Split the total effect into the direct and the indirect one, and give the share mediated."""
    return parts.mediation_in(snapshot, beliefs_of(snapshot, caller.id), query)


@operations.read("/dose-response")
def get_dose_response(snapshot: Snapshot, caller: Caller, query: EstimateQuery) -> parts.DoseResponse:
    """Give the mean outcome if every row had one dose of a continuous exposure, for a range of doses."""
    return parts.dose_response_in(snapshot, beliefs_of(snapshot, caller.id), query)


@operations.read("/effect-spread")
def get_effect_spread(snapshot: Snapshot, caller: Caller, query: EstimateQuery) -> effect_spread.EffectSpread:
    """Estimate an effect in each of the graphs that the data and the answers leave plausible."""
    unheld = partial(posterior_without_edges, snapshot, caller.id)
    return effect_spread.effect_spread(snapshot, beliefs_of(snapshot, caller.id), unheld, query)


@operations.read("/coefficients")
def get_coefficients(snapshot: Snapshot) -> coefficients.Coefficients:
    """Give each edge's raw and standardised coefficient with its interval."""
    return coefficients.read_coefficients(snapshot)
