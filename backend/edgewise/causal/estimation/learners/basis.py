"""The functions of each predictor that terms are made of: its line, its levels, and some bends and steps."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from edgewise.causal.estimation.problem import Column
from edgewise.causal.statistics.arrays import Floats, Singles, thinned

Term = tuple[int, ...]
"""A product of basis functions, by their places in a `Basis`."""

_KNOTS = np.array([0.1, 0.25, 0.4, 0.6, 0.75, 0.9])
_STEPS = 300
"""In all. Each predictor gets its share of them, but no fewer than 9 and no more than 24."""
_KNOT_ROWS = 20_000
_SOFTNESS = 0.2
"""A hinge turns over about so many standard deviations, so that it has a slope everywhere."""


class Function(NamedTuple):
    """A function of one predictor. The `straight` ones are in the plain regression."""

    owner: int
    of: Callable[[Floats], Floats]
    straight: bool


class Basis:
    """Functions of each predictor. With `exposed`, the first is the exposure, and its functions have no steps."""

    def __init__(self, predictors: Sequence[Column], *, exposed: bool) -> None:
        self.exposed = exposed
        steps = np.linspace(0, 1, 2 + np.clip(_STEPS // max(len(predictors), 1), 9, 24))[1:-1]
        self.functions = [
            Function(owner, *function)
            for owner, column in enumerate(predictors)
            for function in _functions(column, steps, smooth=exposed and not owner)
        ]
        self.owners = np.array([each.owner for each in self.functions], dtype=np.int64)
        self.straight = np.array([each.straight for each in self.functions], dtype=bool)

    def table(self, values: Sequence[Floats]) -> Singles:
        """[function, row], from each predictor's values."""
        return np.array([each.of(values[each.owner]) for each in self.functions], dtype=np.float32)

    def columns(self, terms: Sequence[Term], values: Sequence[Floats]) -> Floats:
        """[row, term]"""
        used = {at: self.functions[at] for term in terms for at in term}
        factors = {at: function.of(values[function.owner]) for at, function in used.items()}
        products = [np.prod([factors[at] for at in term], axis=0) for term in terms]
        return np.reshape(products, (len(terms), len(values[0]))).T

    def has_exposure(self, term: Term) -> bool:
        return self.exposed and not self.owners[list(term)].all()

    def kind(self, term: Term) -> int:
        """0 for a bend, 1 for a product with the exposure, and 2 for any other."""
        return 0 if len(term) == 1 else 1 if len(term) == 2 and self.has_exposure(term) else 2


def _functions(
    column: Column, steps: Floats, *, smooth: bool
) -> list[tuple[Callable[[Floats], Floats], bool]]:
    values = column.values[thinned(len(column.values), _KNOT_ROWS)]
    distinct = np.unique(values)
    if column.variable.type == "categorical" or len(distinct) < 3:
        levels = distinct[1:] if len(distinct) < 3 else distinct
        if smooth and column.variable.type == "continuous":
            return [(lambda each: column.encoding.columns(each)[:, 0], True)]
        return [(partial(_at, level), True) for level in levels]

    def line(each: Floats) -> Floats:
        return np.asarray((column.numbers_of(each) / size - mean) / spread)

    size = np.abs(column.numbers_of(distinct)).max()
    mean, spread = (shrunk := column.numbers_of(values) / size).mean(), shrunk.std()
    sampled = line(values)
    low, middle, high = np.quantile(sampled, [0.005, 0.5, 0.995])

    def sides(shares: Floats) -> list[tuple[float, float]]:
        """Each hinge and step is zero for most rows, so that a product of two picks out a corner."""
        return [(knot, 1.0 if knot >= middle else -1.0) for knot in np.unique(np.quantile(sampled, shares))]

    shapes = [partial(_square, low, high), *(partial(_hinge, *side) for side in sides(_KNOTS))]
    if column.numbers_of(distinct).min() > 0:
        shapes.append(partial(_logarithm, -mean / spread, low))
    if not smooth or column.variable.type != "continuous":
        shapes += [partial(_step, *side) for side in sides(steps)]
    return [(line, True), *((partial(_after, line, shape), False) for shape in shapes)]


def _after(first: Callable[[Floats], Floats], then: Callable[[Floats], Floats], values: Floats) -> Floats:
    return then(first(values))


def _at(level: float, values: Floats) -> Floats:
    return np.asarray(values == level, dtype=float)


def _square(low: float, high: float, values: Floats) -> Floats:
    """Straight beyond the bounds, so that a far row cannot swing a fit."""
    inside = np.clip(values, low, high)
    return np.asarray(inside * (2 * values - inside))


def _logarithm(zero: float, low: float, values: Floats) -> Floats:
    """Of the distance from `zero`, and straight below `low`."""
    least = max(low - zero, 1e-9)
    return np.asarray(
        np.log(np.maximum((values - zero) / -zero, least / -zero)) + np.minimum(values - low, 0) / least
    )


def _hinge(knot: float, side: float, values: Floats) -> Floats:
    return np.asarray(_SOFTNESS * np.logaddexp(0, np.maximum(side * (values - knot) / _SOFTNESS, -15)))


def _step(knot: float, side: float, values: Floats) -> Floats:
    return np.asarray(side * (values - knot) > 0, dtype=float)
