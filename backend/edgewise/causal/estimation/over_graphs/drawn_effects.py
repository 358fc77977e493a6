"""The effect in each drawn graph, under that graph's own set, and the interval of their mixture.

A graph in which the outcome precedes the exposure has no effect. One in which the two are merely not joined is
estimated as if they were, since a missing edge says only that the data showed too little. For the same reason, what
is known to come after the exposure is taken as its effect, and so is never adjusted for in a total effect.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from edgewise.causal.estimation.intervals import UNDEFINED, Interval
from edgewise.causal.estimation.over_graphs.linear_effects import LinearEffects
from edgewise.causal.estimation.plan import Plan
from edgewise.causal.estimation.problem import Problem
from edgewise.causal.estimation.results import Result
from edgewise.causal.identification.adjustment import optimal_set
from edgewise.causal.identification.estimand import Estimand, Variables
from edgewise.causal.identification.likely_set import if_there_is_an_effect
from edgewise.causal.posterior.draws import Posterior, members
from edgewise.causal.posterior.plausible_graphs import drawn_graph
from edgewise.causal.sample import Sample
from edgewise.causal.statistics.arrays import Flags, Floats, Ints, thinned

_MOST_DRAWS = 2000
_MOST_SEARCHED_DRAWS = 300


@dataclass(frozen=True, eq=False)
class DrawnEffects:
    """`estimates` and `errors` are [draw, contrast], for the posterior's `draws` that identify the effect.

    `unidentified` is the share of those that do not. `anchor` holds the two for the set that a better
    estimator was given.
    """

    draws: Ints
    estimates: Floats
    errors: Floats
    has_effect: Flags
    unidentified: float
    anchor: tuple[Floats, Floats]
    contrasts: list[str]

    @classmethod
    def of(
        cls,
        posterior: Posterior,
        estimand: Estimand,
        sample: Sample,
        plan: Plan,
        result: Result,
        kept: Variables,
        avoided: Variables,
    ) -> "DrawnEffects":
        """Each graph's set is its optimal one, with those of `kept` and of the plan's that do not follow the exposure.

        The optimal set alone would drop a confounder whose edge to the outcome the data failed to show.
        No set has the variables that were `avoided` for their gaps.
        """
        anchor = plan.adjusted
        graph = estimand.graph
        searched = (
            graph.has_hidden_causes
            or graph.selected
            or estimand.originals
            or posterior.trace.confounders.any()
        )
        draws = thinned(len(posterior.trace.score), _MOST_SEARCHED_DRAWS if searched else _MOST_DRAWS)
        sets, has_effect, identified = (_sets_by_search if searched else _sets_by_formula)(
            posterior, estimand, draws
        )
        index = posterior.model.data.index
        places = [index[name] for name in {*kept, *anchor}]
        sets[:, places] |= ~_follows(posterior, estimand, draws)[:, places]
        sets[:, [index[name] for name in avoided]] = False
        distinct, set_of_draw = np.unique(sets & has_effect[:, None], axis=0, return_inverse=True)
        named = [[posterior.names[at] for at in np.flatnonzero(row)] for row in distinct]
        problem = Problem.of(sample, estimand.exposure, estimand.outcome, (), plan.level)
        linear = LinearEffects(sample, problem, sorted({*anchor}.union(*named)), result)
        estimates, errors = np.array(list(map(linear.given, named)))[set_of_draw].transpose(1, 0, 2)
        estimates[~has_effect] = errors[~has_effect] = 0
        identified &= ~np.isnan(estimates).all(axis=1)
        return cls(
            draws[identified],
            estimates[identified],
            errors[identified],
            has_effect[identified],
            float(np.mean(~identified)),
            linear.given(anchor),
            linear.contrasts,
        )

    def anchored(self, contrast: str, better: Interval) -> tuple[Floats, Floats]:
        """Each graph's estimate and standard error.

        The estimate is the `better` estimator's, moved by the difference between the two sets' linear estimates.
        The error is that estimator's too, scaled by the ratio of theirs.
        """
        at = self.contrasts.index(contrast) if contrast in self.contrasts else None
        if at is None:
            return np.full(len(self.draws), np.nan), np.full(len(self.draws), np.nan)
        base, base_error = (each[at] for each in self.anchor)
        error = (better.high - better.estimate) / ndtri(0.975)
        means = np.where(self.has_effect, self.estimates[:, at], base - better.estimate) + (
            better.estimate - base
        )
        return means, self.errors[:, at] / max(base_error, 1e-300) * error

    def mixture(self, contrast: str, better: Interval) -> Interval:
        """The mean and the 95% quantiles, over graphs and sampling error."""
        means, errors = self.anchored(contrast, better)
        known = np.isfinite(means + errors)
        if not known.any():
            return UNDEFINED
        size = float(np.abs(means[known]).max() + 3 * errors[known].max()) or 1.0
        means, errors = means[known] / size, errors[known] / size

        def quantile(share: float) -> float:
            found = brentq(lambda at: ndtr((at - means) / (errors + 1e-15)).mean() - share, -1.01, 1.01)
            return round(float(found), 10) + 0.0

        spread = float(np.sqrt(means.var() + np.mean(errors**2)))
        mean = float(means.mean())
        return Interval(mean, min(quantile(0.025), mean), max(quantile(0.975), mean), spread).times(size)


def known_to_be_later(posterior: Posterior, estimand: Estimand) -> Variables:
    """What the exposure may affect, and not the other way round. None for a direct effect, which holds those fixed.

    An effect on a computed outcome goes through its parts, so those that the exposure may affect count too.
    """
    if estimand.effect == "direct":
        return ()
    model = posterior.model
    allowed, x = model.allowed, model.data.index[estimand.exposure]
    parts = () if estimand.outcome in estimand.originals else model.knowledge.parts.get(estimand.outcome, ())
    later = allowed[x] & (~allowed[:, x] | np.isin(posterior.names, parts))
    return tuple(posterior.names[at] for at in np.flatnonzero(later))


def _follows(posterior: Posterior, estimand: Estimand, draws: Ints) -> Flags:
    """[draw, variable]: the exposure's descendants, once it has edges to the outcome and to what comes later."""
    index, nodes = posterior.model.data.index, np.arange(len(posterior.names))
    exposure, outcome = estimand.original_ends
    ancestors, x = posterior.trace.ancestors[draws], index[exposure]
    earlier = members(ancestors, 0 * nodes + x, nodes) > 0
    follows = members(ancestors, nodes, 0 * nodes + x) > 0
    for at in map(index.__getitem__, (outcome, *known_to_be_later(posterior, estimand))):
        follows |= ((members(ancestors, nodes, 0 * nodes + at) > 0) | (nodes == at)) & ~earlier[:, [at]]
    return follows


def _sets_by_formula(posterior: Posterior, estimand: Estimand, draws: Ints) -> tuple[Flags, Flags, Flags]:
    """With nothing hidden, the optimal set is the other parents of the outcome and the mediators."""
    index, nodes = posterior.model.data.index, np.arange(len(posterior.names))
    x, y = index[estimand.exposure], index[estimand.outcome]
    ancestors, parents = posterior.trace.ancestors[draws], posterior.trace.parents[draws]
    carriers = _follows(posterior, estimand, draws) & (members(ancestors, 0 * nodes + y, nodes) > 0)
    carriers &= estimand.effect == "total"
    carriers[:, y] = True
    causes = np.bitwise_or.reduce(parents * carriers[:, :, None], axis=1, keepdims=True)
    sets = (members(causes, 0 * nodes, nodes) > 0) & ~carriers
    sets[:, x] = False
    return sets, _may_affect(posterior, x, y, draws, estimand), np.ones(len(draws), dtype=bool)


def _may_affect(posterior: Posterior, x: int, y: int, draws: Ints, estimand: Estimand) -> Flags:
    """Unless the outcome comes first, or no path joins them and the knowledge or a hidden cause rules out an edge."""
    trace, ends = posterior.trace, np.array([x, y])
    backward, forward = members(trace.ancestors[draws], ends, ends[::-1]).T > 0
    if estimand.effect == "direct":
        forward = members(trace.parents[draws], ends[1:], ends[:1])[:, 0] > 0
    confounded = members(trace.confounders[draws], ends, ends[::-1]).any(axis=1)
    return np.asarray(forward | (~backward & ~confounded & bool(posterior.model.allowed[x, y])))


def _sets_by_search(posterior: Posterior, estimand: Estimand, draws: Ints) -> tuple[Flags, Flags, Flags]:
    index = posterior.model.data.index
    x, y = map(index.__getitem__, estimand.original_ends)
    has_effect = _may_affect(posterior, x, y, draws, estimand)
    sets, identified = np.zeros((len(draws), len(index)), dtype=bool), np.ones(len(draws), dtype=bool)
    later = known_to_be_later(posterior, estimand)
    for at in np.flatnonzero(has_effect):
        there = if_there_is_an_effect(estimand, drawn_graph(posterior, int(draws[at])), later)
        if there is None or (adjusted := optimal_set(there)) is None:
            identified[at] = False
        else:
            sets[at, [index[name] for name in adjusted]] = True
    return sets, has_effect, identified
