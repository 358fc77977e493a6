"""Weights that let the complete rows stand for all, which is right if values are missing at random.

There are two stages. Rows with the outcome stand for those without it. Then, among them, the rows that have every
other variable stand for those with a gap, and there the outcome is a predictor too.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement, product

import numpy as np
from scipy.special import chdtrc

from edgewise.causal.dependence import Dependence
from edgewise.causal.estimation.calibration import Calibration, Reweighting, Stage
from edgewise.causal.estimation.least_squares import Design, LeastSquares
from edgewise.causal.estimation.overlap import effective_rows
from edgewise.causal.estimation.problem import FEW_ROWS, Column, Problem, complete_rows
from edgewise.causal.sample import Sample
from edgewise.causal.statistics.arrays import Flags, Floats

_MOST_END_COLUMNS = 3
_ROWS_A_COLUMN = 10
_FEW_GAPS = 0.1
"""A variable with under this share of another's gaps is a predictor of those, and its own are ignored."""


def reweighted(sample: Sample, problem: Problem, auxiliaries: Sequence[str] = ()) -> Problem:
    """The problem itself, unless something predicts its gaps. `auxiliaries` are further variables that may."""
    weights = np.ones(len(sample.values)) if sample.weights is None else sample.weights.astype(float)
    stages, ends = [], (problem.outcome.name, problem.exposure.name)
    for lacking, known in _gaps(sample, problem):
        rows = complete_rows(sample, known)
        seen = complete_rows(sample, lacking)[rows]
        if np.count_nonzero(~seen) < FEW_ROWS:
            continue
        usable = (name for name in auxiliaries if complete_rows(sample, [name])[rows].all())
        if not (predictors := tuple(dict.fromkeys([*known, *usable]))):
            continue
        lines = {name: Column.of(sample, name, rows).encoded for name in predictors}
        pairs = _products(lines, ends, min(seen.sum(), (~seen).sum()) // _ROWS_A_COLUMN)
        products = (column[:, None] * lines[second] for first, second in pairs for column in lines[first].T)
        columns = np.hstack([*lines.values(), *products])
        if _predict(columns, seen, weights[rows]):
            calibration = Calibration(columns, seen, weights[rows])
            weights[np.flatnonzero(rows)[seen]] *= calibration.factors
            stages.append(Stage(lacking, predictors, pairs, rows, calibration))
    if not stages:
        return problem
    reweighting = Reweighting(tuple(stages), Dependence.among(sample, stages[0].rows))
    return replace(
        problem, weights=weights[problem.rows] / weights[problem.rows].mean(), reweighting=reweighting
    )


def _gaps(sample: Sample, problem: Problem) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """For each stage, the variables that rows may lack, and those that they must have."""
    outcome, names = problem.outcome.name, [each.name for each in problem.columns]
    if problem.n_rows + FEW_ROWS > len(sample.values):
        return
    with_outcome = complete_rows(sample, [outcome])
    gaps = {name: np.count_nonzero(with_outcome & ~complete_rows(sample, [name])) for name in names}
    many = np.count_nonzero(with_outcome) - problem.n_rows >= FEW_ROWS
    lacking = tuple(name for name in names if many and gaps[name] >= _FEW_GAPS * max(gaps.values()))
    known = tuple(name for name in names if name not in lacking)
    yield (outcome,), known
    yield lacking, (outcome, *known)


def _products(lines: Mapping[str, Floats], ends: Collection[str], room: int) -> list[tuple[str, str]]:
    """The ends' products with each other, and then with the rest, as far as there is room for their columns.

    A row's influence on a slope is made of such products, so balancing them leaves little to chance.
    """
    widths = {name: line.shape[1] for name, line in lines.items()}
    own = [name for name in lines if name in ends and widths[name] <= _MOST_END_COLUMNS]
    among = list(combinations_with_replacement(own, 2))
    for pairs in ([*among, *product(own, (name for name in lines if name not in own))], among):
        if sum(widths.values()) + sum(widths[first] * widths[second] for first, second in pairs) <= room:
            return pairs
    return []


def _predict(columns: Floats, seen: Flags, weights: Floats) -> bool:
    """By the score test of a logistic regression, at 5%."""
    fit = LeastSquares(Design([columns], weights / weights.mean()), seen.astype(float))
    explained = float(fit.coefficients[1:] @ fit.coefficients[1:])
    statistic = effective_rows(weights) * explained / (explained + fit.unexplained)
    return bool(explained and chdtrc(len(fit.coefficients) - 1, statistic) < 0.05)
