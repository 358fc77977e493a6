"""From the graph to an effect: identifying it, and estimating it."""

from typing import Annotated

from fastapi import APIRouter, Query

from edgewise.api.access import Viewer
from edgewise.api.deps import LabDep
from edgewise.services.estimation import (
    adjustment_check,
    coefficients,
    effect_spread,
    effects,
    identification,
)
from edgewise.services.estimation.estimands import AdjustedQuery

router = APIRouter(prefix="/sessions/{session_id}", tags=["effects"])

Sets = Annotated[identification.SetsQuery, Query()]
Estimated = Annotated[effects.EstimateQuery, Query()]
Adjusted = Annotated[AdjustedQuery, Query()]


@router.get("/adjustment-sets")
def get_adjustment_sets(lab: LabDep, member: Viewer, query: Sets) -> identification.AdjustmentSets:
    """Give all minimal adjustment sets and the optimal one, or say why there is none."""
    return identification.adjustment_sets(lab, member, query)


@router.get("/identification")
def get_identification(lab: LabDep, member: Viewer, query: Sets) -> identification.Identification:
    """Give the adjustment sets, with the causal paths, instruments and front-door sets."""
    return identification.identify(lab, member, query)


@router.get("/adjustment-check")
def check_adjustment(lab: LabDep, member: Viewer, query: Adjusted) -> adjustment_check.AdjustmentCheck:
    """Say whether a set is valid, and give the biasing paths that it leaves open."""
    return adjustment_check.check_set(lab, member, query)


@router.get("/adjustment-doubts")
def get_doubts(lab: LabDep, member: Viewer, query: Adjusted) -> adjustment_check.Doubts:
    """Check a set again with edges reversed, associations as hidden causes, and pruned edges restored."""
    return adjustment_check.read_doubts(lab, member, query)


@router.get("/separation")
def get_separation(
    lab: LabDep, member: Viewer, query: Annotated[identification.SeparationQuery, Query()]
) -> identification.Separation:
    """Say whether the graph d-separates two variables given others."""
    return identification.separation(lab, member, query)


@router.get("/equivalence-class")
def get_equivalence_class(lab: LabDep, member: Viewer) -> identification.EquivalenceClass:
    """Split the edges into those that all equivalent graphs share and those that could be reversed."""
    return identification.equivalence_class(lab, member)


@router.get("/effect")
def get_effect(lab: LabDep, member: Viewer, query: Estimated) -> effects.EffectView:
    """Estimate an effect by regression adjustment, beside the unadjusted estimate."""
    return effects.estimate_effect(lab, member, query)


@router.get("/effect-spread")
def get_effect_spread(lab: LabDep, member: Viewer, query: Estimated) -> effect_spread.EffectSpread:
    """Estimate an effect in each of the graphs that the data and the answers leave plausible."""
    return effect_spread.effect_spread(lab, member, query)


@router.get("/coefficients")
def get_coefficients(lab: LabDep, member: Viewer) -> coefficients.Coefficients:
    """Give each edge's raw and standardised coefficient with its interval."""
    return coefficients.read_coefficients(lab, member)
