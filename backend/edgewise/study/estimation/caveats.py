"""What a reader of an estimate must be told."""

from collections.abc import Iterator

from edgewise.causal.estimation.results import Result
from edgewise.causal.estimation.subgroups import Subgroups
from edgewise.problems import Notice
from edgewise.study.estimation.default_set import is_drawn_by_hand
from edgewise.study.estimation.estimands import EstimateQuery
from edgewise.study.estimation.over_graphs import OverGraphs
from edgewise.study.estimation.plans import Planned
from edgewise.study.snapshot import Snapshot
from edgewise.tables.column_names import hint
from edgewise.wording import counted, listing

WEAK_F = 10
UNBALANCED = 0.25
ONE_TAIL = 0.025


def caveats(
    snapshot: Snapshot,
    query: EstimateQuery,
    planned: Planned,
    result: Result,
    mixed: OverGraphs | None,
    groups: Subgroups,
) -> list[Notice]:
    return [
        *_of_the_graph(snapshot, planned, result),
        *_of_the_rows(snapshot, planned, result),
        *_of_the_time(snapshot, planned, result),
        *_of_the_shapes(result),
        *_of_the_overlap(planned, result),
        *_of_the_modifier(planned, query.by, groups),
        *_of_the_interval(planned, mixed),
    ]


def _of_the_graph(snapshot: Snapshot, planned: Planned, result: Result) -> Iterator[Notice]:
    for end, original in planned.estimand.originals.items():
        yield Notice(
            "stand_in", f"{end} is computed from {original} alone, so the two count as one variable here."
        )
    validity = planned.chosen.validity
    if planned.flaw and validity is not None and validity >= 0.5:
        message = f"The set is valid in {validity:.0%} of the plausible graphs, but not in the one drawn."
        yield Notice("invalid_set", f"{message} {planned.flaw}")
    elif planned.flaw:
        lead = (
            "This is not"
            if is_drawn_by_hand(snapshot)
            else "If the drawn graph is right, its estimate is not"
        )
        yield Notice("invalid_set", f"{lead} the causal effect. {planned.flaw}")
    elif not planned.estimand.causal_edges and result.denies_zero and snapshot.graph.edges:
        message = (
            "The graph says that this effect is zero, and the data disagree: it lacks an edge or a hidden cause."
            if is_drawn_by_hand(snapshot)
            else "The estimate shows an effect that was too weak to be drawn as an edge. Trust the estimate."
        )
        yield Notice("against_graph", message)
    if result.first_stage_f is not None and result.first_stage_f < WEAK_F:
        message = (
            f"The instrument is weak (first-stage F = {result.first_stage_f:.1f}), so the estimate may be far off. "
            "Anderson and Rubin's interval still holds. It has no ends if the first stage may be zero."
        )
        yield Notice("weak_instrument", message)


def _of_the_rows(snapshot: Snapshot, planned: Planned, result: Result) -> Iterator[Notice]:
    if left_out := snapshot.analysis.preparation.n_rows - result.n_rows - result.first_steps:
        plan = planned.plan
        used = {plan.exposure, plan.outcome, *plan.adjusted, *plan.further}
        gaps = [
            f"{each.name} ({each.n_missing:,})"
            for each in sorted(snapshot.variables, key=lambda each: -each.n_missing)
            if each.n_missing and each.name in used
        ]
        reasons = [f"a gap among {listing(gaps)}" if gaps[1:] else f"a gap in {gaps[0]}"] if gaps else []
        reasons += ["no weight"] if snapshot.state.data.weights else []
        why = f" with {', or '.join(reasons)}" if reasons else ""
        yield Notice("incomplete_rows", f"Leaves out {counted(left_out, 'row')}{why}.")
    if avoided := planned.chosen.avoided:
        message = f"There is no need to adjust for {listing(avoided)}, whose gaps would cost many rows."
        yield Notice("avoided_gaps", message)
    if (outcome := planned.plan.outcome) in result.reweighted:
        message = (
            f"Whether {outcome} is missing depends on other variables, so the rows that have it are "
            "weighted to stand for those that do not."
        )
        yield Notice("missing_outcome", message)
    if others := [name for name in result.reweighted if name != outcome]:
        message = (
            f"The gaps in {listing(others)} go with other variables, so the complete rows are weighted to stand for "
            "all. That assumes that a gap does not depend on the missing value itself (missing at random)."
        )
        yield Notice("missing_covariates", message)
    for found in result.contrasts:
        if found.adjusted.missing:
            yield Notice(
                "not_estimable", f"No estimate of {found.adjusted.contrast}. {found.adjusted.missing}."
            )
        elif lone := [side.level for side in found.sides if side.n_rows == 1]:
            message = f"Only one row has {planned.plan.exposure} at {listing(lone)}. The interval rests on the model."
            yield Notice("one_row", message)


def _of_the_time(snapshot: Snapshot, planned: Planned, result: Result) -> Iterator[Notice]:
    preparation, exposure, outcome = (
        snapshot.analysis.preparation,
        planned.plan.exposure,
        planned.plan.outcome,
    )
    if result.in_differences:
        message = (
            f"Groups take up {exposure} and keep it, so this is a difference in differences: each exposed row is set "
            "against what the unexposed rows of its group and its period predict. That assumes that the groups would "
            "otherwise have moved in parallel. Groups that were always exposed do not count."
        )
        yield Notice("difference_in_differences", message)
    if result.trended:
        message = (
            f"{outcome} has a trend that the other variables do not explain, so the time is adjusted for too."
        )
        yield Notice("trend", message)
    if result.lagged:
        message = (
            f"What the other variables leave of {outcome} may wander as a random walk does, and such series agree "
            "by chance. So every variable's previous value is adjusted for too, and the estimate rests on the changes "
            "from step to step. It leaves out any part of the effect that takes longer than a step."
        )
        yield Notice("lagged", message)
    # No question can bring up a confounder that is not a variable, and the page leaves calendars out at first.
    clock = preparation.time_column
    timed = any(each.name == clock or hint(each.name) == "calendar" for each in preparation.variables)
    if preparation.rows == "time_series" and not timed:
        message = (
            f"The rows follow {clock or 'time'}, which is not a variable. So a season or another swing that {exposure} "
            f"and {outcome} share may pass for an effect. To adjust for it, add the year or the month to the "
            "variables, and put it first in time."
        )
        yield Notice("time_left_out", message)


def _of_the_shapes(result: Result) -> Iterator[Notice]:
    curves = [f"the curve of {name}" for name in result.shapes.curved]
    if terms := curves + [f"the product {' × '.join(names)}" for names in result.shapes.products]:
        message = (
            f"Straight lines alone would give another estimate, so this one allows for {listing(terms)}."
        )
        yield Notice("added_terms", message)


def _of_the_overlap(planned: Planned, result: Result) -> Iterator[Notice]:
    exposure = planned.plan.exposure
    lacking = f"Many rows have almost no like at another value of {exposure}"
    if not result.supported:
        message = f"{lacking}, so this estimate extrapolates, and its interval may be too narrow."
        yield Notice("poor_overlap", message)
    elif planned.plan.target is None and result.target != "all" and not result.in_differences:
        whose = (
            "the treated, who all have comparable controls" if result.target == "treated" else "the overlap"
        )
        yield Notice(
            "target_moved", f"{lacking}, so the data cannot give everybody's effect. This is that of {whose}."
        )
    unbalanced = {
        each.variable: None for found in result.contrasts for each in found.balance if each.after > UNBALANCED
    }
    if unbalanced and result.method == "doubly_robust" and result.supported and len(result.contrasts) == 1:
        message = f"Weighting leaves {listing(unbalanced)} unbalanced, so the estimate leans on the outcome's model."
        yield Notice("poor_balance", message)


def _of_the_modifier(planned: Planned, modifier: str | None, groups: Subgroups) -> Iterator[Notice]:
    estimand = planned.estimand
    if modifier in estimand.graph.descendants([estimand.exposure]) | estimand.graph.descendants(
        [estimand.outcome]
    ):
        message = f"{modifier} follows the exposure or the outcome, so its subgroups' effects are not causal."
        yield Notice("late_modifier", message)
    if thin := [group.level for group in groups.groups if not group.supported]:
        message = (
            f"Where {modifier} is {listing(thin)}, many rows have almost no like at another value of "
            f"{estimand.exposure}. The estimate there extrapolates, and its interval may be too narrow."
        )
        yield Notice("poor_subgroup_overlap", message)


def _of_the_interval(planned: Planned, mixed: OverGraphs | None) -> Iterator[Notice]:
    if mixed and mixed.is_headline and ONE_TAIL <= mixed.no_effect < 1:
        exposure, outcome = planned.plan.exposure, planned.plan.outcome
        message = (
            f"In {mixed.no_effect:.0%} of the plausible graphs {exposure} cannot affect {outcome}, so the interval "
            f"reaches 0. Any single answer may be wrong; if you are certain that {exposure} came first, "
            "give an order in time."
        )
        yield Notice("direction_in_doubt", message)
    if mixed and mixed.unidentified >= 0.05:
        message = f"In {mixed.unidentified:.0%} of the plausible graphs no set identifies the effect."
        yield Notice(
            "partly_unidentified",
            message + " The interval over graphs leaves those out." * bool(mixed.intervals),
        )
    if mixed and mixed.is_headline:
        message = (
            "The interval over graphs allows for doubt about the graph, wrong answers included, but not for a hidden "
            "cause that nobody has named."
        )
        if planned.estimand.graph.edges:
            message += " The one for the drawn graph takes that graph as true."
    else:
        message = "The interval takes the graph as true. It allows for no wrong or missing edge."
    yield Notice("interval_trusts_graph", message)
