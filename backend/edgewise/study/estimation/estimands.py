"""Which effect a request is about. What it leaves out is taken from the estimand that the session has stored."""

from typing import Self

from pydantic import Field

from edgewise.causal.estimation.problem import Target
from edgewise.causal.identification.estimand import EffectKind, Estimand, Variables
from edgewise.problems import Invalid
from edgewise.study.fields import Name
from edgewise.study.inputs import Input
from edgewise.study.snapshot import Snapshot
from edgewise.study.state import ChosenEstimand, EstimatorName
from edgewise.tables.spec import Combined


class EffectQuery(Input):
    exposure: Name | None = Field(None, description="Default: the session's")
    outcome: Name | None = Field(None, description="Default: the session's")
    effect: EffectKind | None = Field(None, description="Default: the session's, or else `total`")
    stored: bool = Field(
        True, description="Whether the session's estimand fills in what is left out, if this is its effect"
    )

    def filled(self, snapshot: Snapshot) -> Self:
        """With the ends, and with the session's choices if the ends and the kind are the session's."""
        ends, chosen = chosen_ends(snapshot), chosen_estimand(snapshot)
        exposure, outcome = self.exposure or ends[0], self.outcome or ends[1]
        if exposure is None or outcome is None:
            raise Invalid("no_effect_chosen", "Name an exposure and an outcome, here or in the session.")
        snapshot.names.pair(exposure, outcome)
        if not (self.stored and (exposure, outcome) == ends and self.effect in (None, chosen.effect)):
            chosen = ChosenEstimand()
        own = {name: value for name, value in self if value is not None}
        if own.keys() & {"estimator", "instrument"}:
            # These rule each other out, and an instrument's covariates are no adjustment set.
            same_route = own.get("instrument") == chosen.instrument and own.get("estimator") != "front_door"
            unfit = {"estimator", "instrument", *(() if same_route else ("adjust", "target"))}
            chosen = ChosenEstimand(**chosen.model_dump(exclude=unfit))
        stored = chosen.model_dump(include=set(type(self).model_fields))
        return self.model_copy(
            update=stored | own | {"exposure": exposure, "outcome": outcome, "stored": False}
        )

    def estimand(self, snapshot: Snapshot) -> Estimand:
        query = self.filled(snapshot)
        assert query.exposure and query.outcome and query.effect
        originals = _originals(snapshot, query.exposure, query.outcome)
        return Estimand(snapshot.graph, query.exposure, query.outcome, query.effect, originals).on(
            snapshot.graph
        )


class AdjustedQuery(EffectQuery):
    adjust: list[str] | None = Field(
        None,
        description="Repeat it for each variable; `adjust=` is the empty set. "
        "Default: the session's own set, or else the `default` of /identification",
    )

    def own_set(self, snapshot: Snapshot) -> Variables | None:
        """The set that is named here or in the session, if any."""
        estimand, adjust = self.estimand(snapshot), self.filled(snapshot).adjust
        if adjust is None:
            return None
        names = set(adjust) - {""}
        for name in sorted(names):
            snapshot.names.id(name)
            if name in (estimand.exposure, estimand.outcome):
                raise Invalid(
                    "adjusting_an_end", f"{name} is the exposure or the outcome. Take it out of the set."
                )
        return estimand.in_order(names)


class EstimateChoices(Input):
    level: str | None = Field(
        None, max_length=2000, description="For a categorical outcome. Default: its last level"
    )
    target: Target | None = Field(
        None,
        description="Whose effect. Default: `all`, unless the weights collapse. For a continuous exposure `all` is "
        "the average slope, and `overlap` the one that partialling out gives",
    )
    estimator: EstimatorName | None = Field(
        None, description="Default: `doubly_robust`, which is the regression where that is seen to be enough"
    )
    instrument: Name | None = Field(
        None, description="Estimate by two-stage least squares; `adjust` gives the covariates"
    )
    by: Name | None = Field(None, description="A modifier: the effect in each of its levels, or quarters")


class EstimateQuery(AdjustedQuery, EstimateChoices):
    pass


def _originals(snapshot: Snapshot, exposure: str, outcome: str) -> dict[str, str]:
    """For each end that is computed from one variable alone, that variable.

    An exposure that is cut from a number keeps it apart: the number may be what decides who is treated.
    """
    parts = snapshot.knowledge.parts
    found = {end: parts[end][0] for end in (exposure, outcome) if len(parts.get(end, ())) == 1}
    if not found or len({exposure, outcome, *found.values()}) < 2 + len(found):
        return {}
    combined = {each.name for each in snapshot.state.data.derived if isinstance(each, Combined)}
    return {
        each.name: found[each.name]
        for each in snapshot.variables
        if each.name in found and each.source not in combined and (each.name == outcome or not each.levels)
    }


def chosen_ends(snapshot: Snapshot) -> tuple[str | None, str | None]:
    """The session's exposure and outcome."""
    names, state = snapshot.names.present, snapshot.state
    return names.get(state.exposure or ""), names.get(state.outcome or "")


def chosen_estimand(snapshot: Snapshot) -> ChosenEstimand:
    """By name, and without the variables and the level that the session no longer has."""
    names, stored = snapshot.names.present, snapshot.state.estimand
    if stored == ChosenEstimand():
        return stored
    outcome = names.get(snapshot.state.outcome or "")
    levels = next((each.levels for each in snapshot.variables if each.name == outcome), ())
    return stored.model_copy(
        update={
            "adjust": stored.adjust and [names[id] for id in stored.adjust if id in names],
            "instrument": names.get(stored.instrument or ""),
            "by": names.get(stored.by or ""),
            "level": stored.level if stored.level in levels else None,
        }
    )
