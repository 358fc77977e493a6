"""Adjustment sets, by the complete criterion of Shpitser, VanderWeele and Robins."""

from collections.abc import Collection, Iterator

from edgewise.causal.identification.estimand import Estimand, Variables
from edgewise.causal.identification.moral_graph import MoralGraph
from edgewise.causal.separation import separated


def is_valid(estimand: Estimand, adjusted: Collection[str]) -> bool:
    """The set holds nothing forbidden or unmeasured, and blocks every biasing path, selection's too."""
    held = estimand.selected.union(adjusted)
    return (
        not estimand.distorting_selection
        and estimand.adjustable.issuperset(held - estimand.selected)
        and separated(estimand.back_door_graph, estimand.exposure, estimand.outcome, held)
    )


def minimal_sets(estimand: Estimand) -> Iterator[Variables]:
    """Every valid set that has no valid subset. There can be exponentially many."""
    return iter(()) if estimand.distorting_selection else _seen_from_outcome(estimand).minimal_separators()


def optimal_set(estimand: Estimand, without: Collection[str] = ()) -> Variables | None:
    """The valid set that gives the most precise estimate, or None if no set is valid.

    It is the other causes of the outcome and of the mediators (Henckel, Perković & Maathuis). Where some
    of those are hidden it is the best set of ancestors of the two ends (Smucler, Sapienza & Rotnitzky).
    To do `without` some variables is to take them as hidden.
    """
    return None if estimand.distorting_selection else _seen_from_outcome(estimand, without).boundary()


def _seen_from_outcome(estimand: Estimand, without: Collection[str] = ()) -> MoralGraph:
    allowed = estimand.adjustable.difference(without)
    return MoralGraph(
        estimand.back_door_graph, estimand.outcome, estimand.exposure, allowed, estimand.selected
    )
