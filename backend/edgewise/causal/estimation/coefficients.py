"""Every edge's direct effect by regression, remembered by family, so that an edit refits only what it touched."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from edgewise.causal.critic import Critic
from edgewise.causal.estimation.contrasts import contrasts
from edgewise.causal.estimation.effects import Effect, effect_of
from edgewise.causal.estimation.estimators.regression import Regression
from edgewise.causal.estimation.family_terms import FamilyTerms
from edgewise.causal.estimation.incomplete_rows import reweighted
from edgewise.causal.estimation.problem import Problem
from edgewise.causal.estimation.trend import allowing_for_time
from edgewise.causal.graph import Edge, Graph
from edgewise.causal.identification.adjustment import optimal_set
from edgewise.causal.identification.estimand import Estimand
from edgewise.causal.sample import Sample
from edgewise.problems import Invalid

_LEAST_FREE_SHARE = 0.01
"""Of the variance that the other parents' lines leave to a source. If their curves leave less, they determine it."""


@dataclass(frozen=True)
class Coefficient:
    """An edge's direct effect, or in `missing` the reason why it has no single number."""

    edge: Edge
    effect: Effect | None = None
    missing: str | None = None


class Coefficients:
    def __init__(self, critic: Critic) -> None:
        self._critic = critic
        self._family = lru_cache(maxsize=2048)(self._fit_family)

    def of(self, graph: Graph) -> Iterator[Coefficient]:
        for edge in graph.sorted_edges:
            source, target = edge
            if graph.latent.intersection(edge):
                yield Coefficient(edge, missing="One end is not measured.")
                continue
            predictors = graph.parents[target]
            hidden = any(target in ends for ends in graph.bidirected) or graph.latent.intersection(predictors)
            if hidden or graph.selected:
                adjusted = optimal_set(Estimand(graph, source, target, "direct"))
                if adjusted is None:
                    why = (
                        "A hidden cause confounds it." if hidden else "The selection of the rows distorts it."
                    )
                    yield Coefficient(edge, missing=why)
                    continue
                predictors = (source, *adjusted)
            yield self._family(target, tuple(sorted(predictors)))[source]

    def _fit_family(self, child: str, parents: tuple[str, ...]) -> Mapping[str, Coefficient]:
        sample = self._critic.rows()
        many = {each.name for each in sample.variables if each.type == "categorical" and len(each.levels) > 2}
        problem = cache(lambda: _family_problem(sample, child, parents))
        plain, terms = (
            cache(lambda: Regression(problem())),
            cache(lambda: FamilyTerms(self._critic, problem())),
        )
        coefficients = {}
        for place, parent in enumerate(parents):
            edge = (parent, child)
            if several := next((end for end in edge if end in many), None):
                why = f"{several} has several levels. Choose the two as exposure and outcome to see each."
                coefficients[parent] = Coefficient(edge, missing=why)
                continue
            try:
                controls = terms().controls(place)
                regression = Regression(problem(), controls=controls) if controls else plain()
                coefficients[parent] = _coefficient(edge, regression, plain(), place)
            except Invalid as refusal:
                coefficients[parent] = Coefficient(edge, missing=refusal.detail)
        return coefficients


def _family_problem(sample: Sample, child: str, parents: tuple[str, ...]) -> Problem:
    problem = Problem.of(sample, parents[0], child, parents[1:])
    return problem if sample.relations == "linear" else allowing_for_time(sample, reweighted(sample, problem))


def _coefficient(edge: Edge, regression: Regression, plain: Regression, predictor: int) -> Coefficient:
    """`plain` is the regression on the parents' lines alone."""
    column = regression.problem.predictors[predictor]
    if column.encoding.constant:
        return Coefficient(edge, missing=f"{column.name} does not vary.")
    contrast = next(contrasts(column))
    own, straight = (each.gradient(contrast, predictor) for each in (regression, plain))
    free = own is not None and straight is not None and straight @ straight >= _LEAST_FREE_SHARE * (own @ own)
    if not free or (change := regression.change(contrast, predictor)) is None:
        return Coefficient(
            edge, missing=f"The other causes of {edge[1]} determine {column.name}: they are collinear."
        )
    return Coefficient(edge, effect_of(regression.problem, contrast, change))
