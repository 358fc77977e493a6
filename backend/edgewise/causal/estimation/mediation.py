"""The indirect effect, as the total less the direct one, and its share of the total."""

from dataclasses import dataclass, replace

from edgewise.causal.estimation.intervals import Interval
from edgewise.causal.estimation.plan import Fitted, Plan
from edgewise.causal.identification.estimand import Variables
from edgewise.causal.sample import Sample


@dataclass(frozen=True)
class Mediation:
    """There is no `share` where the total effect may be zero."""

    contrast: str
    total: Interval
    direct: Interval
    indirect: Interval
    share: Interval | None


def mediation(sample: Sample, plan: Plan, for_direct: Variables) -> list[Mediation]:
    """The plan's effect, and the same adjusted for `for_direct`, on the rows that have both sets."""
    # A mediator that wanders can hide that the total effect's residuals do.
    wanders = sample.time_series and plan.problem(sample).lagged
    both = replace(plan, adjusted=tuple(dict.fromkeys((*plan.adjusted, *for_direct)))).problem(
        sample, wanders=wanders
    )

    def given(names: Variables) -> Fitted:
        covariates = tuple(each for each in both.covariates if each.name in names or each.added)
        return Fitted(plan, replace(both, covariates=covariates))

    total, direct = given(plan.adjusted), given(for_direct)
    found = []
    for contrast, whole, part in zip(total.contrasts, total.changes, direct.changes, strict=True):
        if whole and part:
            indirect = whole.estimate - part.estimate
            sizes = [
                total.problem.interval(each).times(both.unit / contrast.unit)
                for each in (whole.estimate, part.estimate, indirect)
            ]
            clear = sizes[0].low * sizes[0].high > 0
            share = total.problem.interval(indirect / whole.estimate) if clear else None
            found.append(Mediation(contrast.label, sizes[0], sizes[1], sizes[2], share))
    return found
