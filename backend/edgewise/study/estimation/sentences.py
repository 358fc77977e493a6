"""An estimate in one sentence, with its units, any logarithm, the outcome's level and the population."""

from math import expm1, isfinite, log
from typing import Literal

from edgewise.causal.estimation.intervals import Interval
from edgewise.causal.estimation.results import ContrastResult, Result
from edgewise.study.estimation.plans import Planned
from edgewise.study.snapshot import Snapshot
from edgewise.tables.preparation import VariableInfo
from edgewise.wording import counted, listing, significant


def contrast_label(snapshot: Snapshot, exposure: str, label: str) -> str:
    """A slope in a transformed variable says so."""
    transform = _transform(_variable(snapshot, exposure))
    return {"log": "per unit of the logarithm", "rank": "per whole range of ranks"}.get(
        transform or "", label
    )


def population(snapshot: Snapshot, planned: Planned, result: Result, contrast: ContrastResult) -> str:
    exposure, rows = planned.plan.exposure, counted(result.n_rows, "row")
    if result.method == "instrumental":
        return f"among the rows whose {exposure} responds to {planned.plan.further[0]} (the compliers)"
    if result.target == "treated":
        side = contrast.sides[0] if contrast.sides else None
        return "among the treated" + (
            f", the {counted(side.n_rows, 'row')} where {exposure} is {side.level}" if side else ""
        )
    if result.target == "overlap":
        return f"in the overlap: the {rows}, each weighted by how freely {exposure} varies among rows like it"
    weighted = f"the population that the {rows} are weighted to stand for"
    plain = (
        f"all {rows}"
        if result.n_rows == snapshot.analysis.preparation.n_rows
        else f"the {rows} that can be used"
    )
    return f"on average over {weighted if result.weighted or result.reweighted else plain}"


def sentence(
    snapshot: Snapshot,
    planned: Planned,
    result: Result,
    contrast: ContrastResult,
    size: Interval,
    over_graphs: bool,
) -> str:
    if contrast.adjusted.missing:
        return f"{contrast.adjusted.missing}."
    plan, direct = planned.plan, planned.estimand.effect == "direct"
    cause, outcome = _variable(snapshot, plan.exposure), _variable(snapshot, plan.outcome)
    changed, unit = _measure(outcome), _unit(outcome)
    if plan.level is not None:
        changed, unit = f"the probability that {outcome.name} is {outcome.levels[plan.level]}", ""
    causal = over_graphs or planned.flaw is None or planned.chosen.validity is not None
    verb = (
        f"{'directly ' * direct}changes {changed} by" if causal else f"goes with a difference in {changed} of"
    )
    bounded = isfinite(size.low) and isfinite(size.high)
    ends = f"{significant(size.low)} to {significant(size.high)}" if bounded else "unbounded"
    mediators = [
        name for name in plan.adjusted if direct and name in planned.estimand.graph.descendants([cause.name])
    ]
    parts = [
        f"{_step(cause, contrast.adjusted.contrast)} {verb} {significant(size.estimate)}{unit} "
        f"(95% interval{' over the plausible graphs' * over_graphs}: {ends})",
        mediators and f"with {listing(mediators)} held fixed",
        result.lagged and "within one step of time",
        population(snapshot, planned, result, contrast),
    ]
    relative = _in_percent(cause, outcome, size.estimate, unit if plan.level is None else None)
    return f"{', '.join(part for part in parts if part)}.{relative}"


def _step(cause: VariableInfo, label: str) -> str:
    if label == "per level":
        return f"Raising {cause.name} by one level"
    if label != "per unit":
        level = next(
            each
            for each in sorted(cause.levels, key=len, reverse=True)
            if label.startswith(f"{each} against ")
        )
        return f"Setting {cause.name} to {level} rather than {label.removeprefix(f'{level} against ')}"
    if _transform(cause) == "rank":
        return f"Raising {cause.name} from its lowest rank to its highest"
    return f"Raising {_measure(cause)} by 1{_unit(cause)}"


def _measure(variable: VariableInfo) -> str:
    if _transform(variable) == "log":
        unit = (variable.unit or "").removeprefix("log").strip()
        return f"the natural logarithm of {variable.name}{f' (in {unit})' if unit else ''}"
    return f"the rank of {variable.name}, from 0 to 1," if _transform(variable) == "rank" else variable.name


def _unit(variable: VariableInfo) -> str:
    if variable.type == "ordinal" and not variable.numbers:
        return " levels"
    return f" {variable.unit}" if variable.unit and not _transform(variable) else ""


def _in_percent(cause: VariableInfo, outcome: VariableInfo, slope: float, unit: str | None) -> str:
    """What a logarithm means, in a second sentence. `unit` is None for a probability."""
    of_cause, of_outcome = (_transform(each) == "log" for each in (cause, outcome))
    change = slope * log(1.1) if of_cause else slope
    if not (of_cause or of_outcome) or (abs(change) > 20 and of_outcome):
        return ""
    step = f"10% more {cause.name}" if of_cause else "that"
    if of_outcome:
        lead = "That is an elasticity:" if of_cause else "So"
        return f" {lead} {step} changes {outcome.name} by {significant(100 * expm1(change))}%."
    return (
        f" So {step} changes {'it' if unit is None else outcome.name} by {significant(change)}{unit or ''}."
    )


def _variable(snapshot: Snapshot, name: str) -> VariableInfo:
    return next(each for each in snapshot.variables if each.name == name)


def _transform(variable: VariableInfo) -> Literal["log", "rank"] | None:
    """As the unit records it. A column that was logged before upload is treated alike if its unit says so."""
    unit = variable.unit or ""
    if variable.type != "continuous":
        return None
    return "rank" if unit == "rank" else "log" if unit.split(" ")[0] == "log" else None
