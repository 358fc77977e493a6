"""What to estimate and by which estimator, and that estimator fitted."""

from dataclasses import dataclass, replace
from typing import Literal

from edgewise.causal.estimation.contrasts import Contrast, contrasts
from edgewise.causal.estimation.effects import Effect, effect_of
from edgewise.causal.estimation.estimators.adjustment import Adjustment
from edgewise.causal.estimation.estimators.difference_in_differences import difference_in_differences
from edgewise.causal.estimation.estimators.front_door import FrontDoor
from edgewise.causal.estimation.estimators.instrumental import Instrumental
from edgewise.causal.estimation.estimators.regression import Regression
from edgewise.causal.estimation.incomplete_rows import reweighted
from edgewise.causal.estimation.influence import Change, Fit
from edgewise.causal.estimation.problem import Problem, Target, inestimable
from edgewise.causal.estimation.trend import allowing_for_time
from edgewise.causal.identification.estimand import Variables
from edgewise.causal.sample import Sample

Method = Literal["doubly_robust", "regression", "instrumental", "front_door"]

_NOTABLE_MOVE = 0.5
"""In standard errors. With a bias of this size, a 95% interval still holds 92% of the time."""


@dataclass(frozen=True)
class Plan:
    """An estimand in the data's terms.

    Parameters
    ----------
    adjusted : the covariates.
    level : the index of a categorical outcome's level, by default the last.
    target : whose effect, by default the widest population that the overlap supports.
    method : `doubly_robust` falls back to the regression where that is enough.
    further : the instrument, or the mediators of the front door.
    auxiliaries : further variables that may tell which rows have gaps.
    """

    exposure: str
    outcome: str
    adjusted: Variables = ()
    level: int | None = None
    target: Target | None = None
    method: Method = "doubly_robust"
    further: Variables = ()
    auxiliaries: Variables = ()

    def problem(self, sample: Sample, *, wanders: bool = False) -> Problem:
        """The complete rows, weighted to stand for all, with any trend or lags. The plain regression gets neither."""
        problem = Problem.of(sample, self.exposure, self.outcome, self.adjusted, self.level, self.further)
        if self.method == "regression":
            return problem
        return allowing_for_time(sample, reweighted(sample, problem, self.auxiliaries), wanders=wanders)


class Fitted:
    """A plan's estimator on a problem, with the change of each contrast. It refuses if none can be estimated."""

    def __init__(self, plan: Plan, problem: Problem) -> None:
        exposure = problem.exposure
        if exposure.encoding.constant:
            raise inestimable(f"{exposure.name} does not vary in the rows that can be used")
        if plan.target == "treated" and exposure.variable.type == "continuous":
            cause = f"{exposure.name} is continuous, so no rows are the treated"
            raise inestimable(cause, "Choose the target `all` or `overlap`.")
        problem = replace(
            problem, covariates=tuple(each for each in problem.covariates if not each.encoding.constant)
        )
        self.problem, self.regression = problem, Regression(problem)
        self.contrasts: list[Contrast] = list(contrasts(exposure))
        self.fit: Fit
        if plan.method == "instrumental":
            del self.contrasts[1:]
            self.fit = self._bent_if_it_matters(Instrumental(problem, self.contrasts[0]))
        elif plan.method == "front_door":
            self.fit = self._bent_if_it_matters(FrontDoor(problem))
        elif (
            plan.method == "doubly_robust"
            and plan.target in (None, "treated")
            and (found := difference_in_differences(problem))
        ):
            self.fit, self.problem = found, problem.without_shared_shocks()
        else:
            self.fit = Adjustment(self.regression, plan.target, plain=plan.method == "regression")
        self.changes: list[Change | None] = list(map(self.fit.change, self.contrasts))
        self.effects = list(map(self._effect, self.contrasts, self.changes))
        if not any(self.changes):
            raise inestimable(self.effects[0].missing or "")

    def _bent_if_it_matters(self, straight: Instrumental | FrontDoor) -> Fit:
        """The textbook estimator, unless the terms that the rows show move its estimate."""
        if (bent := straight.with_terms()) is None:
            return straight
        for contrast in self.contrasts:
            both = [found.estimate for fit in (straight, bent) if (found := fit.change(contrast))]
            errors = [self.problem.interval(each).standard_error for each in both]
            if len(both) == 2 and abs(both[0].value - both[1].value) > _NOTABLE_MOVE * min(errors):
                return bent
        return straight

    def _effect(self, contrast: Contrast, change: Change | None) -> Effect:
        why_not = self.adjustment.why_not(contrast) if change is None and self.adjustment else None
        return effect_of(self.problem, contrast, change, why_not)

    @property
    def adjustment(self) -> Adjustment | None:
        return self.fit if isinstance(self.fit, Adjustment) else None
