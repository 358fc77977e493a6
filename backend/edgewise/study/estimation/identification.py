"""What the graph alone says: how an effect can be identified, and what is independent of what."""

from itertools import islice

from pydantic import BaseModel, Field

from edgewise.causal.equivalence import cpdag
from edgewise.causal.hidden_causes import with_hidden_nodes
from edgewise.causal.identification.adjustment import minimal_sets, optimal_set
from edgewise.causal.identification.estimand import EffectKind, Estimand, Variables
from edgewise.causal.identification.front_door import FrontDoors, front_door_sets
from edgewise.causal.identification.verdicts import why_no_set
from edgewise.causal.separation import separated
from edgewise.problems import Invalid, Notice
from edgewise.study.estimation.beliefs import Beliefs
from edgewise.study.estimation.credible_instruments import credible_instruments
from edgewise.study.estimation.default_set import default_set, is_drawn_by_hand
from edgewise.study.estimation.estimands import EffectQuery
from edgewise.study.fields import Name
from edgewise.study.inputs import Input
from edgewise.study.links import Arrow, as_arrows
from edgewise.study.snapshot import Snapshot

MOST_FRONT_DOORS = 10


class SetsQuery(EffectQuery):
    limit: int = Field(1000, ge=1, le=10_000, description="The most minimal sets to look for")


class AdjustmentSets(BaseModel):
    revision: int
    exposure: str
    outcome: str
    effect: EffectKind
    sets: list[Variables] = Field(description="Minimal sets, smallest first; `[[]]` when none is needed")
    complete: bool = Field(description="False when there are more than `limit`")
    optimal: Variables | None = Field(description="The set that gives the most precise estimate")
    why_none: str | None
    notices: list[Notice]


class InstrumentView(BaseModel):
    instrument: str
    given: Variables


class Identification(AdjustmentSets):
    """Instruments and front-door sets are sought for the total effect only."""

    default: Variables | None = Field(
        description="The set that estimates use: for a learned graph the most probably valid one, else the optimal. "
        "It does without covariates that are not worth the rows that their gaps cost"
    )
    validity: float | None = Field(description="For a learned graph, the probability that `default` is valid")
    affirmed: Variables = Field(
        description="Those of `default` that are there because they were said to affect both ends"
    )
    causal_edges: list[Arrow]
    forbidden: Variables = Field(description="Variables that no valid set holds")
    instruments: list[InstrumentView]
    front_door_sets: list[Variables]


class SeparationQuery(Input):
    x: Name
    y: Name
    given: list[str] = []


class Separation(BaseModel):
    revision: int
    separated: bool


class EquivalenceClass(BaseModel):
    """Unmeasured nodes count as ordinary ones, and knowledge is not used."""

    revision: int
    directed: list[Arrow]
    undirected: list[Arrow] = Field(description="As the graph directs them now")


def adjustment_sets(snapshot: Snapshot, query: SetsQuery) -> AdjustmentSets:
    return _sets(snapshot, query.estimand(snapshot), query.limit)


def identification_in(snapshot: Snapshot, beliefs: Beliefs, query: SetsQuery) -> Identification:
    estimand = query.estimand(snapshot)
    found, total = _sets(snapshot, estimand, query.limit), estimand.effect == "total"
    doors = front_door_sets(estimand, MOST_FRONT_DOORS) if total else FrontDoors([], complete=True)
    if not doors.complete:
        message = f"The search for front-door sets stopped after {len(doors.sets)}. There may be more."
        found.notices.append(Notice("more_front_door_sets", message))
    listed = credible_instruments(snapshot, beliefs, estimand) if total else ()
    default = default_set(snapshot, beliefs, estimand)
    return Identification(
        **dict(found),
        default=default.adjusted,
        validity=default.validity,
        affirmed=default.affirmed,
        causal_edges=as_arrows(sorted(estimand.causal_edges)),
        forbidden=estimand.in_order(estimand.forbidden - {estimand.exposure, estimand.outcome}),
        instruments=[InstrumentView(**each._asdict()) for each in listed],
        front_door_sets=doors.sets,
    )


def _sets(snapshot: Snapshot, estimand: Estimand, limit: int) -> AdjustmentSets:
    exposure, outcome = estimand.exposure, estimand.outcome
    sets, notices = list(islice(minimal_sets(estimand), limit + 1)), []
    if len(sets) > limit:
        message = (
            f"There are more than {limit:,} minimal sets. The rest, smaller ones perhaps, are not listed."
        )
        notices.append(Notice("more_sets", message))
    if not estimand.causal_edges:
        route = "no edge" if estimand.effect == "direct" else "no causal path"
        message = f"The graph has {route} from {exposure} to {outcome}, so it says that this effect is zero."
        if not is_drawn_by_hand(snapshot):
            message = (
                f"The graph has {route} from {exposure} to {outcome}. That says only that none has shown clearly, "
                "and not that there is no effect: go by the estimate and its interval."
            )
        notices.append(Notice("no_causal_path", message))
    for end in estimand.in_order(estimand.graph.latent & {exposure, outcome}):
        notices.append(
            Notice("unmeasured_end", f"{end} is not measured, so no data can estimate this effect.")
        )
    return AdjustmentSets(
        revision=snapshot.revision,
        exposure=exposure,
        outcome=outcome,
        effect=estimand.effect,
        sets=sorted(sets[:limit], key=len),
        complete=len(sets) <= limit,
        optimal=optimal_set(estimand),
        why_none=None if sets else why_no_set(estimand).reason,
        notices=notices,
    )


def separation(snapshot: Snapshot, query: SeparationQuery) -> Separation:
    given = set(query.given) - {""}
    snapshot.names.pair(query.x, query.y)
    for name in sorted(given):
        snapshot.names.id(name)
        if name in (query.x, query.y):
            raise Invalid("given_an_end", f"{name} is one of the pair. Take it out of `given`.")
    return Separation(
        revision=snapshot.revision, separated=separated(snapshot.graph, query.x, query.y, given)
    )


def equivalence_class(snapshot: Snapshot) -> EquivalenceClass:
    edges, directed = snapshot.graph.sorted_edges, cpdag(with_hidden_nodes(snapshot.graph)).directed
    return EquivalenceClass(
        revision=snapshot.revision,
        directed=as_arrows(edge for edge in edges if edge in directed),
        undirected=as_arrows(edge for edge in edges if edge not in directed),
    )
