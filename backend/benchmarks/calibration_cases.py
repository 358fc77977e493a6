"""Tables in which x and y share causes, and are otherwise related only if `link` is above 0."""

from collections.abc import Callable
from functools import partial
from itertools import combinations_with_replacement
from typing import get_args

import numpy as np
from scipy.signal import lfilter
from scipy.special import ndtr

from edgewise.causal.sample import Sample, Variable, VariableType
from edgewise.causal.statistics.arrays import Floats

ROWS = 1_000
Case = Callable[[np.random.Generator, float], Sample]
"""(rng, link). The variables after x and y are the ones to hold fixed."""


def _noises(rng: np.random.Generator, link: float, autocorrelation: float = 0) -> Floats:
    """Three series of variance 1, of which the first two have the correlation `link`."""
    shocks = rng.standard_normal((3, ROWS + 100))
    shocks[1] = link * shocks[0] + np.sqrt(1 - link**2) * shocks[1]
    series: Floats = lfilter([np.sqrt(1 - autocorrelation**2)], [1, -autocorrelation], shocks)[:, 100:]
    return series


def _typed(rng: np.random.Generator, kind: VariableType, drive: Floats, levels: int) -> Floats:
    if kind == "continuous":
        return drive
    if kind == "ordinal":
        return np.digitize(drive, np.quantile(drive, np.linspace(0, 1, levels + 1)[1:-1])).astype(float)
    utilities = np.outer(drive, np.linspace(-1, 1, levels)) + rng.gumbel(size=(ROWS, levels))
    return utilities.argmax(axis=1).astype(float)


def _sample(variables: list[Variable], *columns: Floats, time_series: bool = False) -> Sample:
    return Sample(tuple(variables), np.column_stack(columns), time_series)


def numbers(rng: np.random.Generator, link: float, autocorrelation: float = 0) -> Sample:
    x, y, z = _noises(rng, link, autocorrelation)
    return _sample([*map(Variable, "xyz")], x + z, y - z, z, time_series=autocorrelation > 0)


def types(
    first: VariableType,
    second: VariableType,
    rng: np.random.Generator,
    link: float,
    levels: int = 4,
    autocorrelation: float = 0,
) -> Sample:
    x, y, z = _noises(rng, link, autocorrelation)
    group = rng.integers(3, size=ROWS)
    shared = 2 * z + np.array([-1.5, 1.5, 0])[group]
    ends = [Variable("x", first), Variable("y", second), Variable("z"), Variable("group", "categorical")]
    columns = _typed(rng, first, shared + x, levels), _typed(rng, second, shared + y, levels)
    return _sample(ends, *columns, z, group, time_series=autocorrelation > 0)


def missing_completely_at_random(case: Case, rng: np.random.Generator, link: float) -> Sample:
    sample = case(rng, link)
    sample.values[rng.random(sample.values.shape) < 0.1] = np.nan
    return sample


def missing_at_random(rng: np.random.Generator, link: float) -> Sample:
    """A tenth of all cells are gaps: in x and y, where their cause is high."""
    sample = numbers(rng, link)
    chance = 0.3 / (1 + np.exp(-3 * sample.values[:, 2:]))
    sample.values[:, :2][rng.random((ROWS, 2)) < chance] = np.nan
    return sample


def saturating(rng: np.random.Generator, link: float) -> Sample:
    x, y, _ = _noises(rng, link)
    light = rng.exponential(size=ROWS)
    response = 10 * light / (light + 0.5)
    return _sample(
        [Variable("x"), Variable("y"), Variable("z", curved=True)], response + x, response + y, light
    )


def siblings(
    child: Callable[[Floats, Floats, Floats], Floats], rng: np.random.Generator, link: float
) -> Sample:
    """x and y are the same function of two standard normal causes and a noise. An unused cause is left out."""
    x, y, a = _noises(rng, link)
    b = rng.standard_normal(ROWS)
    causes = {"a": a} if np.array_equal(child(a, b, x), child(a, -b, x)) else {"a": a, "b": b}
    return _sample([*map(Variable, ["x", "y", *causes])], child(a, b, x), child(a, b, y), *causes.values())


SHAPES: dict[str, Callable[[Floats, Floats, Floats], Floats]] = {
    "c + e": lambda c, _, e: c + e,
    "2 tanh(1.5c) + 0.6e": lambda c, _, e: 2 * np.tanh(1.5 * c) + 0.6 * e,
    "c + 0.25c² + e": lambda c, _, e: c + 0.25 * c**2 + e,
    "a + b + 0.7ab + e": lambda a, b, e: a + b + 0.7 * a * b + e,
    "c + exp(0.5c) e": lambda c, _, e: c + np.exp(0.5 * c) * e,
    "exp(0.7c + 0.7e)": lambda c, _, e: np.exp(0.7 * c + 0.7 * e),
    "Poisson counts, log-linear mean": lambda c, _, e: _poisson_quantile(ndtr(e), np.exp(0.5 + 0.7 * c)),
    "max(0, c + e - 0.5)": lambda c, _, e: np.maximum(0, c + e - 0.5),
    "c + t(2) noise": lambda c, _, e: c + (2 * ndtr(e) - 1) / np.sqrt(2 * ndtr(e) * ndtr(-e)),
}


def _poisson_quantile(share: Floats, mean: Floats) -> Floats:
    """As scipy's `poisson.ppf`, in a tenth of the time."""
    terms = np.cumprod(np.vstack([np.exp(-mean), mean / np.arange(1, 100)[:, None]]), axis=0)
    return np.asarray((terms.cumsum(axis=0) < share).sum(axis=0), float)


def surveyed(case: Case, rng: np.random.Generator, link: float) -> Sample:
    """Rows with a high x, and those with a high y, are sampled more often. The weights span a factor of ten."""
    samples = [case(rng, link) for _ in range(5)]
    values = np.vstack([each.values for each in samples])
    high = values[:, :2] > np.nanmedian(values[:, :2], axis=0)
    chance = np.array([0.2, 0.8, 1])[high.sum(axis=1)] * rng.uniform(0.5, 1, len(values))
    rows = np.flatnonzero(rng.random(len(values)) < chance)[:ROWS]
    return Sample(samples[0].variables, values[rows], weights=1 / chance[rows])


CASES: dict[str, Case] = {
    "independent rows": numbers,
    "lag-1 correlation 0.5": partial(numbers, autocorrelation=0.5),
    "lag-1 correlation 0.9": partial(numbers, autocorrelation=0.9),
    **{
        f"{first} with {second}": partial(types, first, second)
        for first, second in combinations_with_replacement(get_args(VariableType), 2)
    },
    "15 levels with continuous": partial(types, "categorical", "continuous", levels=15),
    "15 levels with 15 levels": partial(types, "categorical", "categorical", levels=15),
    "ordinal with continuous, lag-1 correlation 0.9": partial(
        types, "ordinal", "continuous", autocorrelation=0.9
    ),
    "10% missing at random": missing_at_random,
    "10% missing completely at random": partial(missing_completely_at_random, numbers),
    "the same, categorical with continuous": partial(
        missing_completely_at_random, partial(types, "categorical", "continuous")
    ),
    "a survey": partial(surveyed, numbers),
    "a survey, 10% missing": partial(missing_completely_at_random, partial(surveyed, numbers)),
    "a survey, ordinal with continuous": partial(surveyed, partial(types, "ordinal", "continuous")),
    "a survey, categorical with categorical": partial(surveyed, partial(types, "categorical", "categorical")),
    "saturating cause, marked as curved": saturating,
    **{name: partial(siblings, shape) for name, shape in SHAPES.items()},
}
